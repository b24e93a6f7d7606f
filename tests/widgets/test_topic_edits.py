"""The route by which the table of topics stores its cells."""

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from seedtopics import Codebook, Topic
from seedtopics.widgets.topics.topic_editor import edit_route
from seedtopics.workspace import queue
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.merging import merge_topics
from seedtopics.workspace.projects import create_project
from seedtopics.workspace.store.database import Workspace


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_HOME", str(tmp_path / "home"))
    return Workspace(tmp_path / "home")


@pytest.fixture
def project(workspace):
    project = create_project(workspace, "Edited")
    topics = [Topic("Staff", "waiter", "staff room, bill", id="a"), Topic("Price", "bill", "priceless", id="b")]
    save_codebook(workspace, project.id, Codebook(topics))
    return project


@pytest.fixture
def post():
    return TestClient(Starlette(routes=[edit_route()])).post


def test_cells_are_stored_one_by_one_and_a_refusal_says_why(workspace, project, post):
    def edit(id, cells, is_new=False):
        return post("/topic-edit", json={"project": project.id, "id": id, "is_new": is_new, "cells": cells})

    stamp = queue.work_stamp(workspace, project.id, [], [])
    edit("a", {"seeds": "waiter; host", "id": "z"})
    edit("a", {"group": "People"})
    edit("b", None)
    answer, stored = edit("c", {"name": "Food"}, True), current_codebook(workspace, project.id)
    expected = Codebook([Topic("Staff", "waiter, host", "staff room, bill", group="People"), Topic("Food")])
    assert (answer.text, stored.codebook, stored.codebook.ids) == (str(stored.id), expected, ["a", "c"])
    assert queue.work_stamp(workspace, project.id, [], []) != stamp
    for id, cells, words in (("c", {"name": "staff"}, "Two topics"), ("b", {"name": "Cost"}, "deleted in another tab")):
        refusal = edit(id, cells)
        assert (refusal.status_code, words in refusal.text) == (422, True)
    assert current_codebook(workspace, project.id).id == stored.id


def test_a_form_on_another_site_can_edit_nothing(workspace, project, post):
    body = f'{{"project": "{project.id}", "id": "a", "is_new": false, "cells": null}}'
    assert post("/topic-edit", content=body, headers={"content-type": "text/plain"}).status_code == 415
    assert post("/topic-edit", json={"project": project.id}).status_code == 400
    assert len(current_codebook(workspace, project.id).codebook) == 2


def test_a_merge_keeps_the_exclusions_that_are_not_the_others_seeds(workspace, project):
    merge_topics(workspace, current_codebook(workspace, project.id), ["a", "b"], "Both")
    assert current_codebook(workspace, project.id).codebook.topics[0].exclude == ("staff room", "priceless")
