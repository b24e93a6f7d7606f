"""Removing a file from a project, with all that was worked out from it."""

import shutil

from sqlalchemy import delete, select

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import UNFINISHED
from seedtopics.workspace.files import table_path
from seedtopics.workspace.jobs.tagging import is_running
from seedtopics.workspace.runs import list_runs, run_folder
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile, Discovery, Job, Run


def remove_file(workspace: Workspace, file: DataFile) -> None:
    """Remove a file, and with it the runs, discoveries and cached data that hold its texts. Checks and studies stay."""
    if is_running(workspace, file.project_id):
        raise SeedtopicsError("A run is reading this file; wait for it or cancel it first.")
    runs = [run for run in list_runs(workspace, file.project_id) if file.id in dict(run.sources)]
    with workspace.transaction() as session:
        # A job's arguments may hold one of the texts.
        session.execute(delete(Job).filter_by(project_id=file.project_id))
        for discovery in session.scalars(select(Discovery).filter_by(project_id=file.project_id)).all():
            if file.id in dict(discovery.inputs["sources"]):
                session.delete(discovery)
        session.execute(delete(Run).where(Run.id.in_([run.id for run in runs])))
        session.execute(delete(DataFile).filter_by(id=file.id))
    table_path(workspace, file.project_id, file.id).unlink(missing_ok=True)
    unfinished = workspace.project_folder(file.project_id) / UNFINISHED
    for folder in [workspace.cache_folder(file.project_id), unfinished, *(run_folder(workspace, run) for run in runs)]:
        shutil.rmtree(folder, ignore_errors=True)
