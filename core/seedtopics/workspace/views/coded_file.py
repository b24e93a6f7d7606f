"""The coded data file: a row for each respondent of every file, with every question's results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.sentiment import SENTIMENT_NAMES, Sentiments
from seedtopics.rows.source_file import SourceFile
from seedtopics.rows.waves import ALIGNING, Aligned, answers_of
from seedtopics.tables.cells import spell_value
from seedtopics.tables.columns import find_column
from seedtopics.tables.dictionary.answers import in_one_cell
from seedtopics.tables.joining import stacked, with_results
from seedtopics.tables.kinds import ColumnInfo
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import OPTIONAL_ROLES, ColumnRoles
from seedtopics.tables.tagged import (
    GROUP_PREFIX,
    HAS_PREFIX,
    NON_ANSWER_COLUMN,
    SCORE_PREFIX,
    SENTIMENT_PREFIX,
    TAUGHT_COLUMN,
)
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.files import list_files, load_table, replaced_rows
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.questions import list_questions, question_name
from seedtopics.workspace.runs.results import RunResult, load_result
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile, Run


@dataclass(frozen=True)
class CodedQuestion:
    """A question and its run. `prefix` is its name, or empty if it is the project's only question."""

    prefix: str
    run: Run
    sentiments: Sentiments | None = None


def coded_questions(workspace: Workspace, project_id: str) -> list[CodedQuestion]:
    """Return the questions that have a run, each with its latest."""
    rows = list_questions(workspace, project_id)
    return [
        CodedQuestion(question_name(workspace, row) if len(rows) > 1 else "", run)
        for row in rows
        for run in list_runs(workspace, row.id)[:1]
    ]


def coded_table(
    workspace: Workspace,
    project_id: str,
    questions: Sequence[CodedQuestion],
    scores: bool = False,
    evidence: bool = False,
) -> Table:
    """Return the coded file. A question's columns are blank where it was not asked, answered or tagged yet."""
    files = list_files(workspace, project_id)
    tables, sizes = {file.id: load_table(workspace, file) for file in files}, [file.rows for file in files]
    sources = [SourceFile(file.name, tables[file.id], file.roles) for file in files]
    coded = _read_alike(stacked(_under_first_names(files, tables)), sources)
    rows = dict(zip(tables, np.split(np.arange(sum(sizes)), np.cumsum(sizes)), strict=False))
    if len(files) > 1:
        coded = with_results(coded, pd.DataFrame({"source file": np.repeat([file.name for file in files], sizes)}))
    for name, grouping in get_project(workspace, project_id).groupings.items():
        if column := next(filter(None, (table.find(name) for table in tables.values())), None):
            coded = _with_groups(coded, column, *answers_of(sources, name, grouping))
    for question in questions:
        result = load_result(workspace, question.run, tables).with_checks(
            list_checks(workspace, question.run.project_id)
        )
        results = _results(question, result, scores, evidence)
        results.index = np.concatenate([rows[id] for id in question.run.file_ids])
        results = results.reindex(range(sum(sizes)))
        coded = with_results(coded, results.fillna(dict.fromkeys(results.select_dtypes("str"), "")), question.prefix)
    replaced = [row for id, numbers in replaced_rows(files).items() if id in rows for row in rows[id][numbers]]
    return replace(coded, frame=coded.frame.drop(replaced).reset_index(drop=True)) if replaced else coded


def _read_alike(table: Table, files: Sequence[SourceFile]) -> Table:
    """Return the stacked files with dates, ratings and weights on one scale, where as written they would not be.

    Such a column keeps its place, and its cells as they were written follow the others.
    """
    originals = {}
    for role, align in ALIGNING.items() if len(files) > 1 else ():
        first = next((file.playing(role) for file in files if getattr(file.roles, role)), None)
        if not first or not (name := table.find(first.name)) or not (ours := align(files)).description or ours.doubts:
            continue
        whole = SourceFile("", table, replace(ColumnRoles(""), **{role: name}).correcting(name, first.correction))  # type: ignore[arg-type]
        if not np.array_equal(align([whole]).values, ours.values, equal_nan=True):
            originals[f"original {name}"], infos = table.frame[name], table.all_infos
            place = table.frame.columns.get_loc(name)
            infos[place] = ColumnInfo(None, infos[place].name, infos[place].label)
            table = replace(table, frame=table.frame.assign(**{name: _as_cells(ours)}), infos=infos)
    return with_results(table, pd.DataFrame(originals)) if originals else table


