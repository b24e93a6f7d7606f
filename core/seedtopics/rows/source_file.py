"""One file of rows, and how its columns are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.tables.columns import ColumnRoles, joined_texts
from seedtopics.tables.dates import day_comes_first, read_dates
from seedtopics.tables.numbers import read_stars
from seedtopics.tables.reader import Table
from seedtopics.text.non_answers import without_non_answers


def texts_of(frame: pd.DataFrame, columns: Sequence[str], non_answers: Sequence[str] = ()) -> list[str]:
    """Return each row's text, with a blank for a non-answer."""
    return joined_texts([without_non_answers(frame[column].tolist(), non_answers) for column in columns])


@dataclass(frozen=True)
class SourceFile:
    """A table and what its columns mean. The text columns in `roles`, and `non_answers`, are those it was tagged with.

    `label_topics` has the topic id that the analyst chose for a label. `added_at` is when it joined its project.
    """

    name: str
    table: Table
    roles: ColumnRoles
    non_answers: Sequence[str] = ()
    label_topics: Mapping[str, str | None] = field(default_factory=dict)
    blank_label_is_no_topic: bool = False
    synthetic: bool = False
    added_at: datetime = datetime.min

    def cells(self, column: str | None) -> pd.Series:
        """Return a column's cells, or blanks for no column."""
        return self.table.frame[column] if column else pd.Series("", self.table.frame.index, dtype="str")

    def numbers(self, column: str | None) -> np.ndarray:
        return read_stars(cells := self.cells(column), self.table.codes(cells.name))

    @cached_property
    def texts(self) -> list[str]:
        return texts_of(self.table.frame, self.roles.text_columns, self.non_answers)

    @cached_property
    def day_first(self) -> bool | None:
        """Whether a date's day comes first, as the dates show or else the analyst says; None while that is open."""
        evident = day_comes_first(self.cells(self.roles.date))
        return self.roles.day_first if evident is None else evident

    @property
    def dates(self) -> np.ndarray:
        """Each row's date. None is read while it is open whether the day comes first."""
        cells = self.cells(self.roles.date)
        if self.day_first is None:
            return np.full(len(cells), "NaT", "datetime64[D]")
        return read_dates(cells, self.day_first)
