"""Label studies, with their links, raters and answers."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _table(name: str, owner: str, owner_table: str, owner_type: type, *columns: sa.Column) -> None:
    belongs = sa.ForeignKey(f"{owner_table}.id", ondelete="CASCADE", name=f"fk_{name}_{owner}")
    op.create_table(
        name,
        sa.Column("id", sa.Integer, nullable=False),
        *columns,
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column(owner, owner_type, belongs, nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        sqlite_autoincrement=True,
    )
    op.create_index(f"ix_{name}_{owner}", name, [owner])


def _required(kind: type, *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.add_column("projects", sa.Column("ranker_weights", sa.JSON))
    study = [*_required(sa.String, "name", "state"), *_required(sa.JSON, "design_json")]
    _table("studies", "project_id", "projects", sa.String, *study)
    link = [*_required(sa.String, "token", "kind", "name"), *_required(sa.Boolean, "revoked")]
    _table("links", "study_id", "studies", sa.Integer, *link)
    op.create_index("ix_links_token", "links", ["token"], unique=True)
    _table("raters", "link_id", "links", sa.Integer, *_required(sa.String, "device"))
    answer = [*_required(sa.Integer, "question"), *_required(sa.String, "topic_id", "label")]
    answer += [*_required(sa.Boolean, "distractor"), sa.Column("rating", sa.Integer)]
    _table("answers", "rater_id", "raters", sa.Integer, *answer)
