"""Creating, changing and deleting projects."""

import shutil
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.errors import SeedtopicsError
from seedtopics.tagging.settings import Settings
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.doomed import mark_doomed, unmark
from seedtopics.workspace.store.schema import CodebookVersion, Job, Project, now


def list_projects(workspace: Workspace) -> list[Project]:
    """Return the projects, with the one opened last first."""
    return workspace.fetch(select(Project).filter_by(parent_id=None).order_by(Project.opened_at.desc()))


def create_project(workspace: Workspace, name: str) -> Project:
    with workspace.transaction() as session:
        project = Project(name=_free_name(session, name), settings_json=asdict(Settings()))
        session.add(project)
        session.flush()
        session.add(CodebookVersion(project_id=project.id, topics=[]))
    return project


def rename_project(workspace: Workspace, project_id: str, name: str) -> None:
    with workspace.transaction() as session:
        require_project(session, project_id).name = _free_name(session, name, project_id)


def mark_opened(workspace: Workspace, project_id: str) -> None:
    with workspace.transaction() as session:
        require_project(session, project_id).opened_at = now()


def change_settings(workspace: Workspace, project_id: str, **changes: Any) -> None:
    with workspace.transaction() as session:
        project = require_project(session, project_id)
        project.settings_json = asdict(Settings.checked(**project.settings_json | changes))


def remember(workspace: Workspace, project_id: str, **preferences: Any) -> None:
    with workspace.transaction() as session:
        project = require_project(session, project_id)
        project.preferences = project.preferences | preferences


def edit_report(workspace: Workspace, project_id: str, edit: Callable[[ReportEdits], ReportEdits]) -> None:
    """Apply `edit` to the report's edits as they are stored now, so that another tab's stay."""
    with workspace.transaction() as session:
        project = require_project(session, project_id)
        project.report_json = asdict(edit(project.report_edits))


def get_project(workspace: Workspace, project_id: str) -> Project:
    with workspace.transaction() as session:
        return require_project(session, project_id)


def delete_project(workspace: Workspace, project_id: str) -> None:
    """Delete a project with its files, questions, runs and cached data. A running job finds its row gone, and stops."""
    with workspace.transaction() as session:
        ids = [project_id, *session.scalars(select(Project.id).filter_by(parent_id=project_id))]
        busy = set(session.scalars(select(Job.project_id).filter_by(state="running")))
        for id in ids:
            mark_doomed(workspace.project_folder(id))
        # A later question's runs may name the first one's codebook.
        session.execute(delete(Project).filter_by(parent_id=project_id))
        session.execute(delete(Project).filter_by(id=project_id))
    for id in ids:
        remove_leftovers(workspace, id, is_busy=id in busy)


def remove_leftovers(workspace: Workspace, project_id: str, is_busy: bool = False) -> None:
    """Remove a project's folder if the project is gone. While a job may write there again, its mark stays."""
    folder = workspace.project_folder(project_id)
    with workspace.transaction() as session:
        if session.get(Project, project_id):
            unmark(folder)
            return
    shutil.rmtree(folder, ignore_errors=True)
    if not is_busy and not folder.exists():
        unmark(folder)


def _free_name(session: Session, name: str, renamed_id: str = "") -> str:
    name = " ".join(name.split())
    if not name:
        raise SeedtopicsError("Give the project a name.")
    if name.casefold() in map(str.casefold, session.scalars(select(Project.name).where(Project.id != renamed_id))):
        raise SeedtopicsError(f"There is already a project called “{name}”; choose another name.")
    return name
