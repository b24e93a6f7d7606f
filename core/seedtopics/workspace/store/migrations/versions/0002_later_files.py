"""A run may tag files that its model was not fitted on."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("runs", sa.Column("later_files", sa.Integer, nullable=False, server_default="0"))
