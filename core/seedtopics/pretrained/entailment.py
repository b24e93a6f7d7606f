"""The entailment model: does this sentence support that hypothesis?"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, BatchEncoding

from seedtopics.cache import content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.adapters import adapter_folder, adapter_identity, base_of, merge_adapter
from seedtopics.pretrained.batching import run_batches
from seedtopics.pretrained.deberta import finish_first_token_only, skip_unused_distances
from seedtopics.pretrained.hardware import Hardware, best_hardware
from seedtopics.pretrained.hub import folder_identity, model_folder
from seedtopics.pretrained.linear_layers import use_onednn
from seedtopics.pretrained.loading import load_config, load_model, load_tokenizer
from seedtopics.progress import OnProgress, Progress, ignore_progress

MAX_TOKENS = 256


class EntailmentModel:
    def __init__(self, folder: Path, hardware: Hardware, adapter: Path | None = None) -> None:
        self.tokenizer = load_tokenizer(folder)
        labels = {name.lower(): index for index, name in load_config(folder).id2label.items()}
        entailment = [index for name, index in labels.items() if name.startswith("entail")]
        opposite = [index for name, index in labels.items() if name.startswith(("contradict", "not", "non"))]
        if not entailment or not opposite:
            raise SeedtopicsError(
                f"The model in “{folder}” has no entailment and contradiction labels; choose an NLI model."
            )
        self.labels = entailment[0], opposite[0]
        self.model = load_model(AutoModelForSequenceClassification, folder, dtype=hardware.dtype, use_safetensors=True)
        if adapter:
            self.model = merge_adapter(self.model, adapter)
        hardware.place(self.model).eval().requires_grad_(False)
        skip_unused_distances(self.model)
        finish_first_token_only(self.model)
        use_onednn(self.model, hardware)
        self.folder, self.hardware = adapter or folder, hardware
        self.identity = content_key(folder_identity(folder), adapter and adapter_identity(adapter), str(hardware))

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
        """Return the log-odds of entailment against contradiction, differentiably."""
        entailment, opposite = self.model(**batch).logits.float()[:, self.labels].unbind(dim=1)
        return entailment - opposite

    def log_odds(
        self, premises: Sequence[str], hypotheses: Sequence[str], on_batch: Callable[[float], None]
    ) -> np.ndarray:
        """Return `forward` of each premise and its hypothesis, in batches."""
        tokens = self.tokenize(premises, hypotheses)
        return run_batches(self.forward, tokens, self.tokenizer.pad_token_id or 0, self.hardware, on_batch).numpy()


def load_entailment_model(
    name: str, on_progress: OnProgress = ignore_progress, revision: str | None = None
) -> EntailmentModel:
    """Load an NLI model or an adapter of one, by name or folder. The latest ones stay in memory."""
    if adapter := adapter_folder(name):
        name, revision = base_of(adapter)
    folder = model_folder(name, on_progress, revision=revision)
    on_progress(Progress("Loading the entailment model", 0, 1))
    return _loaded(folder, adapter, (folder_identity(folder), adapter and folder_identity(adapter)))


@lru_cache(maxsize=2)
def _loaded(folder: Path, adapter: Path | None, identity: object) -> EntailmentModel:
    return EntailmentModel(folder, best_hardware(), adapter)