def _as_cells(read: Aligned) -> pd.Series:
    """Return the values as cells that say what they mean: a date with its year first, and a rating with its label."""
    values = pd.Series(read.values)
    if values.dtype.kind == "M":
        return values.dt.strftime("%Y-%m-%d").fillna("")
    labels = read.description.labels if read.description else {}
    cells = {n: " - ".join(filter(None, [spell_value(n), labels.get(n)])) for n in values.dropna().unique().tolist()}
    return values.map(cells).astype("str").fillna("")


def _under_first_names(files: list[DataFile], tables: dict[str, Table]) -> list[Table]:
    """Return the tables, with a weight or a question that a later file calls otherwise under its first name."""
    first: dict[str, str] = {}
    renamed: list[Table] = []
    for file in files:
        parts = {role: [column] for role in OPTIONAL_ROLES if (column := getattr(file.roles, role))}
        parts |= {"text": file.roles.text_columns} | (file.questions_json or {})
        frame = tables[file.id].frame
        for part, (column, *more) in parts.items():
            name = column if more else first.setdefault(part, column)
            if not find_column(frame, [name]) and not any(find_column(each.frame, [column]) for each in renamed):
                frame = frame.rename(columns={column: name})
        renamed.append(replace(tables[file.id], frame=frame))
    return renamed


def _with_groups(table: Table, column: str, answers: pd.Series, order: list[str]) -> Table:
    """Add a column of the groups. SPSS gets them as codes with labels, so that its tables keep their order."""
    groups = in_one_cell(answers)
    names = filter(None, dict.fromkeys([*order, *sorted(groups.unique())]))
    codes = {name: float(code) for code, name in enumerate(names, start=1)}
    info = ColumnInfo("text", codes=dict(codes) if answers.index.is_unique else None)
    table = with_results(table, groups.to_frame(f"{column}, grouped"))
    return replace(table, infos=[*table.infos[:-1], info])


def _results(question: CodedQuestion, result: RunResult, scores: bool, evidence: bool) -> pd.DataFrame:
    tags = result.tags
    frame = tags.to_frame(evidence, indicators=True)
    scored = [column for column in frame if column.startswith(SCORE_PREFIX) or column == TAUGHT_COLUMN]
    if scores:
        frame = frame.astype({TAUGHT_COLUMN: "Int8"} if TAUGHT_COLUMN in frame else {})
        frame[scored] = frame[scored].mask(pd.Series(result.blank), axis=0)
    else:
        frame = frame.drop(columns=scored)
    if result.non_answers.any():
        if result.counts_non_answers:
            frame.loc[result.non_answers, [c for c in frame if c.startswith((HAS_PREFIX, GROUP_PREFIX))]] = 0
        marks = (pd.Series(file.non_answer_marks) for file in result.files)
        frame[NON_ANSWER_COLUMN] = pd.concat(marks, ignore_index=True)
    if (read := question.sentiments) is None:
        return frame
    words = np.full(tags.scores.shape, "", dtype=object)
    words[read.rows, read.columns] = [SENTIMENT_NAMES[sentiment] for sentiment in read.sentiments.tolist()]
    return frame.join(
        pd.DataFrame(words, columns=[SENTIMENT_PREFIX + name for name in tags.codebook.names], dtype="str")
    )


def codebook_table(workspace: Workspace, questions: Sequence[CodedQuestion]) -> Table:
    """Return the topics that each question was tagged with, and the column that each has."""
    frames = []
    for question in questions:
        codebook = get_codebook(workspace, question.run.codebook_id)
        columns = [f"{question.prefix} {HAS_PREFIX}{name}".lstrip() for name in codebook.names]
        frames.append(codebook.to_frame().assign(question=question.prefix, column=columns))
    frame = pd.concat(frames, ignore_index=True).fillna("")
    return Table.of(frame if frame["question"].any() else frame.drop(columns="question"))
