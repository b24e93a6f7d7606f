"""Reading a stored run, or texts that have none yet, as tagged rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from seedtopics.codebook.topics import Codebook
from seedtopics.rows.source_file import SourceFile
from seedtopics.rows.tagged import TaggedRows, file_mark
from seedtopics.tables.reader import Table
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import is_blank, text_keys
from seedtopics.text.non_answers import texts_of
from seedtopics.workspace.files import list_files, load_table, replaced_rows
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.second_opinion import has_second_opinion, second_opinion
from seedtopics.workspace.runs.stored import load_tags
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Project, Run, Source


@dataclass(frozen=True)
class RunResult(TaggedRows):
    """Tagged rows that come from a stored run. A chat model's has our own reader's `second_opinion` of some."""

    run: Run = field(kw_only=True)
    second_opinion: np.ndarray | None = field(default=None, kw_only=True)


def load_result(workspace: Workspace, run: Run, tables: Mapping[str, Table] | None = None) -> RunResult:
    """Return a run's rows, with the analyst's present choices. `tables`, by file id, saves reading them again."""
    tags, question = load_tags(workspace, run), get_project(workspace, run.project_id)
    files = _source_files(workspace, question.id, run.sources, tables)
    if len(tags.unread_rows):
        files = _leaving_out(files, tags.unread)
    groupings = get_project(workspace, question.root_id).groupings
    marks = list(map(file_mark, np.split(tags.keys, np.cumsum(list(map(len, files)))[:-1])))
    tags = tags.blanked(np.concatenate([np.empty(0, bool), *(file.is_blank for file in files)]))
    counts = question.question.counts_non_answers
    ours = second_opinion(workspace, run, tags) if run.settings.asks_chat_model else None
    return RunResult(tags, files, run.settings.language, groupings, counts, marks, run=run, second_opinion=ours)


def _leaving_out(files: list[SourceFile], rows: np.ndarray) -> list[SourceFile]:
    by_file = np.split(rows, np.cumsum(list(map(len, files)))[:-1])
    return [
        replace(file, left_out_rows=[*file.left_out_rows, *np.flatnonzero(own).tolist()])
        for file, own in zip(files, by_file, strict=True)
    ]


def load_untagged(workspace: Workspace, question: Project, sources: list[Any]) -> TaggedRows:
    """Return a question's rows with no topics, so that they can be filtered before any run."""
    files = _source_files(workspace, question.id, sources)
    keys = text_keys([text for file in files for text in file.texts])
    nothing = np.zeros((len(keys), 0), dtype=np.int64)
    tags, groupings = Tags(Codebook([]), keys, nothing, nothing, []), get_project(workspace, question.root_id).groupings
    return TaggedRows(tags, files, question.settings.language, groupings, question.question.counts_non_answers)


def rows_version(workspace: Workspace, given: Run | Project) -> object:
    """Return a key for caching a run's or a question's rows, with the choices that can change without a new run."""
    question = get_project(workspace, given.project_id if isinstance(given, Run) else given.id)
    files, groupings = list_files(workspace, question.id), get_project(workspace, question.root_id).groupings_json
    columns = [(f.id, f.revision, f.roles_json, f.label_topics, f.blank_label_is_no_topic) for f in files]
    has_opinion = isinstance(given, Run) and has_second_opinion(workspace, given)
    return given.id, given.settings.language, columns, groupings, question.question_json, has_opinion


def _source_files(
    workspace: Workspace, question_id: str, sources: list[Any], tables: Mapping[str, Table] | None = None
) -> list[SourceFile]:
    files, found = {file.id: file for file in list_files(workspace, question_id)}, []
    replaced = replaced_rows([files[stored[0]] for stored in sources])
    for source in (Source(*stored) for stored in sources):
        file = files[source.file_id]
        table = tables[file.id] if tables else load_table(workspace, file)
        roles = replace(file.roles, text=source.column, more_text=list(source.more_columns))
        labels = file.label_topics, file.blank_label_is_no_topic
        # A non-answer that was listed after this file was tagged counts here too, so that all waves have one base.
        now = (
            texts_of(table.frame, source.columns, file.non_answers)
            if set(file.non_answers) - set(source.non_answers)
            else []
        )
        rows = [row for row, text in enumerate(now) if is_blank(text)], replaced.get(file.id, [])
        found.append(
            SourceFile(file.name, table, roles, source.non_answers, *labels, file.synthetic, file.created_at, *rows)
        )
    return found
