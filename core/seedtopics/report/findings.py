"""Every figure in a report, worked out from a run and its checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.findings import breakdowns
from seedtopics.analysis.findings.associations import Pairs, RatingGaps, pairs, rating_gaps
from seedtopics.analysis.findings.base import Base
from seedtopics.analysis.findings.breakdowns import Breakdown, Parts
from seedtopics.analysis.findings.quotes import typical
from seedtopics.analysis.findings.sentiment import NEGATIVE, POSITIVE, Sentiments
from seedtopics.analysis.findings.shares import (
    FEWEST_CHECKS,
    Audit,
    audit_of_files,
    comparable_scores,
)
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import Check
from seedtopics.tagging.tags import Tags
from seedtopics.text.clauses import split_clauses
from seedtopics.workspace.views.audit_frames import audit_frames
from seedtopics.workspace.views.browsing import Filters, Selection
from seedtopics.workspace.views.row_metadata import RowMetadata

_QUOTES, _CANDIDATES = 3, 500
# In log-odds. A quote is one sentence of the text, so all of the text's clauses should agree with it.
_OUTSPOKEN = 2.5


class Quote(NamedTuple):
    text: str
    sentiment: int | None


@dataclass(frozen=True)
class Findings:
    """Arrays by topic are in the codebook's order. `taught_with` counts the texts that the run learnt from."""

    metadata: RowMetadata
    colours: Sequence[str]
    checks: Sequence[Check]
    taught_with: int
    compare_by: Sequence[str]
    period: str | None
    sentiments: Sentiments | None
    sentiment_model: str | None

    @property
    def tags(self) -> Tags:
        return self.metadata.result.tags

    @property
    def names(self) -> list[str]:
        return self.tags.codebook.names

    @cached_property
    def population(self) -> np.ndarray:
        return self.metadata.base.members

    @property
    def audit(self) -> Audit:
        return self._audited[0]

    @cached_property
    def is_corrected(self) -> np.ndarray:
        """An audit of every text corrects them however few they are."""
        return self.audit.checks >= min(FEWEST_CHECKS, max(1, self.metadata.base.answered.sum()))

    @cached_property
    def covered(self) -> np.ndarray:
        """The texts that the overall shares are about."""
        files, left_out = self.metadata.file_numbers, self.metadata.base.answered & ~self._audited[1]
        return self.population & ~(np.isin(files, files[left_out]) & self.is_corrected.any())

    @cached_property
    def base(self) -> Base:
        return self.metadata.base.within(self.covered)

    @cached_property
    def counts(self) -> np.ndarray:
        return self.tags.tagged[self.covered].sum(axis=0)

    @cached_property
    def counted(self) -> np.ndarray:
        return self.base.counted(self.tags.tagged).value

    @cached_property
    def corrected(self) -> Interval:
        shares = self.base.corrected(self._scores, self.audit)
        return Interval(*np.where(self.is_corrected, shares, np.nan))

    @cached_property
    def order(self) -> np.ndarray:
        """The topics' columns, from the largest share down."""
        return np.argsort(-np.where(self.is_corrected, self.corrected.value, self.counted), kind="stable")

    @cached_property
    def groups(self) -> dict[str, Breakdown]:
        orders = {name: grouping.names for name, grouping in self.metadata.groupings.items()}
        parts = {
            name: breakdowns.by_group(self.metadata.column(name), self.population, orders.get(name, ()))
            for name in self.compare_by
        }
        if len(files := self.metadata.files) > 1:
            names = [f"{number}. {file.name}" for number, file in enumerate(files, start=1)]
            parts["uploaded file"] = Parts(names, np.where(self.population, self.metadata.file_numbers, -1))
        return {name: self._break_down(division) for name, division in parts.items()}

    @cached_property
    def periods(self) -> Breakdown | None:
        if self.period is None:
            return None
        return self._break_down(breakdowns.by_period(self.metadata.dates, self.period, self.population))

    @cached_property
    def trends(self) -> tuple[Interval, np.ndarray]:
        return breakdowns.trends(self.metadata.dates[self.population], self.tags.tagged[self.population], self._weights)

    @cached_property
    def pairs(self) -> Pairs:
        """In `order`."""
        return pairs(self.tags.tagged[self.population][:, self.order], self._weights)

    @cached_property
    def ratings(self) -> RatingGaps:
        return rating_gaps(self.metadata.stars[self.population], self.tags.tagged[self.population], self._weights)

    @cached_property
    def quotes(self) -> list[list[Quote]]:
        """From the surer half of each topic's tags, less any that a check has taken back."""
        tags, order, chosen = self.tags, self.metadata.result.audit_order, []
        standing = tags.tagged & Selection(self.metadata, self.checks, Filters()).tagged
        for column, has_topic in enumerate(standing.T):
            sure = has_topic & (
                tags.scores[:, column] >= np.median(tags.scores[has_topic, column] if has_topic.any() else 0)
            )
            chosen.append(self._by_sentiment(column, sure) or self._typical(order[sure[order]], column, _QUOTES, None))
        return chosen

    def _by_sentiment(self, column: int, sure: np.ndarray) -> list[Quote]:
        """The commoner sentiment gets most of the quotes."""
        if (read := self.sentiments) is None:
            return []
        mentions = (read.columns == column) & sure[read.rows]
        # A sentence with a "but" in it may say the opposite about something else.
        mentions[mentions] = [
            len(split_clauses(self.tags.best_sentence(row, column))) == 1 for row in read.rows[mentions]
        ]
        rows = {
            sentiment: read.rows[mentions & (sentiment * read.polarities >= _OUTSPOKEN)]
            for sentiment in (NEGATIVE, POSITIVE)
        }
        rarer, commoner = sorted(rows, key=lambda sentiment: read.counts(sentiment, len(self.names))[column])
        last = self._typical(rows[rarer], column, 1, rarer)
        return self._typical(rows[commoner], column, _QUOTES - len(last), commoner) + last

    def _typical(self, rows: np.ndarray, column: int, count: int, sentiment: int | None) -> list[Quote]:
        sentences = [self.tags.best_sentence(row, column) for row in rows[:_CANDIDATES]]
        return [Quote(sentences[place], sentiment) for place in typical(sentences, count)]

    @property
    def _weights(self) -> np.ndarray:
        return self.metadata.base.weights[self.population]

    @cached_property
    def _scores(self) -> np.ndarray:
        return comparable_scores(self.tags.scores, taught=self.tags.answers is not None)

    @cached_property
    def _audited(self) -> tuple[Audit, np.ndarray]:
        tags, files = self.tags, self.metadata.file_numbers
        frames = audit_frames(self.metadata.result, self.metadata.files, self.checks)
        return audit_of_files(self.checks, tags.codebook.ids, tags.keys, self.metadata.base.answered, files, frames)

    def _break_down(self, parts: Parts) -> Breakdown:
        return breakdowns.break_down(parts, self.metadata.base, self.tags.tagged, self._scores, *self._audited)
