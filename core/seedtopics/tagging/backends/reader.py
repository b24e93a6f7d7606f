"""Asking the entailment model about pairs of sentence and topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from seedtopics.cache import Cache
from seedtopics.pretrained.entailment import EntailmentModel
from seedtopics.progress import OnProgress, Progress

READING_STEP = "Asking the entailment model"
# The verdict that stands for a pair which is not read: about as firm a no as the models give.
UNREAD = -8.0
# A prior counts as this many hits.
_PRIOR_WEIGHT = 5
# Verdicts are softened by the first, and a typical hit's then has the log-odds of the second.
_TEMPERATURE, _TYPICAL_HIT_LOG_ODDS = 1.5, 1


@dataclass(frozen=True)
class Reader:
    """A `Read` for these sentences. `statements` are each topic's. Only a backend that never reads has no model."""

    model: EntailmentModel | None
    sentences: Sequence[str]
    statements: Sequence[Sequence[str]]
    cache: Cache
    on_progress: OnProgress

    def __call__(self, attention: torch.Tensor) -> torch.Tensor:
        return attended(self.verdicts(attention > 0), attention)

    def verdicts(self, wanted: torch.Tensor) -> torch.Tensor:
        """Both are (sentences, topics). The pairs that are not wanted get 0."""
        assert self.model, "a backend that reads names a stand-in"
        # Two topics may have the same description.
        rows: dict[str, torch.Tensor] = {}
        for statements, column in zip(self.statements, wanted.T, strict=True):
            rows |= {statement: column | rows.get(statement, False) for statement in statements}
        premises = {each: [self.sentences[row] for row in rows[each].nonzero()[:, 0].tolist()] for each in rows}
        read, verdicts = self.model.verdicts(premises, self.cache, self._report), torch.zeros(wanted.shape)
        for column, statements in enumerate(self.statements):
            for statement in statements:
                verdicts[rows[statement], column] += torch.from_numpy(read[statement]) / len(statements)
        return verdicts * wanted

    def polarities(self) -> torch.Tensor:
        """The log-odds that each topic's first statement is praise, against a complaint."""
        assert self.model, "a backend that reads names a stand-in"
        firsts = [statements[0] for statements in self.statements]
        return torch.from_numpy(self.model.polarities(firsts, self.cache, lambda done, total: None))

    def _report(self, done: int, total: int) -> None:
        self.on_progress(Progress(READING_STEP, done, total))


def attended(verdicts: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
    """Verdicts fade in with attention, so that a score does not jump where reading starts."""
    return UNREAD + attention * (verdicts - UNREAD)


def skim(attention: torch.Tensor) -> torch.Tensor:
    """A `Read` that asks nothing, and is undecided about every pair that it would have read."""
    return attended(torch.zeros_like(attention), attention)


def agreement_with_hits(verdicts: torch.Tensor, read_hits: torch.Tensor, prior: float) -> torch.Tensor:
    """From 0 to 1. The model agrees far more readily with some wordings than others, so seed hits set the bar.

    `prior` is the verdict that a hit is taken to get while a topic has few.
    """
    hits = read_hits.sum(dim=0)
    typical = torch.where(read_hits, verdicts, torch.nan).nanquantile(0.5, dim=0).nan_to_num()
    bar = (typical * hits + prior * _PRIOR_WEIGHT) / (hits + _PRIOR_WEIGHT)
    return ((verdicts - bar) / _TEMPERATURE + _TYPICAL_HIT_LOG_ODDS).sigmoid()
