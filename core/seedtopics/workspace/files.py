"""A project's uploaded tables."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
from sqlalchemy import select, update

from seedtopics.folders import writing
from seedtopics.tables.columns import ColumnRoles
from seedtopics.tables.reader import Table
from seedtopics.text.corpus import BLANK_KEY, text_keys
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import DataFile, new_id


def table_path(workspace: Workspace, project_id: str, file_id: str) -> Path:
    return workspace.project_folder(project_id) / "files" / f"{file_id}.parquet"


def add_file(workspace: Workspace, project_id: str, name: str, table: Table, roles: ColumnRoles) -> DataFile:
    file = DataFile(
        id=new_id(),
        project_id=project_id,
        name=name,
        rows=len(table.frame),
        headers=table.headers,
        notes=table.notes,
        roles_json=asdict(roles),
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


def list_files(workspace: Workspace, project_id: str) -> list[DataFile]:
    with workspace.transaction() as session:
        return list(session.scalars(select(DataFile).filter_by(project_id=project_id).order_by(DataFile.created_at)))


def load_table(workspace: Workspace, file: DataFile) -> Table:
    return Table(pd.read_parquet(table_path(workspace, file.project_id, file.id)), file.headers, file.notes)


def text_sources(files: list[DataFile]) -> list[list[str]]:
    return [[file.id, file.roles.text] for file in files]


def load_texts(workspace: Workspace, project_id: str, sources: list[list[str]]) -> list[str]:
    return [
        text
        for file_id, column in sources
        for text in pd.read_parquet(table_path(workspace, project_id, file_id), columns=[column])[column]
    ]


def overlapping_file(workspace: Workspace, files: list[DataFile], texts: Iterable[str]) -> str | None:
    """The name of a file that these texts mostly repeat, or mostly come from. Any two share a few, such as "Good"."""
    if not files:
        return None
    new = set(text_keys(texts)) - {BLANK_KEY}
    for file in files:
        known = set(text_keys(load_texts(workspace, file.project_id, text_sources([file])))) - {BLANK_KEY}
        if len(new & known) > min(len(new), len(known)) / 2:
            return file.name
    return None


def change_file(workspace: Workspace, file_id: str, **values: Any) -> None:
    with workspace.transaction() as session:
        session.execute(update(DataFile).filter_by(id=file_id).values(**values))
