import numpy as np
import pytest

from seedtopics.analysis.findings.sentiment import NEGATIVE, POSITIVE, Sentiments
from seedtopics.pretrained.defaults import MULTILINGUAL_READER
from seedtopics.tables.reader import TableReader
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tagging.explaining.explanation import Explanation
from seedtopics.workspace import queue
from seedtopics.workspace.files import add_file, list_files
from seedtopics.workspace.jobs.model_requests import explanation_request, map_request, rows_to_map, sentiment_request
from seedtopics.workspace.jobs.worker import run_job
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.results import load_result
from seedtopics.workspace.runs.starting import start_extending, start_run
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.runs.tuning import apply_draft


def work(workspace, project):
    run_job(workspace, queue.take_next(workspace))
    return load_result(workspace, list_runs(workspace, project.id)[0])


@pytest.fixture
def result(workspace, project):
    start_run(workspace, project.id)
    return work(workspace, project)


def test_a_run_pauses_for_an_explanation_and_comes_out_the_same(workspace, project, result):
    start_run(workspace, project.id)
    request = explanation_request(workspace, result.run, result.texts[0], result.tags.codebook.ids[0])
    job = request.job()
    assert request.job().id == job.id
    np.testing.assert_array_equal(work(workspace, project).tags.scores, result.tags.scores)
    explanation = Explanation.from_json(request.answer()["json"].tobytes())
    assert explanation.score == pytest.approx(result.tags.scores[0, 0], abs=0.02)
    assert queue.get_job(workspace, job.id) is None


def test_a_failed_request_waits_to_be_asked_again_and_goes_with_its_file(workspace, project, result):
    request = explanation_request(workspace, result.run, "?", result.tags.codebook.ids[0])
    request.job()
    work(workspace, project)
    assert "no word" in request.job().error
    job = request.job(again=True)
    assert job.active
    remove_file(workspace, list_files(workspace, project.id)[0])
    assert queue.get_job(workspace, job.id) is None


def test_a_map_and_sentiment_keep_their_rows_and_topics(workspace, project, result):
    sentiment = sentiment_request(workspace, result.run, 300)
    rows = rows_to_map(result, np.ones(5, dtype=bool))
    maps = [map_request(workspace, result.run, rows, stage) for stage in range(3)]
    for request in (sentiment, *maps):
        request.job()
    work(workspace, project)
    assert (rows.tolist(), np.shape([each.answer()["places"] for each in maps])) == ([0, 1, 3, 4], (3, 4, 2))
    read = Sentiments(**sentiment.answer())
    sentiments = dict(zip(zip(read.rows, read.columns, strict=True), read.sentiments, strict=True))
    assert sentiments == {(0, 0): NEGATIVE, (1, 1): NEGATIVE, (4, 0): POSITIVE, (4, 1): POSITIVE}
    result.run.settings_json = result.run.settings_json | {"language": "de"}
    assert sentiment_request(workspace, result.run, 300).arguments["model"] == MULTILINGUAL_READER


def test_a_later_file_gets_the_same_model_also_after_tuning(workspace, project, result):
    later = TableReader(b"comment\nThe waiter ignored us.\nFar too expensive.\n", "april.csv").read()
    add_file(workspace, project.id, "april.csv", later, ColumnRoles(text="comment"))
    start_extending(workspace, result.run)
    both = work(workspace, project)
    assert not is_outdated(workspace, both.run)
    np.testing.assert_array_equal(both.tags.scores[:5], result.tags.scores)
    np.testing.assert_allclose(both.tags.scores[6], result.tags.scores[1], atol=0.02)
    assert [both.tags.evidence(5, 0), both.tags.evidence(6, 1)] == both.texts[5:]
    apply_draft(workspace, both.run)
    np.testing.assert_array_equal(work(workspace, project).tags.scores, both.tags.scores)
