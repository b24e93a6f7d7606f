"""Deletions that are cut short, and a database that is."""

import shutil

import pytest
from sqlalchemy.orm import Session

from seedtopics import SeedtopicsError
from seedtopics.workspace import queue
from seedtopics.workspace.files import list_files
from seedtopics.workspace.jobs.upkeep import recover
from seedtopics.workspace.projects import delete_project, list_projects
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.store.database import Workspace

DELETIONS = {
    "project": lambda workspace, project: delete_project(workspace, project.id),
    "file": lambda workspace, project: remove_file(workspace, list_files(workspace, project.id)[0]),
}


def die(*arguments, **options):
    raise SystemExit


def on_disk(workspace):
    return sorted(path for path in (workspace.home / "projects").rglob("*") if path.is_file())


@pytest.mark.parametrize("what", DELETIONS)
def test_the_next_start_finishes_a_deletion(workspace, project, what, monkeypatch):
    (cache := workspace.cache_folder(project.id)).mkdir()
    (cache / "sentences").write_text("The staff were rude.")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", die)
        with pytest.raises(SystemExit):
            DELETIONS[what](workspace, project)
    assert cache.exists()
    recover(workspace)
    assert on_disk(workspace) == []


def test_a_deletion_that_was_never_committed_removes_nothing(workspace, project, monkeypatch):
    before = on_disk(workspace)
    with monkeypatch.context() as patch:
        patch.setattr(Session, "execute", die)
        with pytest.raises(SystemExit):
            delete_project(workspace, project.id)
    assert on_disk(workspace) != before
    recover(workspace)
    assert (on_disk(workspace), len(list_projects(workspace))) == (before, 1)


def test_what_a_killed_job_wrote_after_the_deletion_goes_too(workspace, project):
    start_run(workspace, project.id)
    queue.take_next(workspace)
    delete_project(workspace, project.id)
    workspace.cache_folder(project.id).mkdir(parents=True)
    recover(workspace)
    assert list((workspace.home / "projects").iterdir()) == []


@pytest.mark.parametrize("kept", [0, 50, 5000, -5000])
def test_a_truncated_database_is_named_and_left_as_it_is(workspace, project, kept):
    workspace.engine.dispose()
    database = workspace.home / "seedtopics.db"
    database.write_bytes(left := database.read_bytes()[:kept])
    with pytest.raises(SeedtopicsError, match=r"seedtopics\.db” is damaged; restore it"):
        list_projects(Workspace(workspace.home))
    assert database.read_bytes() == left
