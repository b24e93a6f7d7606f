"""Corrections to a file's columns, and the earlier rows that a file replaces."""

import sqlalchemy as sa
from alembic import op

from seedtopics.workspace.store.row_upgrades import roles_with_corrections

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("files", sa.Column("replaced_json", sa.JSON))
    op.add_column("files", sa.Column("revision", sa.Integer, nullable=False, server_default="0"))
    database = op.get_bind()
    files = sa.Table("files", sa.MetaData(), autoload_with=database)
    for file in database.execute(files.select()).all():
        database.execute(
            files.update().filter_by(id=file.id).values(roles_json=roles_with_corrections(file.roles_json))
        )
