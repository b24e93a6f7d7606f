"""The coded data file: a row for each respondent of every file, with every question's results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.sentiment import SENTIMENT_NAMES, Sentiments
from seedtopics.analysis.variables import Grouping
from seedtopics.tables.columns import find_column
from seedtopics.tables.joining import stacked, with_results
from seedtopics.tables.numbers import read_stars
from seedtopics.tables.reader import Table
from seedtopics.tables.tagged import GROUP_PREFIX, HAS_PREFIX, SCORE_PREFIX, TAUGHT_COLUMN
from seedtopics.workspace.store.schema import DataFile
from seedtopics.workspace.views.results import RunResult


@dataclass(frozen=True)
class CodedQuestion:
    """`prefix` is its name, or empty if it is the project's only question."""

    prefix: str
    result: RunResult
    counts_non_answers: bool = False
    sentiments: Sentiments | None = None


def coded_table(
    tables: Mapping[DataFile, Table],
    questions: Sequence[CodedQuestion],
    groupings: Mapping[str, Grouping],
    scores: bool = False,
    evidence: bool = False,
) -> Table:
    """A question's columns are blank where it was not asked, not answered or not tagged yet."""
    table, sizes = stacked(list(tables.values())), [file.rows for file in tables]
    added: dict[str, object] = (
        {"source file": np.repeat([file.name for file in tables], sizes)} if len(tables) > 1 else {}
    )
    for name, grouping in groupings.items():
        if column := find_column(table.frame, [name]):
            cells = table.frame[column]
            added[f"{column}, grouped"] = grouping.apply(cells, read_stars(cells, table.codes(column)))
    rows = dict(zip((file.id for file in tables), np.split(np.arange(sum(sizes)), np.cumsum(sizes)), strict=False))
    table = with_results(table, pd.DataFrame(added)) if added else table
    for question in questions:
        results = _results(question, scores, evidence)
        results.index = np.concatenate([rows[id] for id in question.result.run.file_ids])
        results = results.reindex(range(sum(sizes)))
        table = with_results(table, results.fillna(dict.fromkeys(results.select_dtypes("str"), "")), question.prefix)
    return table


def _results(question: CodedQuestion, scores: bool, evidence: bool) -> pd.DataFrame:
    result, tags = question.result, question.result.tags
    frame = tags.to_frame(evidence, indicators=True)
    scored = [column for column in frame if column.startswith(SCORE_PREFIX) or column == TAUGHT_COLUMN]
    if scores:
        frame = frame.astype({TAUGHT_COLUMN: "Int8"} if TAUGHT_COLUMN in frame else {})
        frame[scored] = frame[scored].mask(pd.Series(result.blank), axis=0)
    else:
        frame = frame.drop(columns=scored)
    if result.non_answers.any():
        if question.counts_non_answers:
            frame.loc[result.non_answers, [c for c in frame if c.startswith((HAS_PREFIX, GROUP_PREFIX))]] = 0
        frame["non-answer"] = pd.arrays.IntegerArray(
            result.non_answers.astype(np.int8), result.blank & ~result.non_answers
        )
    if (read := question.sentiments) is None:
        return frame
    words = np.full(tags.scores.shape, "", dtype=object)
    words[read.rows, read.columns] = [SENTIMENT_NAMES[sentiment] for sentiment in read.sentiments.tolist()]
    return frame.join(pd.DataFrame(words, columns=[f"sentiment:{name}" for name in tags.codebook.names], dtype="str"))


def codebook_table(questions: Sequence[CodedQuestion]) -> Table:
    """The topics that each question was tagged with, and the column that each has."""
    frames = []
    for question in questions:
        codebook = question.result.tags.codebook
        columns = [f"{question.prefix} {HAS_PREFIX}{name}".lstrip() for name in codebook.names]
        frames.append(codebook.to_frame().assign(question=question.prefix, column=columns))
    frame = pd.concat(frames, ignore_index=True).fillna("")
    frame = frame if frame["question"].any() else frame.drop(columns="question")
    return Table(frame, list(frame.columns))
