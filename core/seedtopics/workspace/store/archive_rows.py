"""What an archive's project.json holds: the project's rows, table by table. Reading checks every value's type."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NaiveDatetime, create_model

from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.variables import Grouping
from seedtopics.codebook.topics import Codebook
from seedtopics.discovery.topics import Found
from seedtopics.naming.names import TopicName
from seedtopics.study.design import Design
from seedtopics.tables.kinds import ColumnInfo
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tagging.settings import Settings
from seedtopics.versions import Upgrade
from seedtopics.workspace.store import schema
from seedtopics.workspace.store.row_upgrades import (
    discovery_with_rows,
    roles_with_corrections,
    run_with_choices,
    without_retired_stages,
)
from seedtopics.workspace.store.schema import Record


def _adding(**added: dict[str, Any]) -> Upgrade:
    """Return an upgrade that adds columns, given by table with what earlier rows hold in them."""
    return lambda index: index.update({table: [row | new for row in index[table]] for table, new in added.items()})


def _record_choices(index: dict[str, Any]) -> None:
    projects = {project["id"]: project for project in index["projects"]}
    for run in index["runs"]:
        run |= run_with_choices(run, projects[run["project_id"]]) | {"is_round": False}
    for project in index["projects"]:
        project["settings_json"] = without_retired_stages(project["settings_json"])
    for discovery in index["discoveries"]:
        discovery["inputs"] = discovery_with_rows(discovery["inputs"], index["read"])


def _record_corrections(index: dict[str, Any]) -> None:
    for file in index["files"]:
        file |= {"roles_json": roles_with_corrections(file["roles_json"]), "replaced_json": None, "revision": 0}


# Each changes project.json into the next version's. A column that is added, or changes its meaning, needs one.
# Under "read" is a function that gives another member of the archive. Version 2 has the rows of version 1.
UPGRADES: list[Upgrade] = [
    _adding(),
    _adding(
        checks={"saw_suggestions": None, "in_bulk": False, "skipped_topic": None, "drawn_from": None},
        runs={"tuned_on": None, "rounds": None},
    ),
    _adding(
        projects={"parent_id": None, "question_json": None, "groupings_json": None, "report_json": None},
        files={"infos_json": None, "questions_json": None},
        runs={"kept_model": None},
    ),
    _adding(raters={"excluded": False}),
    _record_choices,
    _record_corrections,
]
# A table comes after those that it refers to. Jobs and tallies stay behind.
TABLES: tuple[type[Record], ...] = (
    schema.Project, schema.DataFile, schema.CodebookVersion, schema.CheckEntry, schema.CheckSet, schema.Run,
    schema.Discovery, schema.Study, schema.Link, schema.Rater, schema.Answer,
)  # fmt: skip
# A link's token is a key to the machine that made it. The pages' preferences name its runs and its address.
_LEFT_OUT = ("token", "preferences", "opened_at")

_Queue = Literal["audit", "teaching"]
_Settings = Annotated[Settings, AfterValidator(lambda settings: Settings.checked(**vars(settings)))]
_Sources = list[tuple[str, str] | tuple[str, str, list[str], list[str]]]


@dataclass
class _Check:
    text: str
    answers: dict[str, bool]
    queue: _Queue
    in_bulk: bool = False


@dataclass
class _DiscoveryInputs:
    sources: _Sources
    settings: dict[str, str | None]
    count: int | None
    seed: int
    input: str
    ranker_weights: dict[str, float] | None
    rows: Annotated[str, Field(pattern="^([0-9a-f]{2})*$")] | None
    filter: str | None


def whole_topics(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    # Pages use an id as it stands.
    if not all(re.fullmatch(r"[\w-]+", str(record.get("id", ""))) for record in records):
        raise ValueError("a topic has no id, or not one that was made here")
    return Codebook.from_records(records).to_records()


def _rising(grouping: Grouping) -> Grouping:
    if grouping.cuts != sorted(set(grouping.cuts)):
        raise ValueError("its bands overlap")
    return grouping


def _askable(design: Design) -> Design:
    if min(design.depth, design.questions, design.labels_a_question) < 1:
        raise ValueError("a survey with no question would never end")
    return design


# By column, where its Python type says too little.
_SHAPES: dict[str, Any] = {
    "created_at": NaiveDatetime,
    "settings_json": _Settings,
    "choices_json": _Settings,
    "colours": dict[str, Annotated[int, Field(ge=0)]],
    "ranker_weights": dict[str, float],
    "headers": list[str],
    "notes": list[str],
    "roles_json": ColumnRoles,
    "label_topics": dict[str, str | None],
    "topics": Annotated[list[dict[str, Any]], AfterValidator(whole_topics)],
    "answers": dict[str, bool],
    "queue": _Queue,
    "checks": list[_Check],
    "question_json": schema.Question,
    "groupings_json": dict[str, Annotated[Grouping, AfterValidator(_rising)]],
    "report_json": ReportEdits,
    "infos_json": list[ColumnInfo],
    "questions_json": dict[str, Annotated[list[str], Field(min_length=1)]],
    "replaced_json": dict[str, list[Annotated[int, Field(ge=0)]]],
    "kept_model": Annotated[str, Field(pattern="^[0-9a-f]{32}$")],
    "drawn_from": list[str],
    "tuned_on": dict[Literal["audited", "labelled"], int],
    "rounds": dict[str, tuple[int, int, int, int]],
    "sources": _Sources,
    "inputs": _DiscoveryInputs,
    "found_json": Found,
    "labels_json": list[TopicName],
    "design_json": Annotated[Design, AfterValidator(_askable)],
    "state": Literal["draft", "open", "closed"],
    "kind": Literal["shared", "personal", "analyst"],
    "rating": Literal[0, 1, 2, 3],
}


def dump_row(record: Record) -> dict[str, Any]:
    return _row_type(type(record)).model_validate(record, from_attributes=True).model_dump(mode="json")


def load_row(table: type[Record], row: object) -> dict[str, Any]:
    checked = _row_type(table).model_validate(row)
    return checked.model_dump(mode="json") | {"created_at": vars(checked)["created_at"]}


@cache
def _row_type(table: type[Record]) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for column in table.__table__.columns:
        if column.name not in _LEFT_OUT:
            shape = _SHAPES.get(column.name) or column.type.python_type
            fields[column.name] = shape | None if column.nullable else shape
    return create_model(table.__name__, __config__=ConfigDict(allow_inf_nan=False), **fields)
