"""A reader that is an entailment model: a text is the premise, and each of a claim's statements a hypothesis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from seedtopics.cache import Cache, content_key
from seedtopics.hashing import fingerprint
from seedtopics.pretrained.adapters import adapter_folder
from seedtopics.pretrained.defaults import LARGE_ENTAILMENT_MODEL, PAPER_ENTAILMENT_MODEL, SMALL_ENTAILMENT_MODEL
from seedtopics.progress import OnProgress, Progress, ignore_progress
from seedtopics.readers.protocol import Claim, Reader, Sides

if TYPE_CHECKING:
    from seedtopics.pretrained.entailment import EntailmentModel
    from seedtopics.readers.gradients import Spans, VerdictPath

# Verdicts are cached after each chunk, so that a cancelled run keeps them. A statement's all go to one of the logs.
_CHUNK_PAIRS, _FEWEST_CHUNKS, _LOGS = 1024, 3, 256
# Weights outside the embedding table. DeBERTa's are raised, for its costlier attention. Others count as base-sized.
_WEIGHTS = {SMALL_ENTAILMENT_MODEL: 28e6, LARGE_ENTAILMENT_MODEL: 340e6, PAPER_ENTAILMENT_MODEL: 303e6}
_BASE_WEIGHTS, _STATEMENT_TOKENS = 100e6, 13


@dataclass(frozen=True)
class EntailmentReader(Reader):
    """A Hugging Face NLI model or an adapter of one, by name or folder."""

    name: str
    revision: str | None = None

    def sides(self, subject: str) -> Sides:
        if not self._is_adapter:
            return super().sides(subject)
        # Worded as the topics that an adapter is trained on. Its verdicts span half as much as a general model's.
        subject = subject.lower()
        return Sides(f"Good {subject}: The customer liked it.", f"Bad {subject}: The customer did not like it.", 1)

    @cached_property
    def _is_adapter(self) -> bool:
        return adapter_folder(self.name) is not None

    @property
    def identity(self) -> str:
        return self._model().identity

    def load(self, on_progress: OnProgress) -> str | None:
        from seedtopics.pretrained.hub import revision_of

        return revision_of(self._model(on_progress).folder)

    def verdicts(
        self, pairs: Sequence[tuple[str, Claim]], cache: Cache, step: str, on_progress: OnProgress
    ) -> np.ndarray:
        # Two topics may have the same description.
        places: dict[tuple[str, str], int] = {}
        asked = [places.setdefault((text, each), len(places)) for text, claim in pairs for each in claim.statements]
        owners = np.array([row for row, (_, claim) in enumerate(pairs) for _ in claim.statements], int)
        log_odds = self._log_odds(list(places), cache, step, on_progress)[asked]
        return (np.bincount(owners, log_odds) / np.bincount(owners)).astype(np.float32)

    def seconds(self, pairs: int, tokens_a_text: float, operations_a_second: float) -> float:
        operations = 2 * _WEIGHTS.get(self.name, _BASE_WEIGHTS) * (tokens_a_text + _STATEMENT_TOKENS) * pairs
        return operations / operations_a_second

    def explain(self, text: str, words: "Spans", claim: Claim) -> "list[VerdictPath]":
        from seedtopics.readers.gradients import VerdictPath

        return [VerdictPath(self._model(), text, words, statement) for statement in claim.statements]

    def _model(self, on_progress: OnProgress = ignore_progress) -> "EntailmentModel":
        from seedtopics.pretrained.entailment import load_entailment_model

        return load_entailment_model(self.name, on_progress, self.revision)

    def _log_odds(self, pairs: list[tuple[str, str]], cache: Cache, step: str, on_progress: OnProgress) -> np.ndarray:
        """Return the log-odds of distinct pairs of premise and hypothesis, reading those that the cache lacks."""
        model, found = self._model(), np.empty(len(pairs), np.float32)
        ids = np.array([fingerprint(f"{hypothesis}\0{premise}") for premise, hypothesis in pairs], np.int64)
        logs = np.array([fingerprint(hypothesis) % _LOGS for _, hypothesis in pairs])

        def by_log(places: np.ndarray) -> dict[str, np.ndarray]:
            return {content_key(model.identity, log): places[logs[places] == log] for log in set(logs[places].tolist())}

        for key, places in by_log(np.arange(len(pairs))).items():
            found[places] = cache.look_up("verdicts", key, ids[places])
        # Pairs of like length fill the batches. Time goes with length, and the shortest come first.
        lengths, new = np.array([len("".join(pair)) for pair in pairs]), np.flatnonzero(np.isnan(found))
        new = new[lengths[new].argsort(kind="stable")]
        done = len(pairs) - len(new) * (1 - np.r_[0, lengths[new].cumsum()] / max(1, lengths[new].sum()))

        def report(span: np.ndarray, share: float) -> None:
            on_progress(Progress(step, math.ceil(np.interp(share, [0, 1], span)), len(pairs)))

        size = max(1, min(_CHUNK_PAIRS, math.ceil(len(new) / _FEWEST_CHUNKS)))
        for start in range(0, len(new), size):
            chunk = new[start : start + size]
            premises, hypotheses = zip(*(pairs[place] for place in chunk), strict=True)
            span = done[[start, start + len(chunk)]]
            found[chunk] = model.log_odds(premises, hypotheses, partial(report, span))
            for key, places in by_log(chunk).items():
                cache.append("verdicts", key, ids[places], found[places])
        return found
