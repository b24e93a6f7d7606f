"""How each check was given, what settings were tuned on, and rounds. Earlier rows leave these unrecorded."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("checks", sa.Column("saw_suggestions", sa.Boolean))
    op.add_column("checks", sa.Column("in_bulk", sa.Boolean, nullable=False, server_default="0"))
    op.add_column("checks", sa.Column("skipped_topic", sa.String))
    op.add_column("checks", sa.Column("drawn_from", sa.JSON))
    op.add_column("runs", sa.Column("tuned_on", sa.JSON))
    op.add_column("runs", sa.Column("rounds", sa.JSON))
