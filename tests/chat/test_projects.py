import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from chatting import KEY, TEXTS, TOPICS, except_for
from stand_in_server import MODEL, completion
from working import finish, latest

from seedtopics import Codebook
from seedtopics.analysis.queues import disputed_rows
from seedtopics.chat.connection import Connection
from seedtopics.checks.answers import TEACHING, Check
from seedtopics.naming.names import CHAT_METHOD
from seedtopics.progress import ignore_progress
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tagging.explaining.explanation import Explanation
from seedtopics.workspace import chat_setup, queue
from seedtopics.workspace.checks import add_checks
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.discoveries import list_discoveries
from seedtopics.workspace.files import add_file
from seedtopics.workspace.jobs.chat_trial import comparison, trial_request
from seedtopics.workspace.jobs.discovery import start_discovery
from seedtopics.workspace.jobs.model_requests import explain_text, explanation_request
from seedtopics.workspace.jobs.worker import run_job
from seedtopics.workspace.projects import change_settings, create_project
from seedtopics.workspace.runs.chatting import workload
from seedtopics.workspace.runs.fitting import WARMING_JOB
from seedtopics.workspace.runs.rounds import Rounds, start_round
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.runs.tuning import apply_draft, change_draft
from seedtopics.workspace.store.archives import read_archive, write_archive
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.views.origin import run_origin


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")


@pytest.fixture
def project(workspace):
    project = create_project(workspace, "Visits")
    table = Table.of(pd.DataFrame({"text": [*TEXTS, "Odd."]}))
    add_file(workspace, project.id, "visits.csv", table, ColumnRoles(text="text"))
    save_codebook(workspace, project.id, TOPICS)
    change_settings(workspace, project.id, preset="llm")
    return project


def error_of_next_job(workspace):
    run_job(workspace, job := queue.take_next(workspace))
    return queue.latest_job(workspace, job.project_id, job.kind).error


def test_a_run_is_allowed_made_taught_tuned_and_moved(stand_in, workspace, project, monkeypatch):
    monkeypatch.setattr(Connection, "is_local", False)
    chat_setup.save_connection(workspace, connection := Connection(stand_in.url, MODEL, KEY))
    chat_setup.allow_sending(workspace, project.id, Connection(f"{stand_in.url}/other"))
    start_run(workspace, project.id)
    assert ("may read this project's texts" in error_of_next_job(workspace), stand_in.asked) == (True, [])

    chat_setup.allow_sending(workspace, project.id, connection)
    stand_in.respond = except_for("Odd", completion("?"))
    start_run(workspace, project.id)
    result = finish(workspace, project)
    assert (result.base.size, result.without_topic.sum(), result.left_empty.sum()) == (24, 12, 0)
    assert (len(stand_in.asked), workload(workspace, project.id).requests) == (25, 1)
    origin = run_origin(workspace, result)
    assert ("in no figure: 1." in origin.caveats[0], "chat model stand-in" in origin.method[-1]) == (True, True)

    asked = explanation_request(workspace, result.run, TEXTS[0], TOPICS.ids[0])
    why = Explanation.from_json(explain_text(asked, ignore_progress)["json"].tobytes())
    assert (why.quote, why.score) == ("rolled her eyes", pytest.approx(result.tags.scores[0, 0], abs=0.001))

    # The stand-in misses "was rude", and our own reader does not.
    result = finish(workspace, project)
    assert any("was rude" in result.texts[row] for row in Rounds(result, [], []).questions(0, 2))
    rude = [text for text in TEXTS if "was rude" in text]
    add_checks(workspace, project.id, [Check(text, {TOPICS.ids[0]: True}, TEACHING) for text in rude[1:]])
    start_round(workspace, result.run, TOPICS.ids[0])
    taught, row = finish(workspace, project), TEXTS.index(rude[0])
    assert taught.tags.scores[row, 0] > result.tags.scores[row, 0]
    change_draft(workspace, taught.run, omega=0.0)
    apply_draft(workspace, taught.run)
    assert (finish(workspace, project).tags.tagged[:, 1].sum(), len(stand_in.asked)) == (0, 25)

    write_archive(workspace, project.id, archive := io.BytesIO())
    with zipfile.ZipFile(archive) as zipped:
        contents = b"".join(map(zipped.read, zipped.namelist()))
    assert (KEY.encode() in contents, stand_in.url.encode() in contents) == (False, False)
    moved = read_archive(workspace, archive, "visits.zip")
    assert (latest(workspace, moved).base.size, chat_setup.usable_connection(workspace, moved.id)) == (24, None)
    # Opening a page sends no file, even where that is allowed.
    chat_setup.allow_sending(workspace, moved.id, connection)
    queue.submit_for_run(workspace, latest(workspace, moved).run, WARMING_JOB)
    assert ("not on this machine" in error_of_next_job(workspace), len(stand_in.asked)) == (True, 25)


