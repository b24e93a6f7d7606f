"""Loading a BART-TL model, and generating labels with it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, GenerationConfig

from seedtopics.errors import SeedtopicsError
from seedtopics.naming.names import Scored
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.naming.weak_labels import INPUT_TERMS
from seedtopics.pretrained.hardware import best_hardware
from seedtopics.pretrained.hub import model_folder
from seedtopics.pretrained.loading import load_model, load_tokenizer
from seedtopics.progress import OnProgress, Progress
from seedtopics.versions import check_version

FORMAT_VERSION = 1
DESCRIPTION = "labeller.json"
_BEAMS = 25
_MOST_TOKENS = 15
_REPETITION_PENALTY = 1.5
_MOST_INPUT_CHARACTERS = 600


def topic_text(topic: TopicTerms) -> str:
    return " ".join(topic.top(INPUT_TERMS))[:_MOST_INPUT_CHARACTERS]


def bart_folder(name: str, on_progress: OnProgress) -> Path:
    """BART's published checkpoints may predate safetensors. transformers reads only tensors from such a file."""
    return model_folder(name, on_progress, older_weights=True)


def load_bart(folder: Path, dtype: torch.dtype, **config: Any) -> tuple[Any, Any]:
    """The tokenizer and the model."""
    # Our own labellers are passed between people, and never hold a pickle.
    config |= {"use_safetensors": True} if (folder / DESCRIPTION).is_file() else {}
    return load_tokenizer(folder), load_model(AutoModelForSeq2SeqLM, folder, dtype=dtype, **config)


class Generator:
    """`method` names its labels. `trained_on` is None for a model that was trained elsewhere."""

    def __init__(self, name: str, on_progress: OnProgress) -> None:
        folder, hardware = bart_folder(name, on_progress), best_hardware()
        self.method, self.trained_on = (
            Path(name).name.lower() if "bart-tl" in Path(name).name.lower() else "bart-tl",
            None,
        )
        if (folder / DESCRIPTION).is_file():
            self.method, self.trained_on = _described(folder / DESCRIPTION)
        on_progress(Progress("Loading BART-TL", 0, 1))
        self._tokenizer, self._model = load_bart(folder, hardware.dtype)
        config = hardware.place(self._model).eval().config
        # Built afresh, since a checkpoint's own settings may be for summaries.
        self._model.generation_config = GenerationConfig(
            num_beams=_BEAMS,
            num_return_sequences=_BEAMS,
            max_length=_MOST_TOKENS,
            repetition_penalty=_REPETITION_PENALTY,
            output_scores=True,
            return_dict_in_generate=True,
            **{name: getattr(config, name) for name in ("decoder_start_token_id", "eos_token_id", "pad_token_id")},
        )

    def generate(self, topics: Sequence[TopicTerms], on_progress: OnProgress) -> list[Scored]:
        """Each topic's beams, the likeliest first. One that ran into the length limit is the start of a sentence."""
        beams: list[Scored] = []
        for done, topic in enumerate(topics):
            on_progress(Progress("Generating names", done, len(topics)))
            tokens = self._tokenizer(topic_text(topic), split_special_tokens=True, return_tensors="pt")
            output = self._model.generate(tokens["input_ids"].to(self._model.device))
            texts = self._tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
            ended = (output.sequences[:, 1:] == self._model.config.eos_token_id).any(dim=1).tolist()
            found = zip(texts, output.sequences_scores.tolist(), ended, strict=True)
            beams.append([(" ".join(text.split()), score) for text, score, whole in found if whole and text.strip()])
        if not any(beams):
            raise SeedtopicsError(
                "This model wrote nothing short enough to be a name; choose or start from a BART model."
            )
        return beams


def _described(path: Path) -> tuple[str, list[str]]:
    try:
        description = json.loads(path.read_bytes())
        check_version(description["format_version"], FORMAT_VERSION)
        return f"bart-tl-{description['dataset']}", description["labels"]
    except SeedtopicsError as error:
        raise SeedtopicsError(f"Cannot open the labeller “{path.parent}”: {error}.") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise SeedtopicsError(f"The labeller “{path.parent}” is damaged; train or copy it again.") from error
