"""The database's tables. A change here needs a migration."""

import json
import secrets
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from sqlalchemy import JSON, ForeignKey, Index, MetaData, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.variables import Grouping
from seedtopics.codebook.topics import Codebook
from seedtopics.discovery.draft import Draft
from seedtopics.discovery.topics import Found, FoundTopic
from seedtopics.naming.names import TopicName
from seedtopics.study.design import Design, StudyTopic
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tagging.settings import Settings

_NEVER_REUSED = {"sqlite_autoincrement": True}


def new_id() -> str:
    return uuid.uuid4().hex


def new_token() -> str:
    """Return a link's token, in hexadecimal, since mail programs drop a closing hyphen from a link."""
    return secrets.token_hex(16)


def now() -> datetime:
    """Return the time in UTC, without a zone, since SQLite keeps none."""
    return datetime.now(UTC).replace(tzinfo=None)


class Record(DeclarativeBase):
    # SQLite migrations can alter only constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {dict[str, Any]: JSON, list[Any]: JSON}

    created_at: Mapped[datetime] = mapped_column(default=now)


class Numbered:
    """A row whose id is never used twice."""

    __table_args__: tuple[Any, ...] = (_NEVER_REUSED,)

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


class InProject:
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"), index=True)


class WithSettings:
    settings_json: Mapped[dict[str, Any]]

    @property
    def settings(self) -> Settings:
        return Settings(**self.settings_json)


@dataclass(frozen=True)
class Question:
    """An open question. `counts_non_answers` puts those in the base. A later one may share the first's codebook."""

    name: str = ""
    non_answers: list[str] = field(default_factory=list)
    counts_non_answers: bool = False
    shares_codebook: bool = False


class Source(NamedTuple):
    """Where a question's texts are in one file. It is stored as a list, of only the first two if the rest are empty."""

    file_id: str
    column: str
    more_columns: Sequence[str] = ()
    non_answers: Sequence[str] = ()

    @property
    def columns(self) -> list[str]:
        return [self.column, *self.more_columns]

    def stored(self) -> list[Any]:
        rest = [list(self.more_columns), list(self.non_answers)]
        return [self.file_id, self.column, *(rest if any(rest) else [])]


class Project(WithSettings, Record):
    """A project, which is its own first question; or with a `parent_id`, a later question of that project.

    All but the files and `groupings_json` belongs to a question, so `project_id` elsewhere is a question's.
    `colours` maps every topic id that it has had to its place in the palette.
    While `teaches` is on, each run learns from the checks. `preferences` is what the pages remember.
    `ranker_weights` are the supervised label ranker's, if a study has refitted them.
    """

    __tablename__ = "projects"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str]
    opened_at: Mapped[datetime] = mapped_column(default=now)
    colours: Mapped[dict[str, Any]] = mapped_column(default=dict)
    teaches: Mapped[bool] = mapped_column(default=False)
    preferences: Mapped[dict[str, Any]] = mapped_column(default=dict)
    ranker_weights: Mapped[dict[str, Any] | None]
    parent_id: Mapped[str | None] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))
    question_json: Mapped[dict[str, Any] | None]
    groupings_json: Mapped[dict[str, Any] | None]
    report_json: Mapped[dict[str, Any] | None]

    @property
    def root_id(self) -> str:
        return self.parent_id or self.id

    @property
    def codebook_owner_id(self) -> str:
        return self.root_id if self.question.shares_codebook else self.id

    @property
    def question(self) -> Question:
        return Question(**self.question_json or {})

    @property
    def report_edits(self) -> ReportEdits:
        return ReportEdits(**self.report_json or {})

    @property
    def groupings(self) -> dict[str, Grouping]:
        """By column."""
        return {column: Grouping(**stored) for column, stored in (self.groupings_json or {}).items()}


class DataFile(InProject, Record):
    """An uploaded table. Its cells are in a Parquet file. Its rows and their texts never change.

    `roles_json` has the first question's columns, and `questions_json` those of each later one that was asked, by id.
    `replaced_json` has, by file id, the earlier rows of the respondents who are here with new texts. `revision` rises
    when a later export updates the other cells.
    """

    __tablename__ = "files"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    rows: Mapped[int]
    headers: Mapped[list[Any]]
    notes: Mapped[list[Any]]
    roles_json: Mapped[dict[str, Any]]
    label_topics: Mapped[dict[str, Any]] = mapped_column(default=dict)
    blank_label_is_no_topic: Mapped[bool] = mapped_column(default=False)
    synthetic: Mapped[bool] = mapped_column(default=False)
    infos_json: Mapped[list[Any] | None]
    questions_json: Mapped[dict[str, Any] | None]
    replaced_json: Mapped[dict[str, Any] | None]
    revision: Mapped[int] = mapped_column(default=0, server_default="0")
    # Not stored: `list_files` sets it for the question that it lists them for.
    non_answers: Sequence[str] = ()
    __allow_unmapped__ = True

    @property
    def roles(self) -> ColumnRoles:
        return ColumnRoles.from_record(self.roles_json)


class CodebookVersion(Numbered, InProject, Record):
    """Every edit adds one; the latest is the project's codebook."""

    __tablename__ = "codebooks"

    topics: Mapped[list[Any]]

    @property
    def codebook(self) -> Codebook:
        return Codebook.from_records(self.topics)


class CheckEntry(Numbered, InProject, Record):
    """A `Check`, as it was given."""

    __tablename__ = "checks"

    text: Mapped[str]
    answers: Mapped[dict[str, Any]]
    queue: Mapped[str]
    imported: Mapped[bool] = mapped_column(default=False)
    saw_suggestions: Mapped[bool | None]
    in_bulk: Mapped[bool] = mapped_column(default=False, server_default="0")
    skipped_topic: Mapped[str | None]
    drawn_from: Mapped[list[Any] | None]


