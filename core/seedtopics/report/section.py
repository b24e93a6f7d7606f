"""What a report is made of. The page, the HTML file, the slides and the workbook all show the same sections."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from seedtopics.analysis.intervals import Interval
from seedtopics.discovery.draft import Reason
from seedtopics.listing import listed
from seedtopics.plots.charts import Chart
from seedtopics.plots.style import percent, points_range, signed
from seedtopics.report.tidy import Figure

_REASONS_IN_BRIEF = 3


class Cell(NamedTuple):
    """`small` follows the text, and `strong` stands below it. `style` is a class of report.css.

    A cell with a `mark` names the topic that has the id `topic`.
    """

    text: str
    small: str = ""
    strong: str = ""
    style: str = ""
    mark: str = ""
    topic: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.text, MARK_SIGNS.get(self.mark), self.small, self.strong]))

    @property
    def label(self) -> str:
        """Its text for a chart. Most topics are unmeasured, so that mark is left off."""
        return str(self._replace(mark="") if self.mark == "unmeasured" else self)


MARK_SIGNS = {"good": "✓", "poor": "✗", "unmeasured": "○"}
# For a headline that ranks topics, if a poor one would have led it.
POOR_ASIDE = ", poorly tagged ones aside"
MARK_WORDS = {"good": "measured and good", "poor": "measured and poor", "unmeasured": "unmeasured"}


class ReportTable(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class Problem(NamedTuple):
    """A problem's card. `size` is a share, which `of_texts` follows, and each of its `facts` has a title."""

    name: Cell
    size: str
    of_texts: str
    facts: Sequence[tuple[str, str]]
    quote: Cell | None
    action: str
    reasons: Sequence[Reason] = ()

    def facts_in_brief(self) -> list[tuple[str, str]]:
        """Return its facts, with the commonest reasons as one more."""
        named = [f"{each.topic.name} (about {each.texts:,} texts)" for each in self.reasons[:_REASONS_IN_BRIEF]]
        return [*self.facts, *([("Reasons, unmeasured", f"{listed(named)}.")] if named else [])]


class Share(float):
    """A fraction that a sheet shows as a percentage, in a column that has other things too."""


Sheets = Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Section:
    """All strings are plain text. `claim` heads a section's slide, and its first headline may be in the summary.

    `charts_in_brief` stand for its charts on the slide, and one that `is_chosen` gets a slide though it is no main one.
    `details` are folded away on screen, and left out of print and slides. `sheets` are by the workbook's tab, and
    `figures` are the tidy table's rows. Those two are worked out only when they are asked for.
    """

    key: str
    title: str
    claim: str = ""
    headlines: Sequence[str] = ()
    lead: Sequence[str] = ()
    comment: str = ""
    warnings: Sequence[str] = ()
    problems: Sequence[Problem] = ()
    charts: Sequence[Chart] = ()
    charts_in_brief: Sequence[Chart] = ()
    is_chosen: bool = False
    tables: Sequence[ReportTable] = ()
    quotes: Sequence[tuple[Cell, Sequence[Cell]]] = ()
    notes: Sequence[str] = ()
    details: Sequence[ReportTable] = ()
    sheets: Callable[[], Sheets] = dict
    figures: Callable[[], Iterable[Figure]] = list


def share_cell(interval: Interval, *index: int) -> Cell:
    value, low, high = map(float, interval.at(*index))
    return Cell(percent(value), "" if math.isnan(value) else f"({points_range(low, high)})")


def points_cell(interval: Interval, *index: int) -> Cell:
    value, low, high = map(float, interval.at(*index))
    return Cell(signed(value), "" if math.isnan(value) else f"({signed(low)} to {signed(high)})")


def interval_columns(name: str, interval: Interval) -> dict[str, object]:
    """For a sheet. An interval with no value has no ends."""
    value, low, high = (part.ravel() for part in interval)
    return {name: value, f"{name}, low": low + 0 * value, f"{name}, high": high + 0 * value}
