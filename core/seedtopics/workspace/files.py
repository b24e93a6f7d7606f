"""A project's uploaded tables."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
from sqlalchemy import select, update

from seedtopics.errors import reading
from seedtopics.folders import UNFINISHED, writing
from seedtopics.tables.kinds import ColumnInfo
from seedtopics.tables.reader import Table, unique_names
from seedtopics.tables.roles import ColumnRoles
from seedtopics.text.non_answers import texts_of
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.doomed import unmark
from seedtopics.workspace.store.schema import DataFile, Project, Source, new_id


def table_path(workspace: Workspace, project_id: str, file_id: str) -> Path:
    return workspace.project_folder(project_id) / "files" / f"{file_id}.parquet"


def add_file(
    workspace: Workspace, project_id: str, name: str, table: Table, roles: ColumnRoles, **more: Any
) -> DataFile:
    file = DataFile(
        id=new_id(),
        project_id=project_id,
        name=name,
        rows=len(table.frame),
        headers=table.headers,
        notes=table.notes,
        roles_json=asdict(roles),
        infos_json=list(map(asdict, table.infos)),
        **more,
    )
    get_project(workspace, project_id)
    path = table_path(workspace, project_id, file.id)
    # Outside the transaction, which would hold up raters' answers while a large table is written.
    with writing(path) as scratch:
        table.frame.to_parquet(scratch, index=False)
    try:
        with workspace.transaction() as session:
            require_project(session, project_id)
            session.add(file)
    except BaseException:
        path.unlink()
        raise
    return file


def rewrite_file(workspace: Workspace, file: DataFile, table: Table, **more: Any) -> None:
    """Store a file's table anew, with the same rows and texts."""
    with writing(table_path(workspace, file.project_id, file.id)) as scratch:
        table.frame.to_parquet(scratch, index=False)
    infos = list(map(asdict, table.infos))
    change_file(workspace, file.id, headers=table.headers, infos_json=infos, revision=file.revision + 1, **more)


def replaced_rows(files: Sequence[DataFile]) -> dict[str, list[int]]:
    """Return the rows that these files replace, by the id of the earlier file that has them."""
    replaced: dict[str, list[int]] = {}
    for id, rows in (pair for file in files for pair in (file.replaced_json or {}).items()):
        replaced.setdefault(id, []).extend(rows)
    return replaced


def remove_table(workspace: Workspace, project_id: str, file_id: str) -> None:
    """Remove a table whose row is gone, and all that is cached of its texts."""
    path = table_path(workspace, project_id, file_id)
    with workspace.transaction() as session:
        if session.get(DataFile, file_id):
            unmark(path)
            return
        ids = [project_id, *session.scalars(select(Project.id).filter_by(parent_id=project_id))]
    for id in ids:
        for folder in (workspace.cache_folder(id), workspace.project_folder(id) / UNFINISHED):
            shutil.rmtree(folder, ignore_errors=True)
    path.unlink(missing_ok=True)
    unmark(path)


def list_files(workspace: Workspace, project_id: str) -> list[DataFile]:
    """Return the project's files, as one of its questions sees them. One where it was not asked has no text column."""
    with workspace.transaction() as session:
        if (project := session.get(Project, project_id)) is None:
            return []
        query = select(DataFile).filter_by(project_id=project.root_id).order_by(DataFile.created_at)
        files = list(session.scalars(query))
    for file in files:
        if project.parent_id:
            text, *more = (file.questions_json or {}).get(project_id, [""])
            file.roles_json = file.roles_json | {"text": text, "more_text": more, "labels": None}
        infos = dict(zip(unique_names(file.headers), file.infos_json or [], strict=False))
        declared = (ColumnInfo(**infos.get(column, {})).missing_texts for column in file.roles.text_columns)
        file.non_answers = [*project.question.non_answers, *chain(*declared)]
    return files


def load_table(workspace: Workspace, file: DataFile) -> Table:
    frame, infos = _read(table_path(workspace, file.project_id, file.id)), file.infos_json or []
    return Table(frame, file.headers, file.notes, infos=[ColumnInfo(**info) for info in infos])


def _read(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    with reading(path, "restore it from a backup, or remove that file on the Data page and add it again"):
        return pd.read_parquet(path, columns=columns)


def text_sources(files: list[DataFile]) -> list[list[Any]]:
    return [Source(f.id, f.roles.text, f.roles.more_text, f.non_answers).stored() for f in files if f.roles.text]


def load_texts(workspace: Workspace, project_id: str, sources: list[list[Any]]) -> list[str]:
    root_id, texts = get_project(workspace, project_id).root_id, []
    for source in (Source(*stored) for stored in sources):
        frame = _read(table_path(workspace, root_id, source.file_id), source.columns)
        texts += texts_of(frame, source.columns, source.non_answers)
    return texts


def change_file(workspace: Workspace, file_id: str, **values: Any) -> None:
    workspace.execute(update(DataFile).filter_by(id=file_id).values(**values))
