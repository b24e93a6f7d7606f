"""A column with its description, through which every page and command reads its cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from seedtopics.tables.cells import count_words, is_value, tidy_id
from seedtopics.tables.dictionary.answers import describe_answers, options_in
from seedtopics.tables.dictionary.dates import describe_dates, read_dates
from seedtopics.tables.dictionary.description import Correction, Description, Kind
from seedtopics.tables.dictionary.scale_words import is_no_rating, numeral, plain, strength
from seedtopics.tables.dictionary.scales import describe_scale, label_of
from seedtopics.tables.dictionary.weights import describe_weights
from seedtopics.tables.kinds import ColumnInfo

# What the analyst uses a column as, which settles its kind.
Use = Literal["date", "rating", "weight", "id", "group"]

_ID_NAME = (
    r"^(?:(?:respondent|response|resp|case|record|review|entry|submission|interview|participant|survey|recommendation)"
    r" ?(?:id|no|nr|num|number)|id|uu?id|guid|respondent|record|serial|lfdn|key|#)$"
)
_WEIGHT_NAME = r"\b(?:weights?|wg?t|wght|gewicht|poids|peso|ponderac?t?ion)\b"
DATE_NAME = r"date|time(?! ?(?:spent|taken))|created|posted|submitted|published|datum|fecha|^(?:data|day|when|at)$"
_JUDGED_CELLS, _MOST_POINTS, _LONGEST_ANSWER = 60, 30, 80


@dataclass(frozen=True)
class Column:
    """One column's cells, what its file says of it, and what the analyst does."""

    name: str
    cells: pd.Series
    info: ColumnInfo = field(default_factory=ColumnInfo)
    correction: Correction = field(default_factory=Correction)
    use: Use | None = None
    known: Description | None = None

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often it has each cell that is not blank, the commonest first."""
        counts = self._counts
        return dict(zip(counts.index.tolist(), counts.tolist(), strict=True))

    @cached_property
    def kind(self) -> Kind:
        """What it holds, as far as its name and commonest cells tell. That is far quicker than all of `description`."""
        name, sizes = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name.rpartition(".")[2])), self._counts
        cells: list[str] = [cell for cell in sizes.index[:_JUDGED_CELLS] if not self.info.is_missing(cell)]
        given = [cell for cell in cells if is_value(cell) or not is_no_rating(cell)]
        if not given:
            return "text"
        if re.search(_ID_NAME, name) and len(sizes) == sizes.sum() and all(" " not in cell.strip() for cell in cells):
            return "id"
        if self.info.kind == "date" or _are_dates(given, bool(re.search(DATE_NAME, name))):
            return "date"
        if self.info.codes or not all(map(_may_be_rating, given)):
            is_scale = len(sizes) <= _MOST_POINTS and _mostly(given, lambda cell: strength(cell) is not None)
            is_scale |= len(sizes) <= _MOST_POINTS and all(map(_may_be_rating, given))
            repeats = len(sizes) <= max(2, sizes.sum() / 3) and max(map(len, cells)) <= _LONGEST_ANSWER
            return "scale" if is_scale else "one answer" if repeats or self.info.codes else "text"
        if re.search(_WEIGHT_NAME, name):
            return "weight"
        return "scale" if len(sizes) <= _MOST_POINTS else "number"

    @cached_property
    def description(self) -> Description:
        if self.known:
            return self.known
        kind = {"rating": "scale", "group": "one answer"}.get(self.use or "", self.use) or self.kind
        if kind in ("scale", "number"):
            return describe_scale(self.counts, self.name, self.info, self.correction)
        if kind == "id":
            repeats = len(self.cells) - int(self.is_last_of_its_id.sum())
            return Description("id", missing={"earlier rows of a repeated id": repeats}, values=len(self._counts))
        if kind not in ("date", "weight"):
            found = describe_answers(self.counts, self.info, self.correction)
            return found if kind != "text" or found.separator else Description("text")
        declared = {cell: count for cell, count in self.counts.items() if self.info.is_missing(cell)}
        given = {cell: count for cell, count in self.counts.items() if cell not in declared}
        found = describe_dates(given, self.correction) if kind == "date" else describe_weights(given)
        return replace(found, missing={**declared, **found.missing})

    def described_as(self, description: Description) -> "Column":
        """Return it with a description that rests on more than its own cells."""
        return replace(self, known=description)

    def used_as(self, use: Use) -> "Column":
        return self if use == self.use else replace(self, use=use)

    @cached_property
    def numbers(self) -> np.ndarray:
        """The number that each cell stands for, or NaN."""
        places, distinct = pd.factorize(self.cells)
        codes = self.description.codes
        return np.array([codes.get(cell, np.nan) for cell in distinct.tolist()], dtype=float)[places]

    @cached_property
    def dates(self) -> np.ndarray:
        """Each cell's day, or NaT."""
        cells = self.cells.mask(self.cells.isin(list(self.description.missing)), "")
        return read_dates(cells, self.description.day_first is not False)

    @cached_property
    def answers(self) -> pd.Series:
        """Each answer, under its row's number. A row with none has a blank."""
        found = self.description
        cells = self.cells.mask(self.cells.isin(list(found.missing)), "").reset_index(drop=True)
        if not found.separator:
            return cells
        return cells.map({cell: options_in(cell, found.separator) for cell in cells.unique()}).explode().astype("str")

    @cached_property
    def ids(self) -> pd.Series:
        return self.cells.map(tidy_id)

    @property
    def is_last_of_its_id(self) -> np.ndarray:
        return np.asarray(~self.ids.duplicated(keep="last") | (self.ids == ""))

    @cached_property
    def _counts(self) -> pd.Series:
        counts = self.cells.value_counts()
        return counts[counts.index.str.strip() != ""]


def _mostly(cells: list[str], holds: Callable[[str], bool]) -> bool:
    return 2 * sum(map(holds, cells)) > len(cells)


def _are_dates(cells: list[str], is_called_so: bool) -> bool:
    """A bare number is a date only in a column that is called so."""
    year = r"(?<![\d.,])(?:19|20)\d\d(?![\d,])|^\d\d?[-/.]\d\d?[-/.]\d\d\b"
    likely = [cell for cell in cells[:8] if count_words(cell) < 14 and (is_called_so or re.search(year, cell))]
    likely = [cell for cell in likely if is_called_so or not re.fullmatch(r"[\d\s]*[.,]?\d*", cell)]
    return 2 * len(likely) > len(cells[:8]) and 2 * np.isnat(read_dates(pd.Series(likely), True)).sum() < len(likely)


def _may_be_rating(cell: str) -> bool:
    """Return whether a cell is a number, stars, or a scale's words."""
    label = label_of(cell)
    if not label:
        return any(sign.isdigit() or sign in "★⭐*" for sign in cell)
    is_stars = re.fullmatch(r"(?:out of \d+ )?stars?|out of|of", plain(label)) or numeral(cell) is not None
    return bool(is_stars) or (count_words(label) <= 5 and strength(label) is not None)
