"""The sentence encoder."""

import copy
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from transformers import AutoModel

from seedtopics.cache import Cache, content_key
from seedtopics.pretrained.batching import run_batches
from seedtopics.pretrained.hardware import Hardware, best_hardware, needing_memory
from seedtopics.pretrained.hub import folder_identity, model_folder
from seedtopics.pretrained.loading import load_model, load_tokenizer
from seedtopics.pretrained.pooling import Pooling
from seedtopics.progress import OnProgress, Progress, ignore_progress

MAX_TOKENS = 512
# Each chunk is cached by itself, so a cancelled run keeps what it has done.
CHUNK_TEXTS = 2048


class Encoder:
    """Turns texts into vectors: by default, the mean of a transformer's last hidden states."""

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.tokenizer = load_tokenizer(folder)
        self.model = load_model(AutoModel, folder, dtype=hardware.dtype, use_safetensors=True)
        hardware.place(self.model).eval().requires_grad_(False)
        self.folder, self.hardware, self.pooling = folder, hardware, Pooling()
        self.identity = content_key(folder_identity(folder), str(hardware))
        self.padding_id = self.tokenizer.pad_token_id or 0

    @property
    def shape(self) -> tuple[int, int]:
        """An embedding is this many layers of this width, side by side."""
        config = self.model.config
        return config.num_hidden_layers + 1 if self.pooling.all_layers else 1, config.hidden_size

    def adapted(self, pooling: Pooling, weights: Mapping[str, torch.Tensor]) -> Self:
        """A copy that pools in another way, and has these fine-tuned weights, if any."""
        if not weights and pooling.kind == "mean" and not pooling.all_layers:
            return self
        other = copy.copy(self)
        other.pooling = pooling
        if weights:
            with needing_memory():
                other.model = copy.deepcopy(self.model)
            other.model.load_state_dict(weights, strict=False)
        arrays = {name: tensor.numpy() for name, tensor in weights.items()}
        idf = None if pooling.idf is None else pooling.idf.numpy()
        other.identity = content_key(self.identity, pooling.kind, pooling.all_layers, idf, arrays)
        return other

    def tokenize(self, texts: Sequence[str], offsets: bool = False) -> dict[str, list[list[Any]]]:
        # A "[SEP]" or "</s>" in a review is text, not a control token.
        return dict(
            self.tokenizer(
                list(texts),
                truncation=True,
                max_length=min(MAX_TOKENS, self.tokenizer.model_max_length),
                return_token_type_ids=False,
                return_offsets_mapping=offsets,
                split_special_tokens=True,
            )
        )

    def pool(self, token_embeddings: torch.Tensor, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """(texts, tokens, width) → (texts, dimensions), differentiably."""
        every = self.pooling.all_layers
        output = self.model(inputs_embeds=token_embeddings, attention_mask=mask, output_hidden_states=every)
        return self.pooling(output.hidden_states if every else [output.last_hidden_state], ids, mask)

    def embed(
        self, texts: Sequence[str], cache: Cache, step: str = "", on_progress: OnProgress = ignore_progress
    ) -> torch.Tensor:
        """(texts, dimensions), on the CPU."""
        chunks = [torch.empty(0, math.prod(self.shape))]
        for start in range(0, len(texts), CHUNK_TEXTS):
            chunk = list(texts[start : start + CHUNK_TEXTS])
            key = content_key(self.identity, chunk)
            if (stored := cache.get("embeddings", key)) is None:
                stored = {"vectors": self._embed_chunk(chunk, Progress(step, start, len(texts)), on_progress)}
                cache.put("embeddings", key, stored)
            chunks.append(torch.from_numpy(stored["vectors"]))
        return torch.cat(chunks)

    def recall(self, texts: Sequence[str], among: Sequence[str], cache: Cache) -> torch.Tensor:
        """`embed`, for texts that may have been embedded before, as some of the longer list `among`."""
        wanted, known = set(texts), dict[str, torch.Tensor]()
        for start in range(0, len(among), CHUNK_TEXTS):
            chunk = list(among[start : start + CHUNK_TEXTS])
            if stored := cache.get("embeddings", content_key(self.identity, chunk)):
                known |= {t: torch.tensor(v) for t, v in zip(chunk, stored["vectors"], strict=True) if t in wanted}
        new = [text for text in texts if text not in known]
        known |= zip(new, self.embed(new, cache), strict=True)
        return torch.stack([known[text] for text in texts])

    def _embed_chunk(self, texts: list[str], start: Progress, on_progress: OnProgress) -> np.ndarray:
        def forward(batch: dict[str, torch.Tensor]) -> torch.Tensor:
            ids = batch["input_ids"]
            return self.pool(self.model.get_input_embeddings()(ids), ids, batch["attention_mask"])

        def report(share: float) -> None:
            on_progress(Progress(start.step, start.done + round(share * len(texts)), start.total))

        return run_batches(forward, self.tokenize(texts), self.padding_id, self.hardware, report).numpy()


def load_encoder(name: str, on_progress: OnProgress = ignore_progress, revision: str | None = None) -> Encoder:
    """A Hugging Face encoder, by name or folder. The latest ones stay in memory."""
    folder = model_folder(name, on_progress, revision=revision)
    on_progress(Progress("Loading the encoder", 0, 1))
    return _loaded(folder, folder_identity(folder))


@lru_cache(maxsize=2)
def _loaded(folder: Path, identity: str) -> Encoder:
    return Encoder(folder, best_hardware())