def test_a_trial_sends_only_audited_texts_and_measures_both_taggers(stand_in, workspace, project):
    change_settings(workspace, project.id, preset="fast", stages={"zero_shot": "none"})
    start_run(workspace, project.id)
    result, audited = finish(workspace, project), [*TEXTS[:20], "Odd."]
    truths = ({TOPICS.ids[0]: "guide" in text, TOPICS.ids[1]: "fortune" in text} for text in audited)
    add_checks(workspace, project.id, list(map(Check, audited, truths)))
    stand_in.respond = except_for("Odd", completion("?"))
    (request := trial_request(workspace, result)).job()
    assert (error_of_next_job(workspace), sorted(each.text for each in stand_in.asked)) == (None, sorted(audited))
    found = comparison(request, request.answer(), result)
    recalls = [each.by_topic("Recall").value.tolist() for each in (found.chat_model, found.present_run)]
    assert (recalls, len(found.truth), found.unread) == ([[0.5, 1], [0.5, 0]], 20, 1)
    left = workload(workspace, project.id)
    assert (left.requests, left.pace.tokens > 100) == (5, True)


def test_a_search_gets_the_chat_models_names_as_one_more_method(stand_in, workspace, project):
    topic = {"name": "Pricey tickets", "description": "The tickets were expensive.", "seeds": ["fortune"]}
    stand_in.respond = lambda asked: completion({"topics": [topic if "seeds" in asked.fields else {"name": "Fee"}]})
    save_codebook(workspace, project.id, Codebook(TOPICS.topics[:1]))
    start_discovery(workspace, project.id, None, input="draft", with_chat_model=True)
    assert (error_of_next_job(workspace), "Rude staff" in stand_in.asked[0].instructions) == (None, True)
    assert [name.label for name in list_discoveries(workspace, project.id)[0].labels if name.method == CHAT_METHOD] == [
        "Fee"
    ]


def test_a_draft_starts_no_run_whose_cost_has_not_been_shown(stand_in, workspace, project):
    topic = {"name": "Pricey tickets", "description": "The tickets were expensive.", "seeds": ["fortune"]}
    stand_in.respond = lambda asked: completion({"topics": [topic if "seeds" in asked.fields else {"name": "Fee"}]})
    save_codebook(workspace, project.id, Codebook(TOPICS.topics[:1]))
    start_discovery(workspace, project.id, None, input="draft", then_tags=True, with_chat_model=True)
    assert (error_of_next_job(workspace), queue.take_next(workspace)) == (None, None)
    assert current_codebook(workspace, project.id).codebook.names == ["Rude staff", "Pricey tickets"]


def test_a_stored_key_is_private_and_goes_only_to_its_own_address(workspace):
    chat_setup.save_connection(workspace, Connection("http://localhost/one", MODEL, KEY))
    keys = [chat_setup.with_known_key(workspace, Connection(f"http://localhost/{end}")).key for end in ("one", "two")]
    assert (keys, (workspace.home / "chat-model.json").stat().st_mode & 0o077) == ([KEY, ""], 0)


def test_disputes_take_turns_with_the_surest_first():
    scores, others = np.array([0.9, 0.9, 0.9, 0.1, 0.1, 0.1, 0.9]), np.array([0.4, 0.1, 0.8, 0.7, np.nan, 0.9, 0.0])
    assert disputed_rows(scores, others, np.arange(7), answered=[6]) == [1, 5, 0, 3]
