"""What a report's charts show. Plotly draws them on pages and in HTML, and PowerPoint on slides."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE
from seedtopics.analysis.intervals import Interval
from seedtopics.plots.style import AGAINST_COLOUR, FOR_COLOUR, MIXED_COLOUR, percent, points_range

SIDE_NAMES = {NEGATIVE: "Complaint", NEUTRAL: "Mixed, or unclear", POSITIVE: "Praise"}
SIDE_COLOURS = {NEGATIVE: AGAINST_COLOUR, NEUTRAL: MIXED_COLOUR, POSITIVE: FOR_COLOUR}
# The two bars of a gap.
GAP_COLOURS = {"There": "#1f6f5c", "Elsewhere": "#bfc5c2"}


class Bar(NamedTuple):
    """`aside` is its interval in words. `opens` is the address of the filter that lists its texts."""

    label: str
    interval: Interval
    side: int
    aside: str
    opens: Mapping[str, Sequence[str]]
    is_heading: bool = False

    @property
    def value(self) -> float:
        return float(self.interval.value)


@dataclass(frozen=True)
class Bars:
    """Its scale goes at least to `reach`, so that two charts side by side can share one."""

    title: str
    bars: Sequence[Bar]
    in_points: bool = False
    reach: float = 0

    @property
    def opens(self) -> list[Mapping[str, Sequence[str]]]:
        return [bar.opens for bar in self.bars]

    def in_words(self) -> list[str]:
        shown = (f"{bar.value:+.2f}" if self.in_points else percent(bar.value) for bar in self.bars)
        return [f"{bar.label} {value} {bar.aside}" for bar, value in zip(self.bars, shown, strict=True)]


@dataclass(frozen=True)
class Stacks:
    """`shares` are by sentiment, and `opens` by label."""

    title: str
    labels: Sequence[str]
    shares: Mapping[int, np.ndarray]
    opens: Sequence[Mapping[str, Sequence[str]]]

    def in_words(self) -> list[str]:
        return []


class Line(NamedTuple):
    """A figure by period, which is a share unless it is `in_points`. The `labelled` periods show their values."""

    label: str
    side: int
    values: Interval
    labelled: Sequence[int]
    in_points: bool = False

    def shown(self, value: float) -> str:
        return f"{value:.2f}" if self.in_points else percent(value)

    @property
    def labels(self) -> dict[int, bool]:
        """For each labelled period that has a value, whether its label goes above. Near ones take different sides."""
        values = self.values.value
        points = sorted({period for period in self.labelled if not math.isnan(values[period])})
        near = {p: [q for q in points if 0 < abs(p - q) <= max(1, len(values) // 5)] for p in points}
        # A lone label keeps off the line that comes down to it, and none goes below where the axis is in the way.
        rivals = {p: near[p] or [q for q in (p - 1,) if q >= 0 and values[q] > values[p]] for p in points}
        floor = 0.12 * self.range[1]
        return {p: values[p] < floor or all((values[p], p) > (values[q], q) for q in rivals[p]) for p in points}

    @property
    def range(self) -> tuple[float, float]:
        """The ends of its axis, with room for the labels."""
        low, high = float(np.nanmin(self.values.value)), float(np.nanmax(self.values.value))
        if not self.in_points:
            return 0, min(1.15, 1.3 * max(high, 0.04))
        return math.floor(2 * low - 0.5) / 2, math.ceil(2 * high + 0.5) / 2


@dataclass(frozen=True)
class Lines:
    title: str
    periods: Sequence[str]
    lines: Sequence[Line]
    opens = ()

    def apart(self) -> list["Lines"]:
        return [Lines(line.label, self.periods, [line]) for line in self.lines]

    def in_words(self) -> list[str]:
        return [
            f"{line.label} in {self.periods[period]} {line.shown(value)} ({line.shown(low)} to {line.shown(high)})"
            for line in self.lines
            for period in line.labels
            for value, low, high in [map(float, line.values.at(period))]
        ]


class Gap(NamedTuple):
    """A part's share of a topic, and the other texts'."""

    label: str
    share: Interval
    rest: Interval
    opens: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Gaps:
    title: str
    gaps: Sequence[Gap]

    @property
    def opens(self) -> list[Mapping[str, Sequence[str]]]:
        return [gap.opens for gap in self.gaps]

    def in_words(self) -> list[str]:
        return [f"{gap.label} {_with_ends(gap.share)}, against {_with_ends(gap.rest)}" for gap in self.gaps]


def _with_ends(share: Interval) -> str:
    return f"{percent(float(share.value))} ({points_range(float(share.low), float(share.high))})"


Chart = Bars | Stacks | Lines | Gaps
