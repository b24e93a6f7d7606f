"""What a report is made of. The page, the HTML file and the workbook each show the same sections."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go

from seedtopics.analysis.intervals import Interval
from seedtopics.plots.style import percent, points_range


class Cell(NamedTuple):
    """`small` follows the text, and `strong` stands below it. A cell with a `colour` names a topic."""

    text: str
    small: str = ""
    strong: str = ""
    colour: str = ""


class ReportTable(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Section:
    """All strings are plain text. `details` are folded away on screen, and `sheets` are by the workbook's tab."""

    title: str
    lead: Sequence[str] = ()
    warnings: Sequence[str] = ()
    points: Sequence[tuple[Cell, Sequence[Cell]]] = ()
    figure: go.Figure | None = None
    tables: Sequence[ReportTable] = ()
    details: Sequence[ReportTable] = ()
    notes: Sequence[str] = ()
    sheets: dict[str, pd.DataFrame] = field(default_factory=dict)


def share_cell(interval: Interval, *index: int) -> Cell:
    value, low, high = map(float, interval.at(*index))
    return Cell(percent(value), "" if math.isnan(value) else points_range(low, high))


def interval_columns(name: str, interval: Interval) -> dict[str, object]:
    """For a sheet. An interval with no value has no ends."""
    value, low, high = (part.ravel() for part in interval)
    return {name: value, f"{name}, low": low + 0 * value, f"{name}, high": high + 0 * value}


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
