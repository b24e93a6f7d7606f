"""A background variable's values, and where a topic is clearly commoner or rarer than in the other texts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.findings.breakdowns import Breakdown, Parts
from seedtopics.analysis.findings.differences import Differences, is_upheld
from seedtopics.analysis.findings.rivals import Explanation
from seedtopics.analysis.intervals import Interval
from seedtopics.report.findings import Findings
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tables.cells import value_key

MOST_VALUES = 2000
# Where a topic is commoner says more than where it is rarer.
_WEIGHT_OF_RARER = 0.25
# Only so many of a variable's contrasts are looked into.
_MOST_CONTRASTS = 12


class Contrast(NamedTuple):
    """One value's share of a topic beside the other texts', and what explains the gap, if anything does."""

    variable: str
    value: str
    part: int
    column: int
    share: Interval
    rest: Interval
    clearness: float
    explanation: Explanation | None

    @property
    def is_commoner(self) -> bool:
        return bool(self.share.value > self.rest.value)


@dataclass(frozen=True)
class Crosstab:
    """One variable's breakdown. Where the filter picks some of its values, those are compared with the others."""

    filtered: Findings
    variable: str

    @cached_property
    def findings(self) -> Findings:
        filters = self.filtered.filters
        if self.variable not in filters.values:
            return self.filtered
        return replace(self.filtered, filters=filters.with_values(self.variable, []))

    @cached_property
    def breakdown(self) -> Breakdown:
        parts = self.findings.rows.parts(self.variable).within(self.findings.base.members)
        if wanted := set(map(value_key, self.filtered.filters.values.get(self.variable, []))):
            kept = [part for part, name in enumerate(parts.names) if value_key(name) in wanted]
            rest = np.flatnonzero(parts.all & ~parts.any_of(kept))
            names, rows = [parts.names[part] for part in kept], [parts.rows[part] for part in kept]
            parts = Parts([*names, "All others"], [*rows, rest], parts.size).within(parts.all)
        return self.findings.shares.break_down(parts)

    @cached_property
    def shares(self) -> Interval:
        return self.findings.shares.of_parts(self.breakdown)

    @cached_property
    def tests(self) -> Differences:
        return Differences(self.breakdown, max(1, len(self.findings.compare_by)))

    @property
    def is_tested(self) -> bool:
        """Whether two of its values have texts enough to be compared."""
        return bool((~self.tests.is_low).sum() > 1)

    @cached_property
    def stands_out(self) -> np.ndarray:
        """Signs, as (parts, stubs), of where a part clearly differs from the rest and the audit does not deny it."""
        signs = self.tests.stands_out.copy()
        for part in np.flatnonzero(signs.any(axis=1) & self.breakdown.checks.any(axis=1)).tolist():
            halves = self._against_rest(part)
            signs[part] *= np.where(signs[part] > 0, is_upheld(halves, 0, 1), is_upheld(halves, 1, 0))
        return signs

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """Each topic's clearest contrast, the clearest first."""
        counted, rest, topics = self.breakdown.counted, self.breakdown.rest, len(self.findings.order)
        clearness = np.maximum(counted.low - rest, rest - counted.high).clip(min=1e-6) * abs(self.stands_out)
        clearness = (clearness * np.where(self.stands_out > 0, 1, _WEIGHT_OF_RARER))[:, :topics]
        clearness *= self.filtered.may_headline_topics
        if self.findings is not self.filtered and self.breakdown.names[-1] == "All others":
            clearness[-1] = 0
        columns = [c for c in np.argsort(-clearness.max(axis=0))[:_MOST_CONTRASTS].tolist() if clearness[:, c].any()]
        found = (self._contrast(int(clearness[:, c].argmax()), c, clearness[:, c].max()) for c in columns)
        # The audit's own shares have the last word on the direction.
        return [each for each in found if each.is_commoner == (self.stands_out[each.part, each.column] > 0)]

    def worst_for(self, column: int) -> Contrast | None:
        """Return where a topic is most clearly commoner, unless something else explains that."""
        margins = np.where(self.stands_out[:, column] > 0, self.breakdown.counted.low[:, column], -1)
        if margins.max() < 0 or self.findings is not self.filtered:
            return None
        found = self._contrast(
            int(margins.argmax()), column, margins.max() - self.breakdown.rest[margins.argmax(), column]
        )
        return found if found.is_commoner and not found.explanation else None

    def _contrast(self, part: int, column: int, clearness: float) -> Contrast:
        parts, rest = self.breakdown.parts, self.findings.shares.of_parts(self._against_rest(part)).at(1, column)
        why = self.findings.explanation(column, parts.any_of([part]), parts.all, self.tests.bar)
        return Contrast(
            self.variable, parts.names[part], part, column, self.shares.at(part, column), rest, clearness, why
        )

    def _against_rest(self, part: int) -> Breakdown:
        if part not in self._halves:
            self._halves[part] = self.findings.shares.break_down(self.breakdown.parts.against_rest(part))
        return self._halves[part]

    @cached_property
    def _halves(self) -> dict[int, Breakdown]:
        return {}


def too_many_values(rows: TaggedRows, variable: str) -> str | None:
    if (count := len(rows.parts(variable).names)) <= MOST_VALUES:
        return None
    return f"“{variable}” has {count:,} values, and a crosstab takes {MOST_VALUES:,}; merge them or cut it into bands."


def crosstabs_of(findings: Findings) -> list[Crosstab]:
    """Return a crosstab for each variable that can be compared by."""
    return [Crosstab(findings, name) for name in findings.compare_by if not too_many_values(findings.rows, name)]
