"""Putting the counts of a part of the texts on the basis of the overall corrected shares."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from seedtopics.analysis.findings.shares import Audit
from seedtopics.analysis.intervals import Interval, Z, rates_by_side
from seedtopics.checks.answers import UNCHECKED

# With fewer audited texts on either side, or a count that follows the truth less, only the shares' ratio is known.
_FEWEST_AUDITED, _LEAST_RESPONSE = 10, 0.3
# At a margin of 1, a change would have no upper end.
_WIDEST_MARGIN = 0.6


@dataclass(frozen=True)
class CarryOver:
    """How counted shares turn into corrected ones, by stub, if the tagger errs alike in every part.

    A count moves by only part of a true change: the recall less the rate of false tags. `gain` undoes that, and
    `gain_margin` is its relative margin. Where a stub is not corrected, nothing changes.
    """

    counted: np.ndarray
    corrected: Interval
    gain: np.ndarray
    gain_margin: np.ndarray

    @classmethod
    def of(
        cls,
        counted: np.ndarray,
        corrected: Interval,
        tags: np.ndarray,
        audit: Audit,
        weights: np.ndarray,
        answered: np.ndarray | float = 0,
    ) -> Self:
        """Measure it on the audit. `tags` are the audited rows' own, and `weights` the survey's for all rows.

        The `answered` share of the texts is counted by its answers, and so follows a change in full.
        """
        counts = (audit.draws * audit.emphasis * weights[audit.rows])[:, None]
        sides = np.array(
            [counts * (audit.answers == 1), counts * ((audit.answers != 1) & (audit.answers != UNCHECKED))]
        )
        (recall, false_tags), sizes, variance = rates_by_side(tags, sides)
        response = answered + (1 - answered) * (recall - false_tags)
        with np.errstate(invalid="ignore", divide="ignore"):
            margin = Z * (1 - answered) * np.sqrt(variance) / response
            is_measured = (sizes.min(axis=0) >= _FEWEST_AUDITED) & (response >= _LEAST_RESPONSE)
            ratio = np.nan_to_num(corrected.value / counted, nan=1, posinf=1)
            gain, margin = np.where(is_measured, 1 / response, ratio), np.where(is_measured, margin, 1)
        is_corrected = ~np.isnan(corrected.value)
        anchor = Interval(*np.where(is_corrected, corrected, counted))
        return cls(counted, anchor, np.where(is_corrected, gain, 1), np.where(is_corrected, margin, 0))

    def shares(self, counted: Interval) -> Interval:
        """Return parts' shares, from their counted ones."""
        value, low, high = self.change(Interval(*(end - self.counted for end in counted)), is_bounded=False)
        below = np.hypot(value - low, self.corrected.value - self.corrected.low)
        above = np.hypot(high - value, self.corrected.high - self.corrected.value)
        value = value + self.corrected.value
        return Interval(value.clip(0, 1), (value - below).clip(0, 1), np.maximum(value + above, above / 2).clip(0, 1))

    def change(self, counted: Interval, is_bounded: bool = True) -> Interval:
        """Return a change in share, from the change in the count. It takes in 0 exactly if that does."""
        stubs = slice(counted.value.shape[-1])
        value, low, high = (end * self.gain[stubs] for end in counted)
        sign, margin = np.sign(value), self.gain_margin[stubs].clip(max=_WIDEST_MARGIN)
        near, far = np.where(sign < 0, [-high, -low], [low, high])
        # Fieller's ends, each with the count's own distance on that side.
        near, far = (
            (abs(value) + way * np.sqrt((value * margin) ** 2 + (1 - margin**2) * (end - abs(value)) ** 2))
            / (1 - margin**2)
            for way, end in ((-1, near), (1, far))
        )
        found = np.array([value, *np.where(sign < 0, [-far, -near], [near, far])])
        return Interval(*(found.clip(-1, 1) if is_bounded else found))
