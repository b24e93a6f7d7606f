"""What an archive's project.json holds: the project's rows, table by table. Reading checks every value's type."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NaiveDatetime, create_model

from seedtopics.discovery.topics import Found
from seedtopics.naming.topic_labels import Label
from seedtopics.study.design import Design
from seedtopics.tables.columns import ColumnRoles
from seedtopics.tagging.settings import Settings
from seedtopics.workspace.store import schema
from seedtopics.workspace.store.schema import Record

# Raise this when a column is added or changes its meaning, and read the older versions too.
FORMAT_VERSION = 1
# A table comes after those that it refers to. Jobs stay behind.
TABLES: tuple[type[Record], ...] = (
    schema.Project, schema.DataFile, schema.CodebookVersion, schema.CheckEntry, schema.CheckSet, schema.Run,
    schema.Discovery, schema.Study, schema.Link, schema.Rater, schema.Answer,
)  # fmt: skip
# A link's token is a key to the machine that made it. The pages' preferences name its runs and its address.
_LEFT_OUT = ("token", "preferences", "opened_at")

_Queue = Literal["audit", "teaching"]
_Sources = list[tuple[str, str]]


@dataclass
class _Topic:
    name: str
    seeds: list[str]
    exclude: list[str]
    id: Annotated[str, Field(pattern=r"^[\w-]+$")]


@dataclass
class _Check:
    text: str
    answers: dict[str, bool]
    queue: _Queue


@dataclass
class _DiscoveryInputs:
    sources: _Sources
    untagged_in: str | None
    settings: dict[str, str | None]
    count: int | None
    seed: int
    input: str
    ranker_weights: dict[str, float] | None = None


def _askable(design: Design) -> Design:
    if min(design.depth, design.questions, design.labels_a_question) < 1:
        raise ValueError("a survey with no question would never end")
    return design


# By column, where its Python type says too little.
_SHAPES: dict[str, Any] = {
    "created_at": NaiveDatetime,
    "settings_json": Annotated[Settings, AfterValidator(lambda settings: Settings.checked(**vars(settings)))],
    "colours": dict[str, Annotated[int, Field(ge=0)]],
    "ranker_weights": dict[str, float],
    "headers": list[str],
    "notes": list[str],
    "roles_json": ColumnRoles,
    "label_topics": dict[str, str | None],
    "topics": list[_Topic],
    "answers": dict[str, bool],
    "queue": _Queue,
    "checks": list[_Check],
    "sources": _Sources,
    "inputs": _DiscoveryInputs,
    "found_json": Found,
    "labels_json": list[Label],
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
