"""One file of rows, and how its columns are read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property

import numpy as np
import pandas as pd

from seedtopics.tables.dictionary.column import Column, Use
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.text.corpus import is_blank
from seedtopics.text.non_answers import texts_of


@dataclass(frozen=True)
class SourceFile:
    """A table and what its columns mean. The text columns in `roles`, and `non_answers`, are those it was tagged with.

    `label_topics` has the topic id that the analyst chose for a label. `added_at` is when it joined its project.
    `non_answer_rows` are further non-answers, and `left_out_rows` are in no figure, such as those a later file updates.
    """

    name: str
    table: Table
    roles: ColumnRoles
    non_answers: Sequence[str] = ()
    label_topics: Mapping[str, str | None] = field(default_factory=dict)
    blank_label_is_no_topic: bool = False
    synthetic: bool = False
    added_at: datetime = datetime.min
    non_answer_rows: Sequence[int] = ()
    left_out_rows: Sequence[int] = ()

    def __len__(self) -> int:
        return len(self.table.frame)

    def cells(self, column: str | None) -> pd.Series:
        """Return a column's cells, or blanks for no column."""
        return self.table.frame[column] if column else pd.Series("", self.table.frame.index, dtype="str")

    @cached_property
    def column(self) -> Callable[[str | None, Use], Column]:
        """A function that gives a column for a use, or a blank one for no name. Each is described once."""

        def column(name: str | None, use: Use) -> Column:
            return self.roles.column(self.table, name, use) if name else Column("", self.cells(None), use=use)

        return cache(column)

    def playing(self, role: Use) -> Column:
        return self.column(getattr(self.roles, role), role)

    @cached_property
    def is_left_out(self) -> np.ndarray:
        """Whether each row is in no figure. Of the rows with one id, the last stands."""
        left_out = ~self.playing("id").is_last_of_its_id if self.roles.id else np.zeros(len(self), dtype=bool)
        left_out[list(self.left_out_rows)] = True
        return left_out

    @cached_property
    def texts(self) -> list[str]:
        """Each row's text, with a blank for a non-answer and for a row that is left out."""
        texts = texts_of(self.table.frame, self.roles.text_columns, self.non_answers)
        for row in (*self.non_answer_rows, *np.flatnonzero(self.is_left_out)):
            texts[row] = ""
        return texts

    @cached_property
    def is_blank(self) -> np.ndarray:
        return np.fromiter(map(is_blank, self.texts), dtype=bool, count=len(self))

    @cached_property
    def is_non_answer(self) -> np.ndarray:
        """Whether each row is blank only because it gave a non-answer."""
        found, rows = np.zeros(len(self), dtype=bool), self.is_blank & ~self.is_left_out
        written = texts_of(self.table.frame.loc[rows, self.roles.text_columns], self.roles.text_columns)
        found[rows] = [not is_blank(text) for text in written]
        return found

    @property
    def non_answer_marks(self) -> pd.arrays.IntegerArray:
        """For a tagged table: 1 for a non-answer, 0 for an answer, and missing for neither."""
        return pd.arrays.IntegerArray(self.is_non_answer.astype(np.int8), self.is_blank & ~self.is_non_answer)
