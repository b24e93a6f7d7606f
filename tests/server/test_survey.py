"""The survey as raters' browsers meet it, behind the gate. Every rating here is simulated."""

import shutil
from datetime import timedelta

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from seedtopics.naming.names import TopicName
from seedtopics.server.gate import Gate
from seedtopics.study.design import Design, StudyTopic
from seedtopics.workspace.label_studies import studies, tallies
from seedtopics.workspace.projects import create_project
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import now


@pytest.fixture
def link(tmp_path, monkeypatch, password_file):
    """A shared link to a study of eight topics, of which a rater is asked about one."""
    monkeypatch.setenv("SEEDTOPICS_HOME", str(tmp_path))
    workspace, topics = Workspace(tmp_path), [StudyTopic(str(n), [f"term{n}x"]) for n in range(8)]
    shutil.copy(password_file, tmp_path)
    design = Design(topics, [TopicName(topic.id, 1, f"name {topic.id}", "m") for topic in topics], ["m"], questions=1)
    study = studies.create_study(workspace, create_project(workspace, "Names").id, "Names", design)
    studies.open_study(workspace, study.id)
    return f"/survey/{studies.make_link(workspace, study.id).token}"


def new_rater():
    return TestClient(Gate(PlainTextResponse("private")), "http://localhost")


def start(link):
    """Return a rater who has pressed Start, and the number of the topic that they were dealt."""
    (rater := new_rater()).get(link)
    page = rater.post(link, data={"step": "deal"}).text
    return rater, next(number for number in range(8) if f"term{number}x" in page)


def rate(rater, link):
    names = rater.get(link).text.count("<legend")
    form = {f"label-{place}": 0 for place in range(names)}
    assert rater.post(link, data={"step": "save", "question": 1, **form}).status_code == 204


@pytest.mark.parametrize("stray", ["/", ".", ")", ").", "/>"])
def test_a_link_with_a_stray_sign_leads_to_the_raters_own_place(link, stray):
    rater, topic = start(link)
    assert f"term{topic}x" in rater.get(link + stray).text
    assert rater.get(link[:-1] + stray).status_code == 404


def test_the_labels_of_a_rater_who_left_are_dealt_again_after_half_an_hour(link, monkeypatch):
    raters = [start(link) for _ in range(16)]
    # Nobody has answered yet, so only holding what was dealt can spread them like this.
    assert sorted(topic for _, topic in raters) == sorted([*range(8)] * 2)
    late = [rater for rater, topic in raters if topic == 5]
    for rater, _ in raters:
        if rater not in late:
            rate(rater, link)
    monkeypatch.setattr(tallies, "now", lambda: now() + timedelta(minutes=31))
    assert [start(link)[1] for _ in range(4)] == [5] * 4
    # Whoever comes back can still finish.
    rate(late[0], link)
    assert "Thank you" in late[0].get(link).text
