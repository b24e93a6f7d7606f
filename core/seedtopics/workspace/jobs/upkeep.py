"""Keeping a home folder in order: what killed processes left behind, and the caches' size."""

import shutil
import time

from sqlalchemy import select

from seedtopics.cache import cache_cap, trim
from seedtopics.folders import remove_abandoned
from seedtopics.workspace.files import remove_table
from seedtopics.workspace.projects import remove_leftovers
from seedtopics.workspace.queue import fail_abandoned
from seedtopics.workspace.runs.starting import TAG_JOB, RunOrder
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.doomed import doomed
from seedtopics.workspace.store.schema import Job, Project, Run

# An import of a project or a model that is younger than this may still be under way.
_SECONDS_TO_FINISH = 3600
_NEARLY_FULL_BYTES = 100 * 10**6


def recover(workspace: Workspace) -> None:
    """Remove what killed processes left. It is for a worker that has just started, and so alone writes runs."""
    remove_abandoned(workspace.home)
    with workspace.transaction() as session:
        waiting = session.scalars(select(Job).filter_by(kind=TAG_JOB, state="queued"))
        known = {RunOrder.of(job).inputs.kept_model for job in waiting}
        known |= {*session.scalars(select(Run.id)), *session.scalars(select(Run.kept_model))}
        projects = list(session.scalars(select(Project.id)))
    # Without a mark, a folder that the database lacks is left alone: it may be the only copy of somebody's work.
    for folder in doomed(workspace.home / "projects"):
        remove_leftovers(workspace, folder.name)
    for folder in map(workspace.project_folder, projects):
        for table in doomed(folder / "files"):
            remove_table(workspace, folder.name, table.stem)
        for path in list(folder.glob("runs/*")):
            if path.name not in known:
                shutil.rmtree(path, ignore_errors=True)
    kept = [path for id in projects for path in workspace.project_folder(id).glob("models/*") if path.name not in known]
    for path in [*workspace.home.glob("importing/*"), *kept]:
        if path.stat().st_mtime < time.time() - _SECONDS_TO_FINISH:
            shutil.rmtree(path, ignore_errors=True)
    fail_abandoned(workspace)


def trim_caches(workspace: Workspace) -> None:
    """Bring the projects' and the commands' caches under the cap that they share."""
    folders = [workspace.home / "cache", *workspace.home.glob("projects/*/cache")]
    trim((path for folder in folders for path in folder.rglob("*")), cache_cap())


def is_disk_nearly_full(workspace: Workspace) -> bool:
    return shutil.disk_usage(workspace.home).free < _NEARLY_FULL_BYTES
