"""Several questions, regrouped variables, columns' kinds, a report's edits, and models that outlive their files."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    with op.batch_alter_table("projects") as projects:
        projects.add_column(sa.Column("parent_id", sa.String))
        projects.add_column(sa.Column("question_json", sa.JSON))
        projects.add_column(sa.Column("groupings_json", sa.JSON))
        projects.add_column(sa.Column("report_json", sa.JSON))
        projects.create_foreign_key("fk_projects_parent_id", "projects", ["parent_id"], ["id"], ondelete="CASCADE")
    op.add_column("files", sa.Column("infos_json", sa.JSON))
    op.add_column("files", sa.Column("questions_json", sa.JSON))
    op.add_column("runs", sa.Column("kept_model", sa.String))
