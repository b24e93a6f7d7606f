import os

import pytest
from waiting import wait_until

from seedtopics import Codebook, SeedtopicsError, Tagger
from seedtopics.progress import Progress
from seedtopics.tables.reader import TableReader
from seedtopics.tables.roles import ColumnRoles
from seedtopics.workspace import queue
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.files import add_file, change_file, list_files
from seedtopics.workspace.jobs.worker import WorkerProcess, run_job
from seedtopics.workspace.projects import change_settings, delete_project, list_projects
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.results import load_result
from seedtopics.workspace.runs.starting import TAG_JOB, start_run
from seedtopics.workspace.runs.stored import list_runs, model_archive


def finish_run(workspace, project):
    start_run(workspace, project.id)
    run_job(workspace, queue.take_next(workspace))
    return load_result(workspace, list_runs(workspace, project.id)[0])


def job_of(workspace, project):
    return queue.latest_job(workspace, project.id, TAG_JOB)


def test_a_run_keeps_its_tags_and_a_model_that_repeats_them(workspace, project, tmp_path):
    result = finish_run(workspace, project)
    assert list(result.tags.to_frame()["topics"]) == ["Staff", "Price", "", "", "Staff|Price"]
    assert (result.blank.sum(), result.without_topic.sum()) == (1, 1)
    (tmp_path / "model.zip").write_bytes(model_archive(workspace, result.run))
    assert (Tagger.load(tmp_path / "model.zip").predict(result.texts) == result.tags.tagged).all()


def test_labels_are_measured_as_the_analyst_says_they_are_meant(workspace, project):
    result = finish_run(workspace, project)

    def measure(**choices):
        change_file(workspace, list_files(workspace, project.id)[0].id, **choices)
        scores, texts = load_result(workspace, result.run).against_labels()
        return texts, scores["precision"].fillna(-1).tolist()

    assert measure(label_topics={}) == (2, [-1, 1])
    assert measure(label_topics={"service": result.tags.codebook.ids[0]}) == (2, [1, 1])
    assert measure(blank_label_is_no_topic=True) == (4, [0.5, 0.5])
    change_file(workspace, list_files(workspace, project.id)[0].id, roles_json={"text": "text"})
    assert load_result(workspace, result.run).against_labels() is None


def test_a_second_file_of_the_same_name_is_kept_apart(workspace, project):
    first = finish_run(workspace, project).run
    assert not is_outdated(workspace, first)
    table = TableReader(b"id,comment\n1,Our waiter was kind.\n", "reviews.csv").read()
    second = add_file(workspace, project.id, "reviews.csv", table, ColumnRoles(text="comment"))
    assert is_outdated(workspace, first)
    result = finish_run(workspace, project)
    assert (result.texts[5:], result.tags.tagged[5:].tolist()) == (["Our waiter was kind."], [[True, False]])
    remove_file(workspace, second)
    assert [run.sources for run in list_runs(workspace, project.id)] == [first.sources] * 2


def test_an_edit_after_starting_does_not_reach_the_run(workspace, project):
    start_run(workspace, project.id)
    with pytest.raises(SeedtopicsError, match="already under way"):
        start_run(workspace, project.id)
    save_codebook(workspace, project.id, Codebook({"Food": "cake"}))
    run_job(workspace, queue.take_next(workspace))
    (run,) = list_runs(workspace, project.id)
    assert load_result(workspace, run).tags.codebook.names == ["Staff", "Price"]
    assert is_outdated(workspace, run)


@pytest.mark.parametrize("started", [False, True])
def test_a_cancelled_job_leaves_no_run(workspace, project, started):
    job = start_run(workspace, project.id)
    taken = queue.take_next(workspace) if started else None
    queue.cancel(workspace, job.id)
    if taken:
        run_job(workspace, taken)
    assert job_of(workspace, project).state == "cancelled"
    assert queue.take_next(workspace) is None
    assert list_runs(workspace, project.id) == []


def test_a_failed_job_says_why(workspace, project, tmp_path):
    change_settings(workspace, project.id, encoder=str(tmp_path))
    start_run(workspace, project.id)
    run_job(workspace, queue.take_next(workspace))
    assert "holds no model" in job_of(workspace, project).error


def test_time_left_follows_the_steps_own_rate(workspace, project):
    report = queue.JobReporter(workspace, start_run(workspace, project.id).id, iter([0, 100, 110]).__next__)
    report(Progress("Loading", 0, 1))
    report(Progress("Reading", 40, 100))
    assert job_of(workspace, project).seconds_left is None
    report(Progress("Reading", 60, 100))
    job = job_of(workspace, project)
    assert (job.step, job.fraction, job.seconds_left) == ("Reading", 0.6, 20)


def test_deleting_a_project_leaves_nothing_even_during_a_run(workspace, project):
    finish_run(workspace, project)
    assert any((workspace.project_folder(project.id) / "cache").iterdir())
    start_run(workspace, project.id)
    job = queue.take_next(workspace)
    delete_project(workspace, project.id)
    run_job(workspace, job)
    assert (list_projects(workspace), list_runs(workspace, project.id), list_files(workspace, project.id)) == (
        [],
        [],
        [],
    )
    assert list((workspace.home / "projects").iterdir()) == []
    with pytest.raises(SeedtopicsError, match="deleted"):
        current_codebook(workspace, project.id)


def test_a_killed_worker_is_replaced_and_its_job_says_so(workspace, project):
    worker = WorkerProcess(workspace.home)
    start_run(workspace, project.id)
    try:
        worker.keep_running()
        wait_until(lambda: job_of(workspace, project).state == "running")
        worker.process.kill()
        worker.process.wait()
        worker.keep_running()
        wait_until(lambda: job_of(workspace, project).state == "failed")
        assert "Run again" in job_of(workspace, project).error
        start_run(workspace, project.id)
        wait_until(lambda: not job_of(workspace, project).active)
        assert len(list_runs(workspace, project.id)) == 1
    finally:
        worker.process.kill()
        worker.process.wait()


@pytest.mark.parametrize(
    ("torch", "cause"),
    [
        ("raise ImportError('DLL load failed\\nwhile importing _C')", "DLL load failed while importing _C"),
        ("import os; os._exit(132)", "crashed with status 132"),
    ],
)
def test_a_worker_that_cannot_start_fails_the_job_with_the_cause(workspace, project, torch, cause, monkeypatch):
    (workspace.home / "torch.py").write_text(torch)
    monkeypatch.setenv("PYTHONPATH", str(workspace.home), prepend=os.pathsep)
    worker = WorkerProcess(workspace.home)
    start_run(workspace, project.id)
    worker.keep_running()
    worker.process.wait()
    worker.keep_running()
    worker.process.kill()
    worker.process.wait()
    assert job_of(workspace, project).state == "failed"
    assert cause in job_of(workspace, project).error
