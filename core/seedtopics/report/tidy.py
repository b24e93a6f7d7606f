"""A report's figures as one tidy table, for other programs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from seedtopics.analysis.intervals import Interval
from seedtopics.tables.reader import Table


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
    """Those that have an estimate."""
    for topic, numbers in zip(topics, np.transpose(interval).tolist(), strict=True):
        if not math.isnan(numbers[0]):
            yield Figure(figure, topic, by, value, int(base), *numbers)


def tidy_table(figures: Iterable[Figure]) -> Table:
    return Table(pd.DataFrame(figures, columns=Figure._fields).round(6), list(Figure._fields))
