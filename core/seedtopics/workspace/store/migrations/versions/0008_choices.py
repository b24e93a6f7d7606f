"""What the analyst chose for each run, which runs are rounds, and the rows that each discovery searched."""

from functools import partial
from pathlib import Path

import sqlalchemy as sa
from alembic import context, op

from seedtopics.workspace.store.row_upgrades import discovery_with_rows, run_with_choices, without_retired_stages

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("runs", sa.Column("choices_json", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("runs", sa.Column("method", sa.String, nullable=False, server_default=""))
    op.add_column("runs", sa.Column("is_round", sa.Boolean, nullable=False, server_default="0"))
    database, home = op.get_bind(), context.config.attributes["home"]
    projects, runs, discoveries, jobs = (
        sa.Table(name, sa.MetaData(), autoload_with=database) for name in ("projects", "runs", "discoveries", "jobs")
    )
    for project in map(dict, database.execute(projects.select()).mappings().all()):
        id, preferences = project["id"], project["preferences"]
        round_id, settings = preferences.pop("round_run", None), without_retired_stages(project["settings_json"])
        database.execute(projects.update().filter_by(id=id).values(settings_json=settings, preferences=preferences))
        for run in map(dict, database.execute(runs.select().filter_by(project_id=id)).mappings().all()):
            changed = run_with_choices(run, project) | {"is_round": run["id"] == round_id}
            database.execute(runs.update().filter_by(id=run["id"]).values(changed))
        for found in database.execute(discoveries.select().filter_by(project_id=id)).all():
            inputs = discovery_with_rows(found.inputs, partial(_read, home / "projects" / id))
            database.execute(discoveries.update().filter_by(id=found.id).values(inputs=inputs))
    # A job's arguments have changed, and no job holds anybody's work.
    database.execute(jobs.delete().where(jobs.c.state.not_in(["queued", "running"])))
    database.execute(jobs.update().values(state="failed", arguments={}, error="The app was upgraded; start it again."))


def _read(folder: Path, name: str) -> bytes:
    return (folder / name).read_bytes()