class CheckSet(Numbered, InProject, Record):
    """The checks as they were when a run was taught with them."""

    __tablename__ = "check_sets"

    checks: Mapped[list[Any]]


class Run(InProject, WithSettings, Record):
    """A finished tagging. `sources` are in the order of the tags' rows, and empty once all its files are removed.

    The last `later_files` of them were tagged by the model, which was fitted on the others.
    `settings` are those that were used, and `choices` those that the analyst had made, with None for a default.
    `method` is the same for runs whose stages were the same in every detail, the release and the head included.
    `kept_model` names a model that its sources cannot give again: one that was brought in, or lost a file.
    `tuned_on` counts the audited and labelled texts that its settings were chosen on, and is None if unrecorded.
    `rounds` has each topic's last `Round` on Teach, by id. A run that `is_round` gives way to the next round's.
    """

    __tablename__ = "runs"

    id: Mapped[str] = mapped_column(primary_key=True)
    codebook_id: Mapped[int] = mapped_column(ForeignKey("codebooks.id"))
    check_set_id: Mapped[int | None] = mapped_column(ForeignKey("check_sets.id"))
    sources: Mapped[list[Any]]
    seconds: Mapped[float]
    later_files: Mapped[int] = mapped_column(default=0, server_default="0")
    tuned_on: Mapped[dict[str, Any] | None]
    rounds: Mapped[dict[str, Any] | None]
    kept_model: Mapped[str | None]
    choices_json: Mapped[dict[str, Any]] = mapped_column(server_default="{}")
    method: Mapped[str] = mapped_column(server_default="")
    is_round: Mapped[bool] = mapped_column(default=False, server_default="0")

    @property
    def choices(self) -> Settings:
        return Settings(**self.choices_json)

    @property
    def file_ids(self) -> list[str]:
        return [source[0] for source in self.sources]


class Discovery(Numbered, InProject, Record):
    """Topics that were found, and their labels. `inputs` are its job's arguments."""

    __tablename__ = "discoveries"

    inputs: Mapped[dict[str, Any]]
    found_json: Mapped[dict[str, Any]]
    labels_json: Mapped[list[Any]]

    @property
    def found(self) -> Found:
        stored, draft = self.found_json, self.found_json.get("draft")
        draft = draft and Draft.from_record(draft)
        return Found([FoundTopic(**topic) for topic in stored["topics"]], stored["notes"], stored["tried"], draft)

    @property
    def labels(self) -> list[TopicName]:
        return [TopicName(**name) for name in self.labels_json]


class Study(Numbered, InProject, Record):
    """A label study. `state` is draft, open or closed. Only a draft can change what it asks."""

    __tablename__ = "studies"

    name: Mapped[str]
    state: Mapped[str] = mapped_column(default="draft")
    design_json: Mapped[dict[str, Any]]

    @property
    def design(self) -> Design:
        return _design(json.dumps(self.design_json))


@lru_cache(maxsize=8)
def _design(stored: str) -> Design:
    """Parse a design, and keep it: every answer to a survey needs it, and it works out the asked labels only once."""
    record = json.loads(stored)
    topics = [StudyTopic(**topic) for topic in record["topics"]]
    labels = [TopicName(**label) for label in record["labels"]]
    return Design(**record | {"topics": topics, "labels": labels})


class Link(Numbered, Record):
    """A way into a study. `kind` is shared, personal (for the rater in `name`) or analyst."""

    __tablename__ = "links"

    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), index=True)
    token: Mapped[str] = mapped_column(default=new_token, index=True, unique=True)
    kind: Mapped[str]
    name: Mapped[str] = mapped_column(default="")
    revoked: Mapped[bool] = mapped_column(default=False)


class Rater(Numbered, Record):
    """One person's survey. `device` is the cookie that tells apart the raters of a shared link."""

    __tablename__ = "raters"
    __table_args__ = (Index("ix_raters_device", "link_id", "device"), _NEVER_REUSED)

    link_id: Mapped[int] = mapped_column(ForeignKey("links.id", ondelete="CASCADE"), index=True)
    device: Mapped[str]
    excluded: Mapped[bool] = mapped_column(default=False, server_default="0")


class Answer(Numbered, Record):
    """A label that was dealt to a rater, and its rating once it has one. They are shown in the order of their ids."""

    __tablename__ = "answers"
    __table_args__ = (Index("ix_answers_open", "created_at", sqlite_where=text("rating IS NULL")), _NEVER_REUSED)

    rater_id: Mapped[int] = mapped_column(ForeignKey("raters.id", ondelete="CASCADE"), index=True)
    question: Mapped[int]
    topic_id: Mapped[str]
    label: Mapped[str]
    distractor: Mapped[bool]
    rating: Mapped[int | None]


class Tally(Record):
    """How many ratings that count a label has. It follows from the answers, so archives leave it out."""

    __tablename__ = "tallies"

    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)
    topic_id: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    ratings: Mapped[int]


class Job(Numbered, InProject, Record):
    """A task for the worker. `state` goes from queued to running, then to done, failed or cancelled."""

    __tablename__ = "jobs"

    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    state: Mapped[str] = mapped_column(default="queued")
    step: Mapped[str] = mapped_column(default="Waiting to start")
    fraction: Mapped[float] = mapped_column(default=0.0)
    seconds_left: Mapped[float | None]
    cancel_requested: Mapped[bool] = mapped_column(default=False)
    error: Mapped[str | None]

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")
