"""Which parts of the texts differ, allowing for how many are compared, and for what the audit says."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

import numpy as np

from seedtopics.analysis.findings.breakdowns import Breakdown
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.analysis.intervals import Interval

FALSE_ALARMS = 0.05
# A part with a smaller effective sample is flagged, and not tested.
LOW_BASE = 30


def p_values(shares: np.ndarray, sizes: np.ndarray, others: np.ndarray, other_sizes: np.ndarray) -> np.ndarray:
    """That two shares are the same. The G-test with Yates's correction holds for rare topics, where z does not."""
    from scipy.special import chdtrc, rel_entr

    with np.errstate(invalid="ignore", divide="ignore"):
        pooled = (shares * sizes + others * other_sizes) / (sizes + other_sizes)
        statistic = np.zeros_like(pooled)
        for share, size in ((shares, sizes), (others, other_sizes)):
            nearer = share + (pooled - share).clip(-0.5 / size, 0.5 / size)
            statistic += 2 * size * (rel_entr(nearer, pooled) + rel_entr(1 - nearer, 1 - pooled))
    return np.nan_to_num(chdtrc(1, statistic.clip(min=0)), nan=1)


def difference(first: Interval, second: Interval) -> Interval:
    """Newcombe's."""
    value = first.value - second.value
    below = np.hypot(first.value - first.low, second.high - second.value)
    return Interval(value, value - below, value + np.hypot(first.high - first.value, second.value - second.low))


def audit_denies(counted_gap: np.ndarray, audited: Interval, other: Interval) -> np.ndarray:
    """Whether the audit rules out even half of a gap between counts. With few checks it seldom can."""
    gap = difference(audited, other)
    return np.where(counted_gap > 0, gap.high < counted_gap / 2, gap.low > counted_gap / 2)


def is_upheld(breakdown: Breakdown, higher: np.ndarray | int, lower: np.ndarray | int) -> np.ndarray:
    """By stub, whether the audit lets one part's higher count stand as a finding.

    Where it corrects both parts, it must show the difference itself, or else agree with both counts and their order.
    """
    counted, audited = breakdown.counted.value, breakdown.audited
    gap = difference(audited.at(higher), audited.at(lower))
    agrees, enough = (audited.low <= counted) & (counted <= audited.high), breakdown.checks >= FEWEST_CHECKS
    return np.where(
        enough[higher] & enough[lower],
        (gap.low > 0) | (agrees[higher] & agrees[lower] & (gap.value > 0)),
        ~audit_denies(counted[higher] - counted[lower], audited.at(higher), audited.at(lower)),
    )


@dataclass(frozen=True)
class Differences:
    """The tests of one variable. Each kind has a 5% chance of any false alarm in the whole table (Bonferroni).

    Standing out makes a headline, so there the 5% is for all the `variables` that are compared.
    """

    breakdown: Breakdown
    variables: int = 1

    @cached_property
    def is_low(self) -> np.ndarray:
        return self.breakdown.effective.round() < LOW_BASE

    @cached_property
    def letters(self) -> list[str]:
        """Each part's. With more parts than letters there are none."""
        count = len(self.breakdown.names)
        return list(ascii_uppercase[:count]) if count <= len(ascii_uppercase) else [""] * count

    @cached_property
    def beats(self) -> np.ndarray:
        """(parts, parts, stubs): whether the first has clearly the higher share. Only for parts that have letters."""
        shares, sizes, parts = self.breakdown.counted.value, self.breakdown.sizes, np.arange(len(self.letters))
        tests = shares.shape[1] * max(1, (tested := (~self.is_low).sum()) * (tested - 1) // 2)
        gain = self._gain_from_overlap[:, :, None]
        clear = p_values(shares[:, None], gain * sizes[:, None], shares, gain * sizes) < FALSE_ALARMS / tests
        clear &= (shares[:, None] > shares) & ~(self.is_low[:, None] | self.is_low)[:, :, None]
        return clear & is_upheld(self.breakdown, parts[:, None], parts[None, :])

    def letters_beaten(self, part: int, stub: int, among: list[int]) -> str:
        return "".join(self.letters[other] for other in among if self.letters[other] and self.beats[part, other, stub])

    @cached_property
    def stands_out(self) -> np.ndarray:
        """(parts, stubs): +1 or -1 where a part's count is clearly above or below the rest's."""
        shares, rest = self.breakdown.counted.value, self.breakdown.rest
        rest_sizes = self.breakdown.rest_effective[:, None] * self.breakdown.efficiency
        clear = p_values(shares, self.breakdown.sizes, rest, rest_sizes) < self.bar
        return np.where(clear & self._is_tested[:, None], np.sign(shares - rest), 0).astype(int)

    @cached_property
    def bar(self) -> float:
        """The chance under which a part stands out. Of two parts, each against the rest is one test."""
        are_two = len(self.breakdown.names) <= 2 and not self.breakdown.parts.overlap
        tests = self.breakdown.counted.value.shape[1] * (1 if are_two else max(1, int(self._is_tested.sum())))
        return FALSE_ALARMS / tests / self.variables

    @property
    def _is_tested(self) -> np.ndarray:
        return ~self.is_low & (self.breakdown.rest_effective.round() >= LOW_BASE)

    @property
    def _gain_from_overlap(self) -> np.ndarray:
        """(parts, parts): by how much the texts that two parts share make the gap between them vary less."""
        parts, count = self.breakdown.parts, len(self.breakdown.names)
        if not parts.overlap:
            return np.ones((count, count))
        members = np.array([parts.any_of([part]) for part in range(count)], dtype=float)
        both = members @ members.T
        either = both.diagonal()[:, None] + both.diagonal()
        # Parts that differ by a few texts tell too little to be tested.
        return np.where(either - 2 * both >= LOW_BASE, either / np.maximum(either - 2 * both, 1), 1)
