"""What a run's other columns say about each of its rows: file, date, rating, weight and background."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.base import Base
from seedtopics.analysis.findings.breakdowns import Parts, by_value, group_names
from seedtopics.analysis.variables import Grouping
from seedtopics.codebook.matching import find_phrase
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.columns import find_column
from seedtopics.tables.dates import day_comes_first, read_dates
from seedtopics.tables.numbers import read_stars
from seedtopics.tables.weights import read_weights
from seedtopics.text.corpus import Sentences
from seedtopics.text.markup import readable
from seedtopics.text.words import split_words
from seedtopics.workspace.store.schema import DataFile
from seedtopics.workspace.views.results import RunResult

FILE_VARIABLE = "uploaded file"
_SAMPLE_ROWS = 5000
_LONGEST_GROUP_NAME = 80


@dataclass(frozen=True)
class RowMetadata:
    """A row whose file lacks a column, or whose cell can't be read, has NaT, NaN or a blank."""

    result: RunResult
    project_files: list[DataFile]
    groupings: Mapping[str, Grouping] = field(default_factory=dict)
    counts_non_answers: bool = False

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
        """Which texts have a word or phrase, as a seed would find it. One of signs alone is sought as it stands."""
        texts = Sentences.index(list(map(readable, self.result.texts)), self.result.run.settings.language)

        def matches(phrase: str) -> np.ndarray:
            if not split_words(phrase):
                return np.array([phrase in text for text in texts.texts], dtype=bool)
            return np.bincount(texts.word_sentences[find_phrase(texts, phrase)[:, 0]], minlength=len(texts)) > 0

        return lru_cache(maxsize=16)(matches)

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
        return self._numbers(lambda file: file.roles.rating)

    @property
    def low_rating_is_best(self) -> bool:
        return any(file.roles.low_rating_is_best for file in self.files if file.roles.rating)

    @cached_property
    def base(self) -> Base:
        """With equal weights if there are none, or if they are unusable."""
        weights = np.ones(len(self._members)) if self._weights[0] is None else self._weights[0]
        return Base(self._members, ~self.result.blank, weights)

    @property
    def weight_column(self) -> str | None:
        """If its weights are used."""
        return None if self._weights[0] is None else self.files[0].roles.weight

    @property
    def weights_problem(self) -> str | None:
        return self._weights[1]

    @cached_property
    def _members(self) -> np.ndarray:
        return ~self.result.blank | (self.result.non_answers & self.counts_non_answers)

    @cached_property
    def _weights(self) -> tuple[np.ndarray | None, str | None]:
        if not any(file.roles.weight for file in self.files):
            return None, None
        if lacking := [file.name for file in self.files if not file.roles.weight]:
            return None, f"“{lacking[0]}” has no weight column, and other files have; choose it on the Data page."
        try:
            parts = [
                read_weights(
                    cells,
                    self._members[self.file_numbers == number],
                    f"The column “{file.roles.weight}” of “{file.name}”",
                )
                for number, (file, cells) in enumerate(
                    zip(self.files, self._cells(lambda file: file.roles.weight), strict=True)
                )
            ]
        except SeedtopicsError as error:
            return None, str(error)
        return np.concatenate(parts), None

    @cached_property
    def groups(self) -> pd.Series:
        name = next((file.roles.group for file in self.files if file.roles.group), None)
        return group_names(self.column(name) if name else self._joined(lambda file: None))

    @cached_property
    def variables(self) -> list[str]:
        """What the texts can be filtered and compared by."""
        return list(dict.fromkeys([*self.comparable_columns, *[FILE_VARIABLE] * (len(self.files) > 1)]))

    @cached_property
    def parts(self) -> Callable[[str], Parts]:
        """By one of the `variables`."""

        def divided(name: str) -> Parts:
            if name == FILE_VARIABLE and len(self.files) > 1:
                return Parts([f"{n}. {file.name}" for n, file in enumerate(self.files, start=1)], self.file_numbers)
            return by_value(self.column(name), self.groupings[name].names if name in self.groupings else ())

        return lru_cache(maxsize=16)(divided)

    def column(self, name: str) -> pd.Series:
        """The column of this name in each file, regrouped. Files' group columns count as one, whatever their names."""
        is_group = name in (file.roles.group for file in self.files)

        def column_of(file: DataFile) -> str | None:
            return (is_group and file.roles.group) or self._find(file, name)

        cells, grouping = self._joined(column_of), self.groupings.get(name)
        return grouping.apply(cells, self._numbers(column_of)) if grouping else cells

    @cached_property
    def comparable_columns(self) -> list[str]:
        """The group column, then those that are regrouped or whose cells are short and repeat, then any other."""
        likely = [file.roles.group for file in self.files if file.roles.group][:1]
        others: list[str] = []
        for file in self.files:
            roles = file.roles
            for name, cells in self.result.tables[file.id].frame.head(_SAMPLE_ROWS).items():
                repeats = 1 < cells.nunique() <= len(cells) / 3 and cells.str.len().max() <= _LONGEST_GROUP_NAME
                is_likely = name in self.groupings or (repeats and name not in (roles.date, roles.labels, roles.weight))
                if name not in (*roles.text_columns, roles.group):
                    (likely if is_likely else others).append(name)
        return list(dict.fromkeys(likely + others))

    @cached_property
    def notes(self) -> list[str]:
        """About dates and ratings that are left out."""
        notes, read = [], np.array([first is not None for first in self._days_first])
        for file in np.array(self.files)[~read]:
            notes.append(f"The dates of “{file.name}” are left out until the Data page knows if the day comes first.")
        if len({file.roles.low_rating_is_best for file in self.files if file.roles.rating}) > 1:
            notes.append("The files' ratings run in opposite directions, so figures that mix them mean little.")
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

    def _numbers(self, column_of: Callable[[DataFile], str | None]) -> np.ndarray:
        tables = (self.result.tables[file.id] for file in self.files)
        found = zip(self._cells(column_of), tables, strict=True)
        return np.concatenate([read_stars(cells, table.codes(cells.name)) for cells, table in found])

    def _find(self, file: DataFile, name: str) -> str | None:
        return find_column(self.result.tables[file.id].frame, [name])

    def _cells(self, column_of: Callable[[DataFile], str | None]) -> Iterator[pd.Series]:
        for file in self.files:
            frame, column = self.result.tables[file.id].frame, column_of(file)
            yield frame[column] if column else pd.Series("", frame.index, dtype="str")

    def _joined(self, column_of: Callable[[DataFile], str | None]) -> pd.Series:
        return pd.concat(self._cells(column_of), ignore_index=True)
