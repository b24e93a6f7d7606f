"""What a run's other columns say about each of its rows: file, date, rating and group."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow
from pyarrow.compute import match_substring_regex

from seedtopics.analysis.findings.breakdowns import group_names
from seedtopics.tables.columns import find_column
from seedtopics.tables.dates import day_comes_first, read_dates
from seedtopics.tables.numbers import read_stars
from seedtopics.workspace.store.schema import DataFile
from seedtopics.workspace.views.results import RunResult

_SAMPLE_ROWS = 5000
_LONGEST_GROUP_NAME = 80


@dataclass(frozen=True)
class RowMetadata:
    """A row whose file lacks a column, or whose cell can't be read, has NaT, NaN or a blank."""

    result: RunResult
    project_files: list[DataFile]

    @cached_property
    def files(self) -> list[DataFile]:
        """The run's, in the order of its rows."""
        by_id = {file.id: file for file in self.project_files}
        return [by_id[id] for id in self.result.tables]

    @cached_property
    def file_numbers(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.files)), [file.rows for file in self.files])

    @cached_property
    def matching(self) -> Callable[[str], np.ndarray]:
        """Which texts match a regular expression, in any case. Through pandas, this is ten times as slow."""
        texts = pyarrow.array(self.result.texts, pyarrow.large_string())
        return lru_cache(maxsize=16)(
            lambda pattern: np.asarray(match_substring_regex(texts, pattern, ignore_case=True))
        )

    @cached_property
    def dates(self) -> np.ndarray:
        """A file's dates are not read while it is open whether their day or month comes first."""
        return np.concatenate(
            [
                np.full(len(cells), "NaT", "datetime64[D]") if first is None else read_dates(cells, first)
                for cells, first in zip(self._cells(lambda file: file.roles.date), self._days_first, strict=True)
            ]
        )

    @cached_property
    def stars(self) -> np.ndarray:
        return read_stars(self._joined(lambda file: file.roles.rating))

    @cached_property
    def groups(self) -> pd.Series:
        return group_names(self._joined(lambda file: file.roles.group))

    @cached_property
    def group_values(self) -> list[str]:
        return [name for name in self.groups.value_counts().index if name]

    def column(self, name: str) -> pd.Series:
        """The column of this name in each file. Files' group columns count as one, whatever they are called."""
        if name in (file.roles.group for file in self.files):
            return self._joined(lambda file: file.roles.group or self._find(file, name))
        return self._joined(lambda file: self._find(file, name))

    @cached_property
    def comparable_columns(self) -> list[str]:
        """The group column, then others whose cells are short and repeat."""
        names = [file.roles.group for file in self.files if file.roles.group][:1]
        for file in self.files:
            roles = file.roles
            for name, cells in self.result.tables[file.id].frame.head(_SAMPLE_ROWS).items():
                repeats = 1 < cells.nunique() <= len(cells) / 3 and cells.str.len().max() <= _LONGEST_GROUP_NAME
                if repeats and name not in (roles.text, roles.date, roles.group, roles.labels, *names):
                    names.append(name)
        return names

    @cached_property
    def notes(self) -> list[str]:
        """About dates and ratings that are left out."""
        notes, read = [], np.array([first is not None for first in self._days_first])
        for file in np.array(self.files)[~read]:
            notes.append(f"The dates of “{file.name}” are left out until the Data page knows if the day comes first.")
        for role, missing in (
            ("date", np.isnat(self.dates) & read[self.file_numbers]),
            ("rating", np.isnan(self.stars)),
        ):
            cells = self._joined(lambda file, role=role: getattr(file.roles, role))[missing]  # type: ignore[misc]
            if len(unread := cells[cells.str.strip() != ""]):
                notes.append(f"Cells left out as no {role}, such as “{unread.iloc[0][:40]}”: {len(unread):,}.")
        return notes

    @cached_property
    def _days_first(self) -> list[bool | None]:
        found = map(day_comes_first, self._cells(lambda file: file.roles.date))
        return [
            file.roles.day_first if evident is None else evident
            for file, evident in zip(self.files, found, strict=True)
        ]

    def _find(self, file: DataFile, name: str) -> str | None:
        return find_column(self.result.tables[file.id].frame, [name])

    def _cells(self, column_of: Callable[[DataFile], str | None]) -> Iterator[pd.Series]:
        for file in self.files:
            frame, column = self.result.tables[file.id].frame, column_of(file)
            yield frame[column] if column else pd.Series("", frame.index, dtype="str")

    def _joined(self, column_of: Callable[[DataFile], str | None]) -> pd.Series:
        return pd.concat(self._cells(column_of), ignore_index=True)
