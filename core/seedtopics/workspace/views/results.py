"""A run's tags, together with the rows and labels that they belong to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.metrics import score_tags
from seedtopics.analysis.accuracy.spot_check import SpotCheck
from seedtopics.analysis.accuracy.truth import Truth, audit_truth
from seedtopics.analysis.queues import audit_order, doubtful_rows
from seedtopics.checks.answers import UNCHECKED, Check
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.hashing import content_hash
from seedtopics.tables.reader import Table
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import BLANK_KEY, is_blank, text_keys
from seedtopics.workspace.files import list_files, load_table, texts_of
from seedtopics.workspace.runs import load_tags
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile, Run, Source


@dataclass(frozen=True)
class RunResult:
    """`tables` are by file id, in the order of the tags' rows."""

    run: Run
    tags: Tags
    tables: dict[str, Table]

    @cached_property
    def texts(self) -> list[str]:
        """A non-answer is a blank."""
        return _texts(self.run, self.tables)

    @cached_property
    def non_answers(self) -> np.ndarray:
        found = np.zeros(len(self.blank), dtype=bool)
        for source, (id, rows) in zip(self._sources, self._file_rows(), strict=True):
            if source.non_answers:
                written = texts_of(self.tables[id].frame[self.blank[rows]], source._replace(non_answers=()))
                found[rows][self.blank[rows]] = [not is_blank(text) for text in written]
        return found

    @property
    def _sources(self) -> list[Source]:
        return [Source(*stored) for stored in self.run.sources]

    @cached_property
    def blank(self) -> np.ndarray:
        return self.tags.keys == BLANK_KEY

    @cached_property
    def without_topic(self) -> np.ndarray:
        """Blank texts are counted apart, not here."""
        return ~self.tags.tagged.any(axis=1) & ~self.blank

    def context(self, row: int, files: list[DataFile]) -> dict[str, str]:
        """A text's date, rating and group, where it has them."""
        file_id, rows = next((id, rows) for id, rows in self._file_rows() if row < rows.stop)
        roles = next(file.roles for file in files if file.id == file_id)
        cells = self.tables[file_id].frame.iloc[row - rows.start]
        return {column: cells[column] for column in (roles.date, roles.rating, roles.group) if column and cells[column]}

    def against_labels(self, files: list[DataFile]) -> tuple[pd.DataFrame, int] | None:
        """Scores on the labelled texts and how many those are, or None if no label names a topic."""
        labels, labelled = self._labels(files)
        if not labels[labelled].any():
            return None
        scores = score_tags(labels[labelled], self.tags.predicted[labelled], self.tags.codebook.names)
        return scores, int(labelled.sum())

    def label_truth(self, files: list[DataFile]) -> Truth:
        """A topic that no label stands for is unchecked, not absent."""
        labels, labelled = self._labels(files)
        labels = labels[labelled]
        answers = np.where(labels.any(axis=0), labels, UNCHECKED).astype(np.int8)
        truth = Truth(self.tags.keys[labelled], self.tags.codebook.ids, answers, np.ones(len(labels)))
        return truth.only((answers != UNCHECKED).any(axis=1))

    def audit_truth(self, checks: Sequence[Check]) -> Truth:
        return audit_truth(checks, self.tags.codebook.ids, self.tags.keys[~self.blank])

    def estimates(self, truth: Truth) -> Estimates:
        truth, rows = truth.within(self.tags.keys)
        return Estimates.of(truth, self.tags.predicted[rows])

    @cached_property
    def audit_order(self) -> np.ndarray:
        return audit_order(self.tags.keys)

    def spot_check(self, checks: Sequence[Check], column: int) -> SpotCheck:
        order, tags = self._spot_check_order, self.tags
        return SpotCheck.of(order[tags.predicted[order, column]], tags.keys, checks, tags.codebook.ids[column])

    @cached_property
    def _spot_check_order(self) -> np.ndarray:
        """Not the audit's, whose texts the analyst should meet fresh."""
        return audit_order(self.tags.keys, salt=2**40)

    @cached_property
    def file_marks(self) -> list[str]:
        return [content_hash(np.sort(self.tags.keys[rows]))[:12] for _, rows in self._file_rows()]

    @cached_property
    def doubtful_rows(self) -> np.ndarray:
        return doubtful_rows(self.tags.scores, self.tags.keys)

    def _labels(self, files: list[DataFile]) -> tuple[np.ndarray, np.ndarray]:
        codebook, file_rows = self.tags.codebook, dict(self._file_rows())
        labels = np.zeros_like(self.tags.tagged)
        labelled = np.zeros(len(labels), dtype=bool)
        for file in files:
            if file.id in file_rows and file.roles.labels:
                cells = list(self.tables[file.id].frame[file.roles.labels])
                matched = match_labels(label_values(cells, codebook), codebook, file.label_topics)
                labels[file_rows[file.id]] = label_matrix(cells, codebook, matched)
                labelled[file_rows[file.id]] = [file.blank_label_is_no_topic or not is_blank(cell) for cell in cells]
        return labels, labelled & ~self.blank

    def _file_rows(self) -> Iterator[tuple[str, slice]]:
        start = 0
        for file_id, table in self.tables.items():
            yield file_id, slice(start, start := start + len(table.frame))


def load_result(workspace: Workspace, run: Run) -> RunResult:
    return RunResult(run, load_tags(workspace, run), _tables(workspace, run))


def load_untagged(workspace: Workspace, run: Run) -> RunResult:
    """The rows of a run that was never made, with no topics."""
    tables = _tables(workspace, run)
    keys = text_keys(_texts(run, tables))
    nothing = np.zeros((len(keys), 0), dtype=np.int64)
    return RunResult(run, Tags(Codebook([]), keys, nothing, nothing, []), tables)


def _texts(run: Run, tables: dict[str, Table]) -> list[str]:
    sources = (Source(*stored) for stored in run.sources)
    return [text for source in sources for text in texts_of(tables[source.file_id].frame, source)]


def _tables(workspace: Workspace, run: Run) -> dict[str, Table]:
    files = {file.id: file for file in list_files(workspace, run.project_id)}
    return {file_id: load_table(workspace, files[file_id]) for file_id in run.file_ids}
