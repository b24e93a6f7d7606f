"""What makes an open page rerun."""

import numpy as np
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from seedtopics.progress import Progress
from seedtopics.tables.reader import table_of
from seedtopics.tables.roles import ColumnRoles
from seedtopics.widgets.common.timing import stamp_route
from seedtopics.widgets.common.waiting import progress_route
from seedtopics.workspace import queue
from seedtopics.workspace.files import add_file
from seedtopics.workspace.jobs.requests import Request, answering
from seedtopics.workspace.jobs.worker import WorkerProcess
from seedtopics.workspace.projects import create_project, delete_project
from seedtopics.workspace.questions import add_question
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Question


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(WorkerProcess, "keep_running", lambda self: None)
    return Workspace(tmp_path / "home")


@pytest.fixture
def project(workspace):
    return create_project(workspace, "Watched")


@pytest.fixture
def stamp(project):
    client = TestClient(Starlette(routes=[stamp_route()]))
    return lambda *followed: client.get("/work-stamp", params={"project": project.id, "followed": followed}).text


@pytest.mark.parametrize("state", ["done", "failed", "cancelled"])
def test_it_changes_when_a_job_of_any_question_ends_and_not_before(workspace, project, stamp, state):
    add_file(workspace, project.id, "a.csv", table_of([("Rude", "Slow")], ["why", "else"]), ColumnRoles(text="why"))
    question, before = add_question(workspace, project.id, Question("Else"), ["else"]), stamp()
    job = queue.submit(workspace, question.id, "tag", {})
    queue.JobReporter(workspace, queue.take_next(workspace).id)(Progress("Reading", 1, 2))
    queue.finish(workspace, queue.submit(workspace, create_project(workspace, "Other").id, "tag", {}).id, state)
    assert stamp() == before
    queue.finish(workspace, job.id, state)
    assert stamp() != before


@pytest.mark.parametrize(("kind", "different_stamps"), [("map", 3), ("explanation", 1)])
def test_an_answer_changes_it_unless_the_page_waited_for_it(workspace, project, stamp, kind, different_stamps):
    stamps = {stamp()}
    for text in ("Rude staff", "Long wait"):
        Request(workspace, project.id, kind, {"text": text}).job()
        answering(lambda *_: {"places": np.zeros(1)})(workspace, queue.take_next(workspace), lambda progress: None)
        stamps.add(stamp())
    assert (len(stamps), queue.latest_job(workspace, project.id, kind).arguments) == (different_stamps, {})


def test_a_progress_bar_is_told_each_state_of_its_job(workspace, project):
    client, job = TestClient(Starlette(routes=[progress_route()])), queue.submit(workspace, project.id, "tag", {})

    def told():
        return tuple(client.get(f"/job-progress/{job.id}").json().values())

    queue.JobReporter(workspace, queue.take_next(workspace).id)(Progress("Reading", 1, 4))
    assert told() == ("Reading…", 0.25, False)
    queue.cancel(workspace, job.id)
    assert told() == ("Cancelling…", 0.25, False)
    delete_project(workspace, project.id)
    assert told() == ("Ended.", 1, True)


def test_progress_changes_it_for_a_followed_kind(workspace, project, stamp):
    job, before = queue.submit(workspace, project.id, "grid", {}), (stamp("tag"), stamp("tag", "grid"))
    queue.JobReporter(workspace, job.id)(Progress("Fitting", 1, 2))
    assert (stamp("tag") == before[0], stamp("tag", "grid") == before[1]) == (True, False)
