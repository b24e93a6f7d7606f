"""The latest period against the one before, and what the earlier ones say of that change."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from seedtopics.analysis.findings.breakdowns import Breakdown
from seedtopics.analysis.findings.differences import FALSE_ALARMS, audit_denies, difference, p_values
from seedtopics.analysis.intervals import Interval, wilson

Shape = Literal["", "new high", "new low", "rebound", "spike over"]
# With fewer tags in the two periods no change could be clear, so such a topic does not count as a test.
_FEWEST_TAGS = 8
# One period is picked out of many for being highest, so it must stand out by more.
_CHANCE_OF_A_PEAK = 0.001


@dataclass(frozen=True)
class Recent:
    """The change between the last two of the `periods`, which are a breakdown's parts in order. Arrays are by topic."""

    breakdown: Breakdown
    periods: Sequence[int]
    topics: int

    @property
    def before(self) -> int:
        return self.periods[-2]

    @property
    def latest(self) -> int:
        return self.periods[-1]

    @cached_property
    def counted_change(self) -> Interval:
        shares, sizes = self.breakdown.counted.value, self.breakdown.sizes
        latest, before = (wilson(shares[part] * sizes[part], sizes[part]) for part in (self.latest, self.before))
        return difference(latest, before).at(slice(self.topics))

    @cached_property
    def chances(self) -> np.ndarray:
        """The chance of so large a change where there is none."""
        return self._gap([self.latest], [self.before])[1]

    @cached_property
    def bar(self) -> float:
        """The chance under which a change is clear. It allows for the number of topics, and for the rating."""
        tags = self.breakdown.texts[self.periods[-2:]] @ self.breakdown.counted.value[self.periods[-2:], : self.topics]
        return FALSE_ALARMS / (1 + int((tags >= _FEWEST_TAGS).sum()))

    @cached_property
    def direction(self) -> np.ndarray:
        """+1 or -1 where a topic has clearly risen or fallen, and the audit does not deny it."""
        audited, gap = self.breakdown.audited.at(..., slice(self.topics)), self.counted_change.value
        is_denied = audit_denies(gap, audited.at(self.latest), audited.at(self.before))
        return np.where((self.chances < self.bar) & ~is_denied, np.sign(gap), 0).astype(int)

    def shape(self, column: int) -> Shape:
        """Return whether a clear change goes beyond all earlier periods, or only undoes one that was out of line."""
        if not (earlier := self.periods[:-2]):
            return ""
        way, shares = self.direction[column], self.breakdown.counted.value[:, column]
        was, now = (self._clear_gap([part], earlier, column, FALSE_ALARMS) for part in (self.before, self.latest))
        if was == -way and now != way:
            return "rebound" if way > 0 else "spike over"
        is_beyond = now == way and (way * (shares[self.latest] - shares[earlier]) > 0).all()
        return ("new high" if way > 0 else "new low") if is_beyond else ""

    def turning_point(self, column: int) -> int | None:
        """Return a period that is clearly above or below both the first and the latest, if one is further than they."""
        shares, (first, *middle, latest) = self.breakdown.counted.value[:, column], self.periods
        for part in sorted(middle, key=lambda part: -abs(shares[part] - shares[latest])):
            to_latest = self._clear_gap([part], [latest], column, _CHANCE_OF_A_PEAK)
            is_further = abs(shares[part] - shares[latest]) > abs(shares[first] - shares[latest])
            if to_latest and is_further and to_latest == self._clear_gap([part], [first], column, FALSE_ALARMS):
                return part
        return None

    def _clear_gap(self, these: Sequence[int], those: Sequence[int], column: int, bar: float) -> int:
        gap, chance = self._gap(these, those)
        return int(np.sign(gap[column])) if chance[column] < bar else 0

    def _gap(self, these: Sequence[int], those: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Return the gap between two sets of periods, and its chance."""
        first, second = self._pooled(list(these)), self._pooled(list(those))
        return first[0] - second[0], p_values(*first, *second)

    def _pooled(self, parts: list[int]) -> tuple[np.ndarray, np.ndarray]:
        weight, topics = self.breakdown.weight[parts], slice(self.topics)
        share = weight @ self.breakdown.counted.value[parts, topics] / weight.sum()
        return share.clip(0, 1), weight.sum() ** 2 / (weight**2 @ (1 / self.breakdown.sizes[parts, topics]))
