"""The tables of the first release, whose databases are at revision 0004."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy import JSON, Boolean, DateTime, Double, Integer, String

revision = "0004"
down_revision = None

# An owner's column and table.
_PROJECT = "project_id", "projects"


def upgrade() -> None:
    op.create_table(
        "projects",
        *_required(id=String, name=String, opened_at=DateTime, settings_json=JSON, colours=JSON, created_at=DateTime),
        *_required(teaches=Boolean, preferences=JSON),
        sa.Column("ranker_weights", JSON),
        sa.PrimaryKeyConstraint("id", name="pk_projects"),
    )
    files = _required(id=String, name=String, rows=Integer, headers=JSON, notes=JSON, roles_json=JSON)
    files += _required(label_topics=JSON, blank_label_is_no_topic=Boolean, synthetic=Boolean)
    _table("files", _PROJECT, files)
    _table("codebooks", _PROJECT, _required(id=Integer, topics=JSON))
    _table("checks", _PROJECT, _required(id=Integer, text=String, answers=JSON, queue=String, imported=Boolean))
    _table("check_sets", _PROJECT, _required(id=Integer, checks=JSON))
    _table(
        "runs",
        _PROJECT,
        _required(id=String, codebook_id=Integer, sources=JSON, settings_json=JSON, seconds=Double),
        sa.ForeignKeyConstraint(["codebook_id"], ["codebooks.id"], name="fk_runs_codebook_id"),
        sa.Column("check_set_id", Integer, sa.ForeignKey("check_sets.id", name="fk_runs_check_set_id")),
    )
    op.add_column("runs", sa.Column("later_files", Integer, nullable=False, server_default="0"))
    jobs = _required(id=Integer, kind=String, arguments=JSON, state=String, step=String, fraction=Double)
    jobs += _required(cancel_requested=Boolean)
    _table("jobs", _PROJECT, jobs, sa.Column("seconds_left", Double), sa.Column("error", String))
    _table("discoveries", _PROJECT, _required(id=Integer, inputs=JSON, found_json=JSON, labels_json=JSON))

    _table("studies", _PROJECT, _required(id=Integer, name=String, state=String, design_json=JSON))
    links = _required(id=Integer, token=String, kind=String, name=String, revoked=Boolean)
    _table("links", ("study_id", "studies"), links)
    op.create_index("ix_links_token", "links", ["token"], unique=True)
    _table("raters", ("link_id", "links"), _required(id=Integer, device=String))
    answers = _required(id=Integer, question=Integer, topic_id=String, label=String, distractor=Boolean)
    _table("answers", ("rater_id", "raters"), [*answers, sa.Column("rating", Integer)])


def _required(**types: type[sa.types.TypeEngine]) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def _table(name: str, owner: tuple[str, str], columns: list[sa.Column], *later: sa.schema.SchemaItem) -> None:
    """Create a table whose rows go when their owner does. `columns` start with the id, and `later` follow the date."""
    owner_id, owner_table = owner
    belongs = sa.ForeignKey(f"{owner_table}.id", ondelete="CASCADE", name=f"fk_{name}_{owner_id}")
    op.create_table(
        name,
        *columns,
        sa.Column("created_at", DateTime, nullable=False),
        *later,
        sa.Column(owner_id, String if owner == _PROJECT else Integer, belongs, nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        sqlite_autoincrement=isinstance(columns[0].type, Integer),
    )
    op.create_index(f"ix_{name}_{owner_id}", name, [owner_id])
