"""A report's figures as one tidy table, for other programs."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.intervals import Interval


class Figure(NamedTuple):
    figure: str
    topic: str
    by: str
    value: str
    base: int
    estimate: float
    low: float
    high: float
    headline: int


def figures_of(
    figure: str,
    topics: Sequence[str],
    base: int,
    interval: Interval,
    by: str = "",
    value: str = "",
    headlines: Collection[int] = (),
) -> Iterator[Figure]:
    """Yield a row for each topic that has an estimate. `headlines` are the places of those that are findings."""
    for place, (topic, (estimate, low, high)) in enumerate(zip(topics, np.transpose(interval).tolist(), strict=True)):
        if not math.isnan(estimate):
            yield Figure(figure, topic, by, value, int(base), estimate, low, high, int(place in headlines))
