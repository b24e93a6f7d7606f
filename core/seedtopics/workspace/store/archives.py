"""A project as one zip, to take to another machine.

An archive is untrusted. Its members are only looked up by name, and are written anew under ids that are made here.
"""

import json
import shutil
import zipfile
from collections import defaultdict
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

from safetensors.numpy import load
from sqlalchemy import Select, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.tables.kinds import own_values
from seedtopics.tables.limits import check_unpacked
from seedtopics.tables.reader import TableReader
from seedtopics.tagging.saving import DAMAGE, DESCRIPTION, WEIGHTS, ModelFiles, unpack
from seedtopics.tagging.tags import Tags
from seedtopics.versions import upgrade
from seedtopics.workspace.store.archive_rows import TABLES, UPGRADES, dump_row, load_row
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import Answer, DataFile, Link, Project, Rater, Record, Source, Study, new_id

_INDEX, _TITLES = "project.json", "titles.json"
_RUN_FILES = ("tags.safetensors", f"model/{DESCRIPTION}", f"model/{WEIGHTS}")

Rows = dict[str, list[dict[str, Any]]]


def write_archive(workspace: Workspace, project_id: str, file: BinaryIO) -> None:
    """Write a project with all its questions: everything but the cache, the jobs and the links' tokens."""
    with workspace.transaction() as session:
        require_project(session, project_id)
        ids = [project_id, *session.scalars(select(Project.id).filter_by(parent_id=project_id))]
        records = {table.__tablename__: session.scalars(_project_rows(table, ids)).all() for table in TABLES}
    rows = {name: list(map(dump_row, found)) for name, found in records.items()}
    members = {f"files/{file['id']}.parquet": project_id for file in rows["files"]}
    for run in rows["runs"]:
        members |= {f"runs/{run['id']}/{name}": run["project_id"] for name in _RUN_FILES}
        members |= dict.fromkeys(_kept_files(run), run["project_id"])
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_INDEX, json.dumps({"format_version": len(UPGRADES) + 1, **rows}))
        for name, owner in members.items():
            archive.write(workspace.project_folder(owner) / name, name)
        for row in rows["projects"]:
            if (titles := workspace.project_folder(row["id"]) / _TITLES).is_file():
                archive.write(titles, _titles_member(row))


def _kept_files(run: dict[str, Any]) -> list[str]:
    return [f"models/{run['kept_model']}/{name}" for name in (DESCRIPTION, WEIGHTS) if run["kept_model"]]


def _titles_member(project: dict[str, Any]) -> str:
    return f"questions/{project['id']}/{_TITLES}" if project["parent_id"] else _TITLES


def _project_rows(table: type[Record], project_ids: list[str]) -> Select[Any]:
    """Return a query for a table's rows in these questions. The project's own row comes before its later questions'."""
    query = select(table).order_by(Project.created_at if table is Project else table.__table__.c.id)
    owners: list[Any] = [table]
    if table in (chain := [Answer, Rater, Link, Study]):
        owners = chain[chain.index(table) :]
    for owner in owners[1:]:
        query = query.join(owner)
    return query.where((Project.id if table is Project else owners[-1].project_id).in_(project_ids))


def read_archive(workspace: Workspace, file: BinaryIO, name: str) -> Project:
    """Add its project, whole or not at all. Open studies come closed, and every link gets a new token."""
    staging = workspace.home / "importing" / new_id()
    moved: list[Path] = []
    try:
        with zipfile.ZipFile(file) as archive:
            check_unpacked(archive)
            if DESCRIPTION in archive.namelist():
                raise SeedtopicsError("it is a saved model, not a project; choose “Use a saved model” on Topics")
            index = json.loads(unpack(archive, _INDEX)) | {"read": partial(unpack, archive)}
            upgrade(index, UPGRADES)
            rows = {
                table.__tablename__: [load_row(table, row) for row in index[table.__tablename__]] for table in TABLES
            }
            ids = {row["id"]: new_id() for table in ("projects", "files", "runs") for row in rows[table]}
            _check_whole(rows)
            _stage(archive, rows, ids, staging)
        with workspace.transaction() as session:
            project = _insert(session, rows, ids)
            for folder in list(staging.iterdir()):
                place = workspace.project_folder(folder.name)
                place.parent.mkdir(exist_ok=True)
                moved.append(folder.rename(place))
        staging.rmdir()
    except BaseException as error:
        for folder in (staging, *moved):
            shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, SeedtopicsError):
            raise SeedtopicsError(f"Cannot import “{name}”: {str(error).rstrip('.')}.") from error
        if isinstance(error, (*DAMAGE, IntegrityError, OverflowError)):
            raise SeedtopicsError(f"“{name}” is not a project's archive, or is damaged; export it again.") from error
        raise
    return project


