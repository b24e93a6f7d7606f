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


@dataclass(frozen=True)
class Trust:
    """By topic, with NaN where too few texts measure it. `spot_checked` is a precision too."""

    precision: Interval
    recall: Interval
    spot_checked: Interval

    @classmethod
    def of(cls, estimates: Estimates, spot_checks: Sequence[SpotCheck]) -> Self:
        has_tags = estimates.measurable | (estimates.right + estimates.wrong >= FEWEST_POSITIVES)
        return cls(
            Interval(*np.where(has_tags, estimates.by_topic("Precision"), np.nan)),
            Interval(*np.where(estimates.measurable, estimates.by_topic("Recall"), np.nan)),
            Interval(*np.array([check.precision or [np.nan] * 3 for check in spot_checks]).T),
        )

    @property
    def marks(self) -> list[Mark]:
        """Of two measurements of precision, the narrower counts."""
        by_spot_check = self.spot_checked.width < np.nan_to_num(self.precision.width, nan=np.inf)
        precision = np.where(by_spot_check, self.spot_checked.value, self.precision.value)
        poor = (precision < LEAST_PRECISION) | (self.recall.value < LEAST_RECALL)
        unknown = np.isnan(precision)
        return ["poor" if bad else "unmeasured" if none else "good" for bad, none in zip(poor, unknown, strict=True)]
