"""Raters whom the analyst excludes, and what lets a survey be dealt without reading every answer."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("raters", sa.Column("excluded", sa.Boolean, nullable=False, server_default="0"))
    op.create_index("ix_raters_device", "raters", ["link_id", "device"])
    op.create_index("ix_answers_open", "answers", ["created_at"], sqlite_where=sa.text("rating IS NULL"))
    belongs = sa.ForeignKey("studies.id", ondelete="CASCADE", name="fk_tallies_study_id")
    op.create_table(
        "tallies",
        sa.Column("study_id", sa.Integer, belongs, nullable=False),
        sa.Column("topic_id", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("ratings", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("study_id", "topic_id", "key", name="pk_tallies"),
    )
