"""The entailment model: does this sentence support that hypothesis?"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from seedtopics.cache import Cache, content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.hashing import fingerprint
from seedtopics.pretrained.batching import run_batches
from seedtopics.pretrained.deberta import skip_unused_distances
from seedtopics.pretrained.hardware import Hardware, best_hardware
from seedtopics.pretrained.hub import folder_identity, loading, model_folder
from seedtopics.progress import OnProgress, Progress, ignore_progress

MAX_TOKENS = 256
# Verdicts are cached after each of these, so that a cancelled run keeps them.
_CHUNK_PAIRS = 512


class EntailmentModel:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        with loading(folder):
            self.tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self.model = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype=hardware.dtype, use_safetensors=True, trust_remote_code=False
            )
        self.model.to(hardware.device).eval().requires_grad_(False)
        skip_unused_distances(self.model)
        self.hardware = hardware
        self.identity = content_key(folder_identity(folder), str(hardware))
        labels = {name.lower(): index for index, name in self.model.config.id2label.items()}
        entailment = [index for name, index in labels.items() if name.startswith("entail")]
        opposite = [index for name, index in labels.items() if name.startswith(("contradict", "not", "non"))]
        if not entailment or not opposite:
            raise SeedtopicsError(
                f"The model in “{folder}” has no entailment and contradiction labels; choose an NLI model."
            )
        self._entailment, self._opposite = entailment[0], opposite[0]

    def log_odds(
        self, premises: Sequence[str], hypotheses: Sequence[str], on_batch: Callable[[float], None]
    ) -> np.ndarray:
        """Entailment against contradiction, for each premise and its hypothesis."""

        def forward(batch: dict[str, torch.Tensor]) -> torch.Tensor:
            logits = self.model(**batch).logits.float()
            return logits[:, self._entailment] - logits[:, self._opposite]

        tokens = self.tokenizer(
            list(premises),
            list(hypotheses),
            truncation=True,
            max_length=min(MAX_TOKENS, self.tokenizer.model_max_length),
            split_special_tokens=True,
        )
        return run_batches(forward, tokens, self.tokenizer.pad_token_id or 0, self.hardware, on_batch).numpy()

    def verdicts(
        self, premises: Sequence[str], hypothesis: str, cache: Cache, on_share: Callable[[float], None]
    ) -> np.ndarray:
        """`log_odds` for one hypothesis. Only the premises that the cache lacks for it are read."""
        key, fingerprints = content_key(self.identity, hypothesis), list(map(fingerprint, premises))
        stored = cache.get("entailment", key)
        known = dict(zip(stored["premises"].tolist(), stored["log_odds"], strict=True)) if stored else {}
        new = {id: premise for id, premise in zip(fingerprints, premises, strict=True) if id not in known}
        order = sorted(new, key=lambda id: (len(new[id]), id))
        # Time goes with length, and the shortest come first.
        lengths = np.cumsum([0, *(len(new[id]) + len(hypothesis) for id in order)], dtype=float)
        for start in range(0, len(order), _CHUNK_PAIRS):
            chunk = order[start : start + _CHUNK_PAIRS]
            span = lengths[[start, start + len(chunk)]] / lengths[-1]

            def report(share: float, span: np.ndarray = span) -> None:
                on_share(span[0] + share * (span[1] - span[0]))

            known |= zip(
                chunk, self.log_odds([new[id] for id in chunk], [hypothesis] * len(chunk), report), strict=True
            )
            cache.put(
                "entailment", key, {"premises": np.array(list(known)), "log_odds": np.array(list(known.values()))}
            )
        return np.array([known[id] for id in fingerprints], dtype=np.float32)


def load_entailment_model(name: str, on_progress: OnProgress = ignore_progress) -> EntailmentModel:
    """A Hugging Face NLI model, by name or folder. The latest one stays in memory."""
    folder = model_folder(name, on_progress)
    on_progress(Progress("Loading the entailment model", 0, 1))
    return _loaded(folder, folder_identity(folder))


@lru_cache(maxsize=1)
def _loaded(folder: Path, identity: str) -> EntailmentModel:
    return EntailmentModel(folder, best_hardware())
