"""Tagged rows, and what their files' other columns say about each: date, rating, weight, labels and background."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import Self

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.metrics import score_tags
from seedtopics.analysis.accuracy.spot_check import SpotCheck
from seedtopics.analysis.accuracy.truth import Truth, audit_truth
from seedtopics.analysis.findings.breakdowns import Parts, by_value
from seedtopics.analysis.findings.shares import Base
from seedtopics.analysis.queues import audit_order
from seedtopics.analysis.variables import NET_PROMOTER, Grouping, is_out_of_ten
from seedtopics.checks.answers import UNCHECKED, Check, answer_matrix, locate, merge_checks
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.codebook.matching import find_phrase
from seedtopics.hashing import content_hash
from seedtopics.rows.repeats import DISTINCTIVE
from seedtopics.rows.source_file import SourceFile
from seedtopics.rows.waves import Aligned, aligned_dates, aligned_ratings, aligned_weights, answers_of
from seedtopics.tables.dictionary.answers import in_one_cell
from seedtopics.tables.dictionary.column import Column
from seedtopics.tables.dictionary.description import Description
from seedtopics.tables.tagged import is_result
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import BLANK_KEY, Sentences, is_blank, text_keys
from seedtopics.text.markup import readable
from seedtopics.text.non_answers import joined_texts
from seedtopics.text.words import split_words

FILE_VARIABLE = "uploaded file"
_SAMPLE_ROWS = 5000
_LEAST_DISTINCT = 0.2


def file_mark(keys: np.ndarray) -> str:
    return content_hash(np.sort(keys))[:12]


@dataclass(frozen=True)
class TaggedRows:
    """The rows of some files, one file after another, with their tags.

    `groupings` regroup columns, by name, and `counts_non_answers` puts non-answers in the base of shares.
    A row whose file lacks a column, or whose cell can't be read, has NaT, NaN or a blank.
    `earlier_marks` are the files' marks as version 0.2 made them, from the texts as they were tagged.
    """

    tags: Tags
    files: Sequence[SourceFile]
    language: str = "en"
    groupings: Mapping[str, Grouping] = field(default_factory=dict)
    counts_non_answers: bool = False
    earlier_marks: Sequence[str] = ()

    def with_checks(self, checks: Sequence[Check]) -> Self:
        """Return these rows with every answer in place of its tag, whether or not it has taught the tagger yet."""
        tags, merged = self.tags, merge_checks(checks)
        places = locate(tags.keys, np.array([check.key for check in merged], dtype=np.int64))
        if (places < 0).all():
            return self
        answers = np.pad(answer_matrix(merged, tags.codebook.ids), ((0, 1), (0, 0)), constant_values=UNCHECKED)[places]
        answers = answers if tags.answers is None else np.where(answers == UNCHECKED, tags.answers, answers)
        return replace(self, tags=replace(tags, answers=answers))

    @cached_property
    def file_numbers(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.files)), [len(file) for file in self.files])

    @cached_property
    def file_marks(self) -> list[str]:
        """A hash of each file's texts as they were written, which outlives uploading it again and new non-answers."""
        marks = []
        for file, rows in self._file_rows:
            written = joined_texts([file.cells(column).tolist() for column in file.roles.text_columns])
            marks.append(file_mark(self.tags.keys[rows] if written == file.texts else text_keys(written)))
        return marks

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
        return np.concatenate([file.is_non_answer for file in self.files])

    @cached_property
    def left_empty(self) -> np.ndarray:
        """Whether each row is a respondent's who wrote nothing."""
        return self.blank & ~self.non_answers & ~np.concatenate([file.is_left_out for file in self.files])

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

    @property
    def dates(self) -> np.ndarray:
        return self._dates.values

    @property
    def stars(self) -> np.ndarray:
        return self._ratings.values

    @cached_property
    def scale(self) -> Description | None:
        """What the ratings mean, if there are any. Regrouping them into promoters and others says that too."""
        scale, names = self._ratings.description, [file.roles.rating for file in self.files if file.roles.rating]
        if scale and NET_PROMOTER in map(self.groupings.get, names) and is_out_of_ten(self.stars):
            return replace(scale, is_nps=not scale.low_is_best)
        return scale

    @property
    def doubts(self) -> list[str]:
        """Why dates, ratings or weights are not used."""
        unused = {
            "Dates are left out.": self._dates,
            "No rating is used.": self._ratings,
            "Nothing is weighted.": self._weights,
        }
        return [f"{outcome} {doubt}" for outcome, read in unused.items() for doubt in read.doubts]

    @property
    def notes(self) -> list[str]:
        """What was left out of the dates and ratings, and what was done to read all files alike."""
        notes = []
        for role, read in (("date", self._dates), ("rating", self._ratings)):
            if read.description and read.description.left_out:
                notes.append(f"Left out as no {role}: {read.description.left_out}.")
        if unweighted := int((self._members & np.isnan(self._weights.values)).sum()):
            notes.append(f"Texts left out of every figure for having no weight: {unweighted:,}.")
        return [*notes, *self._ratings.notes, *self._weights.notes]

    @cached_property
    def base(self) -> Base:
        """The base of all shares, with equal weights if there are none or they are unusable."""
        weights = self._weights.values
        # Repeats stay in every share. With their weight on one row, no test or interval takes them for more evidence.
        pooled = np.bincount(self.originals, np.nan_to_num(weights), len(weights))
        return Base(self._members, ~self.blank, pooled).within(~np.isnan(weights))

    @cached_property
    def originals(self) -> np.ndarray:
        """For each row, the first that has the same long text, month and closed answers. That is mostly itself."""
        rows, keys = np.arange(len(self.blank)), pd.Series(self.tags.keys)
        is_long = (self.lengths >= DISTINCTIVE) & ~np.isnan(self._weights.values)
        shared = np.flatnonzero(is_long & keys.duplicated(keep=False))
        # Where most texts are a few stock sentences, two rows that have one are two people.
        if not len(shared) or keys[is_long].nunique() < _LEAST_DISTINCT * is_long.sum():
            return rows
        answers = [in_one_cell(answers_of(self.files, name, None)[0]).to_numpy()[shared] for name in self._variables[0]]
        months = self.dates[shared].astype("datetime64[M]").astype(np.int64)
        alike = pd.Series(shared).groupby([self.tags.keys[shared], months, self.stars[shared], *answers], dropna=False)
        rows[shared] = alike.transform("first")
        return rows

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each text's number of characters."""
        return np.fromiter(map(len, self.texts), dtype=int, count=len(self.texts))

    @property
    def weight_column(self) -> str | None:
        """The weight column's name, if its weights are used."""
        return self.files[0].roles.weight if self._weights.description else None

    @property
    def weights_problem(self) -> str | None:
        return next(iter(self._weights.doubts), None)

    @property
    def variables(self) -> list[str]:
        """What to filter and compare by: the group column, those that are regrouped or closed questions, the rest."""
        return list(dict.fromkeys(chain(*self._variables)))

    @cached_property
    def _variables(self) -> tuple[list[str], list[str]]:
        likely = [file.roles.group for file in self.files if file.roles.group][:1]
        others: list[str] = []
        for file in self.files:
            roles = file.roles
            for name, cells in file.table.frame.head(_SAMPLE_ROWS).items():
                if name not in (*roles.text_columns, roles.group) and not is_result(name):
                    column = Column(name, cells, file.table.info(name))
                    is_closed = column.kind in ("one answer", "scale") and len(column.counts) > 1
                    (likely if name in self.groupings or (is_closed and name != roles.labels) else others).append(name)
        if len(self.files) > 1:
            others.append(FILE_VARIABLE)
        return list(dict.fromkeys(likely)), others

    @cached_property
    def parts(self) -> Callable[[str], Parts]:
        """A function that divides the rows by one of the `variables`."""

        def divided(name: str) -> Parts:
            if name == FILE_VARIABLE and len(self.files) > 1:
                return Parts.of([f"{n}. {file.name}" for n, file in enumerate(self.files, start=1)], self.file_numbers)
            return by_value(*answers_of(self.files, name, self.groupings.get(name)))

        return lru_cache(maxsize=16)(divided)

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
        tags, topic_id = (self.tags.predicted[:, column], self.tags.tagged[:, column]), self.tags.codebook.ids[column]
        return SpotCheck.of(self._spot_check_order, self.tags.keys, tags, checks, topic_id)

    @cached_property
    def audit_order(self) -> np.ndarray:
        return audit_order(self.tags.keys)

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
    def _dates(self) -> Aligned:
        return aligned_dates(self.files)

    @cached_property
    def _ratings(self) -> Aligned:
        return aligned_ratings(self.files)

    @cached_property
    def _weights(self) -> Aligned:
        return aligned_weights(self.files)

    @cached_property
    def _file_rows(self) -> list[tuple[SourceFile, slice]]:
        ends = accumulate((len(file) for file in self.files), initial=0)
        return [(file, slice(*span)) for file, span in zip(self.files, pairwise(ends), strict=True)]
