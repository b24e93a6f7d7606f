"""The entailment model: does this sentence support that hypothesis?"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, BatchEncoding

from seedtopics.cache import Arrays, Cache, content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.hashing import fingerprint
from seedtopics.pretrained.batching import run_batches
from seedtopics.pretrained.deberta import skip_unused_distances
from seedtopics.pretrained.hardware import Hardware, best_hardware
from seedtopics.pretrained.hub import folder_identity, model_folder
from seedtopics.pretrained.loading import load_config, load_model, load_tokenizer
from seedtopics.progress import OnProgress, Progress, ignore_progress

MAX_TOKENS = 256
# Verdicts are cached after each of these, so that a cancelled run keeps them.
_CHUNK_PAIRS, _FEWEST_CHUNKS = 1024, 3
_POLARITY = ("This review is positive.", "This review is negative.")


class EntailmentModel:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.tokenizer = load_tokenizer(folder)
        labels = {name.lower(): index for index, name in load_config(folder).id2label.items()}
        entailment = [index for name, index in labels.items() if name.startswith("entail")]
        opposite = [index for name, index in labels.items() if name.startswith(("contradict", "not", "non"))]
        if not entailment or not opposite:
            raise SeedtopicsError(
                f"The model in “{folder}” has no entailment and contradiction labels; choose an NLI model."
            )
        self._entailment, self._opposite = entailment[0], opposite[0]
        self.model = load_model(AutoModelForSequenceClassification, folder, dtype=hardware.dtype, use_safetensors=True)
        hardware.place(self.model).eval().requires_grad_(False)
        skip_unused_distances(self.model)
        self.folder, self.hardware = folder, hardware
        self.identity = content_key(folder_identity(folder), str(hardware))

    def tokenize(self, premises: Sequence[str], hypotheses: Sequence[str], offsets: bool = False) -> BatchEncoding:
        return self.tokenizer(
            list(premises),
            list(hypotheses),
            truncation=True,
            max_length=min(MAX_TOKENS, self.tokenizer.model_max_length),
            return_offsets_mapping=offsets,
            split_special_tokens=True,
        )

    def forward(self, batch: Mapping[str, torch.Tensor]) -> torch.Tensor:
        """The log-odds of entailment against contradiction, differentiably."""
        logits = self.model(**batch).logits.float()
        return logits[:, self._entailment] - logits[:, self._opposite]

    def log_odds(
        self, premises: Sequence[str], hypotheses: Sequence[str], on_batch: Callable[[float], None]
    ) -> np.ndarray:
        """For each premise and its hypothesis."""
        tokens = self.tokenize(premises, hypotheses)
        return run_batches(self.forward, tokens, self.tokenizer.pad_token_id or 0, self.hardware, on_batch).numpy()

    def verdicts(
        self, premises: Mapping[str, Sequence[str]], cache: Cache, on_pairs: Callable[[int, int], None]
    ) -> dict[str, np.ndarray]:
        """`log_odds` of each hypothesis, for its premises. Only the pairs that the cache lacks are read.

        `on_pairs` gets about how many pairs are done, and how many there are.
        """
        known = {hypothesis: _Verdicts(cache, content_key(self.identity, hypothesis)) for hypothesis in premises}
        # Pairs of like length fill the batches. Time goes with length, and the shortest come first.
        new = sorted(
            ((premise, each) for each in premises for premise in known[each].lacking(premises[each])), key=_length
        )
        total, size = sum(map(len, premises.values())), max(1, min(_CHUNK_PAIRS, math.ceil(len(new) / _FEWEST_CHUNKS)))
        lengths = np.cumsum([0, *map(_length, new)])
        done = total - len(new) * (1 - lengths / max(1, lengths[-1]))
        for start in range(0, len(new), size):
            chunk = np.array(new[start : start + size], dtype=object)
            span = done[[start, start + len(chunk)]]

            def report(share: float, span: np.ndarray = span) -> None:
                on_pairs(math.ceil(np.interp(share, [0, 1], span)), total)

            read = self.log_odds(chunk[:, 0].tolist(), chunk[:, 1].tolist(), report)
            for hypothesis in dict.fromkeys(chunk[:, 1]):
                asked = chunk[:, 1] == hypothesis
                known[hypothesis].add(chunk[asked, 0], read[asked])
        return {hypothesis: known[hypothesis].of(premises[hypothesis]) for hypothesis in premises}

    def polarities(self, texts: Sequence[str], cache: Cache, on_pairs: Callable[[int, int], None]) -> np.ndarray:
        """The log-odds that each text is praise, against a complaint."""
        positive, negative = self.verdicts(dict.fromkeys(_POLARITY, texts), cache, on_pairs).values()
        return (positive - negative) / 2


class _Verdicts:
    """What the cache has for one hypothesis, by the premises' fingerprints."""

    def __init__(self, cache: Cache, key: str) -> None:
        self._cache, self._key = cache, key
        stored = cache.get("entailment", key)
        self._known = dict(zip(stored["premises"].tolist(), stored["log_odds"].tolist(), strict=True)) if stored else {}

    def lacking(self, premises: Sequence[str]) -> list[str]:
        return [premise for premise in dict.fromkeys(premises) if fingerprint(premise) not in self._known]

    def of(self, premises: Sequence[str]) -> np.ndarray:
        return np.array([self._known[fingerprint(premise)] for premise in premises], dtype=np.float32)

    def add(self, premises: Iterable[str], log_odds: np.ndarray) -> None:
        self._known |= zip(map(fingerprint, premises), log_odds.tolist(), strict=True)
        arrays: Arrays = {
            "premises": np.fromiter(self._known, np.int64),
            "log_odds": np.fromiter(self._known.values(), np.float32),
        }
        self._cache.put("entailment", self._key, arrays)


def _length(pair: tuple[str, str]) -> int:
    return len(pair[0]) + len(pair[1])


def load_entailment_model(
    name: str, on_progress: OnProgress = ignore_progress, revision: str | None = None
) -> EntailmentModel:
    """A Hugging Face NLI model, by name or folder. The latest ones stay in memory."""
    folder = model_folder(name, on_progress, revision=revision)
    on_progress(Progress("Loading the entailment model", 0, 1))
    return _loaded(folder, folder_identity(folder))


@lru_cache(maxsize=2)
def _loaded(folder: Path, identity: str) -> EntailmentModel:
    return EntailmentModel(folder, best_hardware())
