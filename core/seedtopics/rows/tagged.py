"""Tagged rows, and what their files' other columns say about each: date, rating, weight, labels and background."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.metrics import score_tags
from seedtopics.analysis.accuracy.spot_check import SpotCheck
from seedtopics.analysis.accuracy.truth import Truth, audit_truth
from seedtopics.analysis.findings.breakdowns import Parts, by_value
from seedtopics.analysis.findings.shares import Base
from seedtopics.analysis.queues import audit_order, doubtful_rows
from seedtopics.analysis.variables import Grouping
from seedtopics.checks.answers import UNCHECKED, Check
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.codebook.matching import find_phrase
from seedtopics.errors import SeedtopicsError
from seedtopics.hashing import content_hash
from seedtopics.rows.source_file import SourceFile, texts_of
from seedtopics.tables.columns import find_column
from seedtopics.tables.weights import read_weights
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import BLANK_KEY, Sentences, is_blank
from seedtopics.text.markup import readable
from seedtopics.text.words import split_words

FILE_VARIABLE = "uploaded file"
_SAMPLE_ROWS = 5000
_LONGEST_GROUP_NAME = 80


@dataclass(frozen=True)
class TaggedRows:
    """The rows of some files, one file after another, with their tags.

    `groupings` regroup columns, by name, and `counts_non_answers` puts non-answers in the base of shares.
    A row whose file lacks a column, or whose cell can't be read, has NaT, NaN or a blank.
    """

    tags: Tags
    files: Sequence[SourceFile]
    language: str = "en"
    groupings: Mapping[str, Grouping] = field(default_factory=dict)
    counts_non_answers: bool = False

    @cached_property
    def file_numbers(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.files)), [len(file.table.frame) for file in self.files])

    @cached_property
    def file_marks(self) -> list[str]:
        """A hash of each file's texts, which outlives uploading it again."""
        return [content_hash(np.sort(self.tags.keys[rows]))[:12] for _, rows in self._file_rows]

    @cached_property
    def texts(self) -> list[str]:
        """Each row's text, with a blank for a non-answer."""
        return [text for file in self.files for text in file.texts]

    @cached_property
    def blank(self) -> np.ndarray:
        return self.tags.keys == BLANK_KEY

    @cached_property
    def non_answers(self) -> np.ndarray:
        """Whether each row is blank only because it gave a non-answer."""
        found = np.zeros(len(self.blank), dtype=bool)
        for file, rows in self._file_rows:
            if file.non_answers:
                written = texts_of(file.table.frame[self.blank[rows]], file.roles.text_columns)
                found[rows][self.blank[rows]] = [not is_blank(text) for text in written]
        return found

    @cached_property
    def without_topic(self) -> np.ndarray:
        """Whether each row has a text and no tag."""
        return ~self.tags.tagged.any(axis=1) & ~self.blank

    @cached_property
    def matching(self) -> Callable[[str], np.ndarray]:
        """A search for the texts with a word or phrase, as a seed finds it. Signs alone are sought as they stand."""
        texts = Sentences.index(list(map(readable, self.texts)), self.language)

        def matches(phrase: str) -> np.ndarray:
            if not split_words(phrase):
                return np.array([phrase in text for text in texts.texts], dtype=bool)
            return np.bincount(texts.word_sentences[find_phrase(texts, phrase)[:, 0]], minlength=len(texts)) > 0

        return lru_cache(maxsize=16)(matches)

    def context(self, row: int) -> str:
        """Return a row's date, rating and group in words, where it has them."""
        file, rows = self._file_rows[self.file_numbers[row]]
        cells, roles = file.table.frame.iloc[row - rows.start], file.roles
        columns = dict.fromkeys([roles.date, roles.rating, roles.group])
        return " · ".join(f"{column}: {cells[column]}" for column in columns if column and cells[column])

    @cached_property
    def dates(self) -> np.ndarray:
        return np.concatenate([file.dates for file in self.files])

    @cached_property
    def stars(self) -> np.ndarray:
        return np.concatenate([file.numbers(file.roles.rating) for file in self.files])

    @property
    def low_rating_is_best(self) -> bool:
        return any(file.roles.low_rating_is_best for file in self.files if file.roles.rating)

    @cached_property
    def notes(self) -> list[str]:
        """Notes on the dates and ratings that are left out."""
        notes = [
            f"The dates of “{file.name}” are left out until the Data page knows if the day comes first."
            for file in self.files
            if file.day_first is None
        ]
        if len({file.roles.low_rating_is_best for file in self.files if file.roles.rating}) > 1:
            notes.append("The files' ratings run in opposite directions, so figures that mix them mean little.")
        is_read = np.array([file.day_first is not None for file in self.files])[self.file_numbers]
        for role, missing in (("date", np.isnat(self.dates) & is_read), ("rating", np.isnan(self.stars))):
            cells = self._cells(getattr(file.roles, role) for file in self.files)[missing]
            if len(unread := cells[cells.str.strip() != ""]):
                notes.append(f"Cells left out as no {role}, such as “{unread.iloc[0][:40]}”: {len(unread):,}.")
        return notes

    @cached_property
    def base(self) -> Base:
        """The base of all shares, with equal weights if there are none or they are unusable."""
        weights = np.ones(len(self._members)) if self._weights[0] is None else self._weights[0]
        return Base(self._members, ~self.blank, weights)

    @property
    def weight_column(self) -> str | None:
        """The weight column's name, if its weights are used."""
        return None if self._weights[0] is None else self.files[0].roles.weight

    @property
    def weights_problem(self) -> str | None:
        return self._weights[1]

    @cached_property
    def variables(self) -> list[str]:
        """What to filter and compare by: the group column, those that are regrouped or short and repeat, the rest."""
        likely = [file.roles.group for file in self.files if file.roles.group][:1]
        others: list[str] = []
        for file in self.files:
            roles = file.roles
            for name, cells in file.table.frame.head(_SAMPLE_ROWS).items():
                repeats = 1 < cells.nunique() <= len(cells) / 3 and cells.str.len().max() <= _LONGEST_GROUP_NAME
                is_likely = name in self.groupings or (repeats and name not in (roles.date, roles.labels, roles.weight))
                if name not in (*roles.text_columns, roles.group):
                    (likely if is_likely else others).append(name)
        if len(self.files) > 1:
            others.append(FILE_VARIABLE)
        return list(dict.fromkeys(likely + others))

    @cached_property
    def parts(self) -> Callable[[str], Parts]:
        """A function that divides the rows by one of the `variables`."""

        def divided(name: str) -> Parts:
            if name == FILE_VARIABLE and len(self.files) > 1:
                return Parts([f"{n}. {file.name}" for n, file in enumerate(self.files, start=1)], self.file_numbers)
            return by_value(self.column(name), self.groupings[name].names if name in self.groupings else ())

        return lru_cache(maxsize=16)(divided)

    def column(self, name: str) -> pd.Series:
        """Return each file's column of this name, regrouped. Group columns count as one, whatever their names."""
        is_group = name in (file.roles.group for file in self.files)
        columns = [(is_group and file.roles.group) or find_column(file.table.frame, [name]) for file in self.files]
        if not (grouping := self.groupings.get(name)):
            return self._cells(columns)
        return grouping.apply(self._cells(columns), np.concatenate(list(map(SourceFile.numbers, self.files, columns))))

    def against_labels(self) -> tuple[pd.DataFrame, int] | None:
        """Return the scores on the labelled texts and how many those are, or None if no label names a topic."""
        labels, labelled = self._labels
        if not labels.any():
            return None
        return score_tags(labels, self.tags.predicted[labelled], self.tags.codebook.names), len(labels)

    @cached_property
    def label_truth(self) -> Truth:
        """The label columns' answers. A topic that no label stands for is unchecked, not absent."""
        labels, labelled = self._labels
        answers = np.where(labels.any(axis=0), labels, UNCHECKED).astype(np.int8)
        truth = Truth(self.tags.keys[labelled], self.tags.codebook.ids, answers, np.ones(len(labels)))
        return truth.only((answers != UNCHECKED).any(axis=1))

    def audit_truth(self, checks: Sequence[Check]) -> Truth:
        return audit_truth(checks, self.tags.codebook.ids, self.tags.keys[~self.blank])

    def estimates(self, truth: Truth) -> Estimates:
        truth, rows = truth.within(self.tags.keys)
        return Estimates.of(truth, self.tags.predicted[rows])

    def spot_check(self, checks: Sequence[Check], column: int) -> SpotCheck:
        order, tags = self._spot_check_order, self.tags
        return SpotCheck.of(order[tags.predicted[order, column]], tags.keys, checks, tags.codebook.ids[column])

    @cached_property
    def audit_order(self) -> np.ndarray:
        return audit_order(self.tags.keys)

    @cached_property
    def doubtful_rows(self) -> np.ndarray:
        return doubtful_rows(self.tags.scores, self.tags.keys)

    @cached_property
    def _spot_check_order(self) -> np.ndarray:
        # Salted, since the analyst should meet the audit's texts fresh.
        return audit_order(self.tags.keys, salt=2**40)

    @cached_property
    def _labels(self) -> tuple[np.ndarray, np.ndarray]:
        """The labels as (labelled rows, topics), and whether each row is labelled."""
        codebook, labels = self.tags.codebook, np.zeros_like(self.tags.tagged)
        labelled = np.zeros(len(labels), dtype=bool)
        for file, rows in self._file_rows:
            if file.roles.labels:
                cells = list(file.cells(file.roles.labels))
                matched = match_labels(label_values(cells, codebook), codebook, file.label_topics)
                labels[rows] = label_matrix(cells, codebook, matched)
                labelled[rows] = [file.blank_label_is_no_topic or not is_blank(cell) for cell in cells]
        labelled &= ~self.blank
        return labels[labelled], labelled

    @cached_property
    def _members(self) -> np.ndarray:
        return ~self.blank | (self.non_answers & self.counts_non_answers)

    @cached_property
    def _weights(self) -> tuple[np.ndarray | None, str | None]:
        """The weights if there are usable ones, and what is wrong with them if not."""
        if not any(file.roles.weight for file in self.files):
            return None, None
        if lacking := [file.name for file in self.files if not file.roles.weight]:
            return None, f"“{lacking[0]}” has no weight column, and other files have; choose it on the Data page."
        parts = []
        for file, rows in self._file_rows:
            where = f"The column “{file.roles.weight}” of “{file.name}”"
            try:
                parts.append(read_weights(file.cells(file.roles.weight), self._members[rows], where))
            except SeedtopicsError as error:
                return None, str(error)
        return np.concatenate(parts), None

    @cached_property
    def _file_rows(self) -> list[tuple[SourceFile, slice]]:
        ends = accumulate((len(file.table.frame) for file in self.files), initial=0)
        return [(file, slice(*span)) for file, span in zip(self.files, pairwise(ends), strict=True)]

    def _cells(self, columns: Iterable[str | None]) -> pd.Series:
        """Return the cells of one column from each file, end to end."""
        return pd.concat(map(SourceFile.cells, self.files, columns), ignore_index=True)
