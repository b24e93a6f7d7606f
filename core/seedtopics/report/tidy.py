"""A report's figures as one tidy table, for other programs."""

import math
from collections.abc import Iterator, Sequence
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


def figures_of(
    figure: str, topics: Sequence[str], base: int, interval: Interval, by: str = "", value: str = ""
) -> Iterator[Figure]:
    """Yield a row for each topic that has an estimate."""
    for topic, numbers in zip(topics, np.transpose(interval).tolist(), strict=True):
        if not math.isnan(numbers[0]):
            yield Figure(figure, topic, by, value, int(base), *numbers)
