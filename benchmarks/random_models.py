"""Models with random weights and a made-up vocabulary, for tests and timings that need no download."""

from pathlib import Path
from typing import Any

import numpy as np
import transformers
from transformers import (
    AutoConfig,
    AutoModelForMaskedLM,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    BertTokenizer,
)

from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.loading import saving
from seedtopics.pretrained.training import random_seed

WORDS = [f"w{number}" for number in range(2000)]
_CONTROLS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_SMALL_BART = {"layers": 1, "attention_heads": 2, "ffn_dim": 128}

# A configuration's defaults are its base model's, so only the others need sizes.
ROBERTA_LARGE: dict[str, Any] = {
    "hidden_size": 1024,
    "num_hidden_layers": 24,
    "num_attention_heads": 16,
    "intermediate_size": 4096,
}


def random_sentences(count: int, words: int = 16) -> list[str]:
    """Of about this many words, whose frequencies fall off as in real text."""
    generator = np.random.default_rng(0)
    shares = 1 / np.arange(1, len(WORDS) + 1)
    lengths = generator.integers(words // 2, 3 * words // 2, count)
    return [" ".join(generator.choice(WORDS, length, p=shares / shares.sum())) for length in lengths]


def save_encoder(folder: Path, kind: str = "distilbert", words: list[str] = WORDS, **sizes: Any) -> Path:
    return _save(folder, AutoModelForMaskedLM, AutoConfig.for_model(kind, pad_token_id=0, **sizes), words)


def save_entailment_model(folder: Path, words: list[str] = WORDS, **sizes: Any) -> Path:
    labels = dict(enumerate(["CONTRADICTION", "NEUTRAL", "ENTAILMENT"]))
    config = AutoConfig.for_model("roberta", pad_token_id=0, id2label=labels, **sizes)
    return _save(folder, AutoModelForSequenceClassification, config, words)


def save_small_bart(folder: Path, words: list[str]) -> Path:
    sizes = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in _SMALL_BART.items()}
    controls = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3, "decoder_start_token_id": 3}
    sizes |= {"d_model": 64, "vocab_size": len(_CONTROLS) + len(words), "max_position_embeddings": 128}
    config = AutoConfig.for_model("bart", init_std=0.1, forced_eos_token_id=None, **controls, **sizes)
    return _save(folder, AutoModelForSeq2SeqLM, config, words)


def _save(folder: Path, model_class: Any, config: transformers.PreTrainedConfig, words: list[str]) -> Path:
    with saving(), random_seed(0, CPU):
        model_class.from_config(config).save_pretrained(folder)
        vocabulary = {token: id for id, token in enumerate([*_CONTROLS, *words])}
        BertTokenizer(vocabulary, model_max_length=500).save_pretrained(folder)
    return folder
