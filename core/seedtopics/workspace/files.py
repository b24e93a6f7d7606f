"""A project's uploaded tables."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import select, update

from seedtopics.folders import writing
from seedtopics.tables.columns import ColumnRoles, joined_texts
from seedtopics.tables.kinds import ColumnInfo
from seedtopics.tables.numbers import read_stars
from seedtopics.tables.reader import Table
from seedtopics.text.corpus import BLANK_KEY, text_keys
from seedtopics.text.non_answers import without_non_answers
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.database import Workspace, require_project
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


def list_files(workspace: Workspace, project_id: str) -> list[DataFile]:
    """The project's files, as one of its questions sees them. One in which it was not asked has no text column."""
    with workspace.transaction() as session:
        if (project := session.get(Project, project_id)) is None:
            return []
        query = select(DataFile).filter_by(project_id=project.root_id).order_by(DataFile.created_at)
        files = list(session.scalars(query))
    for file in files:
        file.non_answers = project.question.non_answers
        if project.parent_id:
            text, *more = (file.questions_json or {}).get(project_id, [""])
            file.roles_json = file.roles_json | {"text": text, "more_text": more, "labels": None}
    return files


def load_table(workspace: Workspace, file: DataFile) -> Table:
    frame, infos = pd.read_parquet(table_path(workspace, file.project_id, file.id)), file.infos_json or []
    return Table(frame, file.headers, file.notes, infos=[ColumnInfo(**info) for info in infos])


def text_sources(files: list[DataFile]) -> list[list[Any]]:
    return [Source(f.id, f.roles.text, f.roles.more_text, f.non_answers).stored() for f in files if f.roles.text]


def texts_of(frame: pd.DataFrame, source: Source) -> list[str]:
    """A non-answer is a blank."""
    return joined_texts([without_non_answers(frame[column].tolist(), source.non_answers) for column in source.columns])


def load_texts(workspace: Workspace, project_id: str, sources: list[list[Any]]) -> list[str]:
    root_id, texts = get_project(workspace, project_id).root_id, []
    for source in (Source(*stored) for stored in sources):
        texts += texts_of(
            pd.read_parquet(table_path(workspace, root_id, source.file_id), columns=source.columns), source
        )
    return texts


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


def new_rows(workspace: Workspace, files: list[DataFile], frame: pd.DataFrame, roles: ColumnRoles) -> np.ndarray:
    """Which rows no file has yet, going by text and rating. Ten "Good" where there were seven are three new ones."""

    def identities(frame: pd.DataFrame, own: ColumnRoles) -> Iterable[tuple[int, float]]:
        rated = roles.rating and all(file.roles.rating for file in files)
        stars = np.nan_to_num(read_stars(frame[own.rating]), nan=-1) if rated else np.zeros(len(frame))
        return zip(text_keys(joined_texts([frame[c] for c in own.text_columns])).tolist(), stars.tolist(), strict=True)

    is_new = np.ones(len(frame), dtype=bool)
    for file in files:
        earlier = load_table(workspace, file).frame
        shared = [column for column in frame if column in earlier] if roles.text in earlier else []
        # Whole rows are matched first, so that of two like texts the old one is left out.
        left = np.ones(len(earlier), dtype=bool)
        whole: Iterable[Any] = (
            pd.util.hash_pandas_object(each[shared], index=False) if shared else [] for each in (frame, earlier)
        )
        for given, known in (whole, (identities(frame, roles), identities(earlier, file.roles))):
            waiting = defaultdict(list)
            for row, identity in enumerate(known):
                if left[row]:
                    waiting[identity].append(row)
            for row, identity in enumerate(given):
                if is_new[row] and waiting.get(identity):
                    is_new[row] = left[waiting[identity].pop()] = False
    return is_new


def change_file(workspace: Workspace, file_id: str, **values: Any) -> None:
    with workspace.transaction() as session:
        session.execute(update(DataFile).filter_by(id=file_id).values(**values))
