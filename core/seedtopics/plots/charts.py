"""What a report's charts show. Plotly draws them on pages and in HTML, and PowerPoint on slides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE
from seedtopics.analysis.intervals import Interval
from seedtopics.plots.style import AGAINST_COLOUR, FOR_COLOUR, MIXED_COLOUR

SIDE_NAMES = {NEGATIVE: "Complaint", NEUTRAL: "Neither, or both", POSITIVE: "Praise"}
SIDE_COLOURS = {NEGATIVE: AGAINST_COLOUR, NEUTRAL: MIXED_COLOUR, POSITIVE: FOR_COLOUR}

Place = Literal["right", "left", "top", "bottom", "top right", "bottom right"]
# As parts of a plot's width and height.
_LETTER_WIDTH, _LINE_HEIGHT, _GAP = 0.0105, 0.06, 0.012


class Bar(NamedTuple):
    """`aside` follows its value. `opens` is the address of the filter that lists its texts."""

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
    title: str
    bars: Sequence[Bar]
    in_points: bool = False

    @property
    def opens(self) -> list[Mapping[str, Sequence[str]]]:
        return [bar.opens for bar in self.bars]


@dataclass(frozen=True)
class Stacks:
    """`shares` are by sentiment, and `opens` by label."""

    title: str
    labels: Sequence[str]
    shares: Mapping[int, np.ndarray]
    opens: Sequence[Mapping[str, Sequence[str]]]


class Line(NamedTuple):
    """`fitted` has the corners of its trend, as (corners, 2), with periods counted from 0."""

    label: str
    side: int
    shares: Interval
    fitted: np.ndarray


@dataclass(frozen=True)
class Lines:
    title: str
    periods: Sequence[str]
    lines: Sequence[Line]
    opens = ()


class Dot(NamedTuple):
    label: str
    share: float
    effect: float
    side: int
    opens: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Dots:
    """The most important come first."""

    title: str
    dots: Sequence[Dot]

    @property
    def opens(self) -> list[Mapping[str, Sequence[str]]]:
        return [dot.opens for dot in self.dots]

    @property
    def ranges(self) -> tuple[list[float], list[float]]:
        shares, effects = np.transpose([(0, 0), *((dot.share, dot.effect) for dot in self.dots)])
        margin = 0.1 * (np.ptp(effects) or 1)
        return [0, 1.15 * (shares.max() or 1)], [effects.min() - margin, effects.max() + margin]

    @property
    def label_places(self) -> list[Place | None]:
        """Where each label is clear of the dots and of earlier labels, or None if it is nowhere."""
        (_, right), (bottom, top) = self.ranges
        centres = np.array([(dot.share / right, (dot.effect - bottom) / (top - bottom)) for dot in self.dots])
        taken, places = [(centre, np.array([_GAP / 2, _GAP])) for centre in centres], list[Place | None]()
        for dot, centre in zip(self.dots, centres, strict=True):
            half = np.array([_LETTER_WIDTH * len(dot.label), _LINE_HEIGHT]) / 2
            across, up = np.diag(half + np.array([_GAP, 1.2 * _GAP]))
            tried: dict[Place, np.ndarray] = {"right": across, "left": -across, "top": up, "bottom": -up}
            tried |= {"top right": across + up, "bottom right": across - up}
            free = (
                place
                for place, shift in tried.items()
                if (abs(centre + shift - 0.5) + half <= 0.5).all()
                and not any((abs(centre + shift - other) < half + size).all() for other, size in taken)
            )
            places.append(place := next(free, None))
            taken += [(centre + tried[place], half)] if place else []
        return places


Chart = Bars | Stacks | Lines | Dots
