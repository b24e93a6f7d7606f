"""Discovered topics and their labels."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    owner = sa.ForeignKey("projects.id", ondelete="CASCADE", name="fk_discoveries_project_id")
    op.create_table(
        "discoveries",
        sa.Column("id", sa.Integer, nullable=False),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("inputs", "found_json", "labels_json")),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("project_id", sa.String, owner, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_discoveries"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_discoveries_project_id", "discoveries", ["project_id"])