def _check_whole(rows: Rows) -> None:
    """Check what the pages take for granted, beyond each value's type and what the ids refer to."""
    root, *later = rows["projects"]
    _require(root["parent_id"] is None and all(question["parent_id"] == root["id"] for question in later))
    _require(all(file["project_id"] == root["id"] for file in rows["files"]))
    sizes = {file["id"]: file["rows"] for file in rows["files"]}
    replaced = (pair for file in rows["files"] for pair in (file["replaced_json"] or {}).items())
    _require(all(max(numbers, default=0) < sizes[id] for id, numbers in replaced if id in sizes))
    for project in rows["projects"]:
        versions = [version["topics"] for version in rows["codebooks"] if version["project_id"] == project["id"]]
        _require(bool(versions) and {topic["id"] for topics in versions for topic in topics} <= set(project["colours"]))
    opened = {study["id"] for study in rows["studies"] if study["state"] != "draft"}
    rated_by_analyst = {link["study_id"] for link in rows["links"] if link["kind"] == "analyst"}
    _require(opened <= rated_by_analyst)


def _stage(archive: zipfile.ZipFile, rows: Rows, ids: dict[str, str], staging: Path) -> None:
    """Check the archive's files, and write them into a folder for each question."""
    (folder := staging / ids[rows["projects"][0]["id"]] / "files").mkdir(parents=True)
    sizes: dict[tuple[str, str], int] = {}
    for row in rows["files"]:
        frame = TableReader(unpack(archive, f"files/{row['id']}.parquet"), "a table.parquet").read().frame
        named = {name for name in row["roles_json"].values() if isinstance(name, str)}
        named.update(row["roles_json"]["more_text"], *(row["questions_json"] or {}).values())
        _require(frame.shape == (row["rows"], len(row["headers"])) and named <= set(frame.columns))
        _require(len(row["infos_json"] or []) <= len(row["headers"]))
        for (_, cells), info in zip(frame.items(), row["infos_json"] or [], strict=False):
            own_values(cells, info["kind"])
        frame.to_parquet(folder / f"{ids[row['id']]}.parquet", index=False)
        sizes |= {(row["id"], column): len(frame) for column in frame.columns}
    codebooks = {version["id"]: Codebook.from_records(version["topics"]) for version in rows["codebooks"]}
    for row in rows["runs"]:
        tagged, described, weights = (unpack(archive, f"runs/{row['id']}/{name}") for name in _RUN_FILES)
        tags = Tags.from_arrays(load(tagged), codebooks[row["codebook_id"]])
        sources, folder = [Source(*source) for source in row["sources"]], staging / ids[row["project_id"]]
        _require(tags.is_whole(sum(min(sizes[each.file_id, c] for c in each.columns) for each in sources)))
        if kept := [unpack(archive, name) for name in _kept_files(row)]:
            ModelFiles.checked(kept[0], kept[1], "").write(folder / "models" / row["kept_model"])
        tags.save(folder / "runs" / ids[row["id"]] / _RUN_FILES[0])
        ModelFiles.checked(described, weights, "").write(folder / "runs" / ids[row["id"]] / "model")
    for row in rows["projects"]:
        if (member := _titles_member(row)) in archive.namelist():
            titles = {title: float(rank) for title, rank in json.loads(unpack(archive, member)).items()}
            with writing(staging / ids[row["id"]] / _TITLES) as scratch:
                scratch.write_text(json.dumps(titles), encoding="utf-8")


def _insert(session: Session, rows: Rows, ids: dict[str, str]) -> Project:
    """Add the rows. Every reference is looked up among the archive's own, so none can reach another project's."""
    renumbered: dict[str, dict[Any, Any]] = defaultdict(lambda: {None: None})
    renumbered["projects"] |= {row["id"]: ids[row["id"]] for row in rows["projects"]}
    for table in TABLES:
        references = {key.parent.name: renumbered[key.column.table.name] for key in table.__table__.foreign_keys}
        records: dict[Any, Any] = {}
        for row in rows[table.__tablename__]:
            values = row | {name: new[row[name]] for name, new in references.items()} | {"id": ids.get(row["id"])}
            _require(row["id"] not in records)
            records[row["id"]] = table(**values | _changed(session, table, row, ids))
        session.add_all(records.values())
        session.flush()
        renumbered[table.__tablename__] |= {id: record.id for id, record in records.items()}
    return session.get_one(Project, ids[rows["projects"][0]["id"]])


def _changed(session: Session, table: type[Record], row: dict[str, Any], ids: dict[str, str]) -> dict[str, Any]:
    def sources(row: dict[str, Any]) -> dict[str, Any]:
        return {"sources": [[ids[id], *rest] for id, *rest in row["sources"]]}

    if table is Project:
        return {} if row["parent_id"] else {"name": unused_name(session, row["name"])}
    if table is DataFile:
        # A file whose rows this one replaced may have been removed since.
        replaced = {ids[id]: rows for id, rows in (row["replaced_json"] or {}).items() if id in ids}
        asked = {ids[id]: columns for id, columns in (row["questions_json"] or {}).items()}
        return {"questions_json": asked or None, "replaced_json": replaced or None}
    if inputs := row.get("inputs"):
        return {"inputs": inputs | sources(inputs)}
    if row.get("state") == "open":
        return {"state": "closed"}
    return sources(row) if "sources" in row else {}


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the archive's parts disagree")


def unused_name(session: Session, name: str) -> str:
    """Return the name, numbered if it is taken."""
    taken = set(map(str.casefold, session.scalars(select(Project.name))))
    return next(numbered for n in count(1) if (numbered := name if n == 1 else f"{name} ({n})").casefold() not in taken)
