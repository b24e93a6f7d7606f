"""How far each topic's tags can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.spot_check import SpotCheck
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES
from seedtopics.analysis.intervals import Interval

Mark = Literal["good", "poor", "unmeasured"]
LEAST_PRECISION, LEAST_RECALL = 0.6, 0.5
# How far the 80% interval reaches within the 95% one.
_TENTH = 0.654
# Five right tags out of five leave a wider interval, and six do not.
_WIDEST_GOOD = 0.4


@dataclass(frozen=True)
class Trust:
    """By topic, with NaN where too few texts measure it. `spot_checked` is a precision too."""

    precision: Interval
    recall: Interval
    spot_checked: Interval

    @classmethod
    def of(cls, estimates: Estimates, spot_checks: Sequence[SpotCheck] = ()) -> Self:
        spot_checked = [check.precision for check in spot_checks] or [None] * len(estimates.measurable)
        has_tags = estimates.measurable | (estimates.right + estimates.wrong >= FEWEST_POSITIVES)
        return cls(
            Interval(*np.where(has_tags, estimates.by_topic("Precision"), np.nan)),
            Interval(*np.where(estimates.measurable, estimates.by_topic("Recall"), np.nan)),
            Interval(*np.array([each or [np.nan] * 3 for each in spot_checked]).T),
        )

    @property
    def marks(self) -> list[Mark]:
        """Each topic's mark: unmeasured until the evidence is on one side. Of two precisions, the narrower counts."""
        by_spot_check = self.spot_checked.width < np.nan_to_num(self.precision.width, nan=np.inf)
        precision = Interval(*np.where(by_spot_check, self.spot_checked, self.precision))
        (least, most), most_recall = _likely_ends(precision), _likely_ends(self.recall)[1]
        poor = (most < LEAST_PRECISION) | (most_recall < LEAST_RECALL)
        good = (least >= LEAST_PRECISION) & (precision.width < _WIDEST_GOOD) & ~(self.recall.value < LEAST_RECALL)
        return ["poor" if bad else "good" if fine else "unmeasured" for bad, fine in zip(poor, good, strict=True)]


def _likely_ends(share: Interval) -> tuple[np.ndarray, np.ndarray]:
    """Return the ends that a share lies beyond about one time in ten each."""
    return share.value + _TENTH * (share.low - share.value), share.value + _TENTH * (share.high - share.value)
