"""Projects, files, codebooks, checks, runs and jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(**types: type[sa.types.TypeEngine]) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False) for name, kind in {**types, "created_at": sa.DateTime}.items()]


def _project_table(name: str, *columns: sa.schema.SchemaItem, autoincrement: bool = False) -> None:
    owner = sa.ForeignKey("projects.id", ondelete="CASCADE", name=f"fk_{name}_project_id")
    op.create_table(
        name,
        *columns,
        sa.Column("project_id", sa.String, owner, nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        sqlite_autoincrement=autoincrement,
    )
    op.create_index(f"ix_{name}_project_id", name, ["project_id"])


def upgrade() -> None:
    op.create_table(
        "projects",
        *_required(id=sa.String, name=sa.String, opened_at=sa.DateTime, settings_json=sa.JSON, colours=sa.JSON),
        sa.Column("teaches", sa.Boolean, nullable=False),
        sa.Column("preferences", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_projects"),
    )
    _project_table(
        "files",
        *_required(
            id=sa.String,
            name=sa.String,
            rows=sa.Integer,
            headers=sa.JSON,
            notes=sa.JSON,
            roles_json=sa.JSON,
            label_topics=sa.JSON,
            blank_label_is_no_topic=sa.Boolean,
            synthetic=sa.Boolean,
        ),
    )
    _project_table("codebooks", *_required(id=sa.Integer, topics=sa.JSON), autoincrement=True)
    _project_table(
        "checks",
        *_required(id=sa.Integer, text=sa.String, answers=sa.JSON, queue=sa.String, imported=sa.Boolean),
        autoincrement=True,
    )
    _project_table("check_sets", *_required(id=sa.Integer, checks=sa.JSON), autoincrement=True)
    _project_table(
        "runs",
        *_required(id=sa.String, codebook_id=sa.Integer, sources=sa.JSON, settings_json=sa.JSON, seconds=sa.Double),
        sa.ForeignKeyConstraint(["codebook_id"], ["codebooks.id"], name="fk_runs_codebook_id"),
        sa.Column("check_set_id", sa.Integer, sa.ForeignKey("check_sets.id", name="fk_runs_check_set_id")),
    )
    _project_table(
        "jobs",
        *_required(
            id=sa.Integer,
            kind=sa.String,
            arguments=sa.JSON,
            state=sa.String,
            step=sa.String,
            fraction=sa.Double,
            cancel_requested=sa.Boolean,
        ),
        sa.Column("seconds_left", sa.Double),
        sa.Column("error", sa.String),
        autoincrement=True,
    )
