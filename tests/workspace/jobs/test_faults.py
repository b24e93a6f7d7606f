"""Killed workers, a full disk and a damaged cache, for every kind of job."""

import multiprocessing
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from dying import work_until_killed
from random_models import save_small_bart

from seedtopics import Topic
from seedtopics.checks.answers import Check
from seedtopics.errors import describe_os_error
from seedtopics.folders import unfinished_folder
from seedtopics.naming.bart_training import Recipe, train_bart
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.progress import ignore_progress
from seedtopics.tables.export import write_tables
from seedtopics.tables.reader import table_of
from seedtopics.tagging.settings import Settings
from seedtopics.workspace import discoveries, queue
from seedtopics.workspace.checks import add_check, list_checks
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.files import list_files
from seedtopics.workspace.jobs import model_requests
from seedtopics.workspace.jobs.discovery import start_discovery, start_training
from seedtopics.workspace.jobs.model_requests import wording_request
from seedtopics.workspace.jobs.reasons import reasons_request
from seedtopics.workspace.jobs.upkeep import is_disk_nearly_full, recover, trim_caches
from seedtopics.workspace.jobs.worker import HANDLERS, run_job
from seedtopics.workspace.label_studies import studies
from seedtopics.workspace.projects import list_projects
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.runs import fitting, grids
from seedtopics.workspace.runs.results import load_result
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.store.database import Workspace


@pytest.fixture(scope="module")
def bart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bart")
    recipe = Recipe(str(save_small_bart(folder / "random", ["staff", "price"])), epochs=20, learning_rate=3e-3)
    train_bart([TopicTerms("1", ["staff"])], [["staff", "price", "staff price"]], recipe, folder, ignore_progress)
    return str(folder)


@pytest.fixture(scope="module")
def processes():
    """Forked from one that has loaded torch, which takes longer than any of these jobs."""
    context = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
    if os.name == "posix":
        modules = ["tagging.tagger", "pretrained.entailment", "workspace.jobs.worker"]
        context.set_forkserver_preload([f"seedtopics.{module}" for module in modules])
    return context


def first_topics_reasons(workspace, result):
    return reasons_request(workspace, result, [0], result.base.members)


def submit(workspace, kind, bart=None):
    (project,) = list_projects(workspace)
    run, discovery = list_runs(workspace, project.id)[0], discoveries.list_discoveries(workspace, project.id)[0]
    {
        "tag": lambda: start_run(workspace, project.id),
        "grid": lambda: queue.submit_for_run(workspace, run, grids.GRID_JOB),
        "warming": lambda: queue.submit_for_run(workspace, run, fitting.WARMING_JOB),
        "explanation": lambda: model_requests.explanation_request(workspace, run, "Rude staff.", None).job(again=True),
        "map": lambda: model_requests.map_request(workspace, run, np.arange(5), 2).job(again=True),
        "sentiment": lambda: model_requests.sentiment_request(workspace, run, 2).job(again=True),
        "wording": lambda: wording_request(workspace, project.id, Settings(), Topic("Staff"), ["Rude"]).job(again=True),
        "reasons": lambda: first_topics_reasons(workspace, load_result(workspace, run)).job(again=True),
        "discovery": lambda: start_discovery(workspace, project.id, 2),
        "labeller": lambda: start_training(workspace, discovery, "baseline", bart),
    }[kind]()
    return queue.latest_job(workspace, project.id, kind).id


def work(workspace):
    run_job(workspace, job := queue.take_next(workspace))
    ended = queue.get_job(workspace, job.id)
    return ended and ended.error


def analysts_work(workspace):
    (project,) = list_projects(workspace)
    result = load_result(workspace, list_runs(workspace, project.id)[-1])
    ratings = studies.load_ratings(workspace, studies.list_studies(workspace, project.id)[0].id)
    codebook = current_codebook(workspace, project.id).codebook
    return codebook, list_checks(workspace, project.id), ratings.to_dict(), result.texts, result.tags.scores.tolist()


def cached(workspace):
    """A file that is written again is a new one."""
    return {path: path.stat().st_ino for path in workspace.home.glob("projects/*/cache/*/*.safetensors")}


@pytest.fixture(autouse=True)
def small_grid(monkeypatch):
    monkeypatch.setattr(grids, "axes_through", lambda point, _: ([point.gamma], [point.omega]))


# The other two need a project that a chat model has tagged.
@pytest.mark.parametrize("kind", [kind for kind in HANDLERS if kind not in ("second opinion", "chat trial")])
def test_a_job_that_is_killed_as_it_writes_loses_nothing_and_goes_on(stored, kind, bart, processes):
    before, job_id = analysts_work(stored), submit(stored, kind, bart)
    worker = processes.Process(target=work_until_killed, args=[stored.home])
    worker.start()
    worker.join()
    assert (worker.exitcode != 0, len(list(stored.home.rglob("*.partial")))) == (True, 1)

    recover(stored)
    assert "Run again" in queue.get_job(stored, job_id).error
    assert (list(stored.home.rglob("*.partial")), analysts_work(stored)) == ([], before)
    finished = cached(stored)
    submit(stored, kind, bart)
    assert work(stored) is None
    assert finished.items() < cached(stored).items()


def test_a_run_that_was_killed_before_it_was_recorded_leaves_no_folder(stored):
    (kept,) = stored.home.glob("projects/*/runs/*")
    shutil.copytree(kept, kept.with_name("0" * 32))
    recover(stored)
    assert list(kept.parent.iterdir()) == [kept]


def test_a_damaged_or_trimmed_cache_changes_no_result(stored, monkeypatch):
    for kind in ("tag", "explanation"):
        submit(stored, kind)
        work(stored)
    for place, path in enumerate(cached(stored)):
        path.write_bytes(path.read_bytes()[:-8] + b"damaged!" * (place % 2))
    fitting._latest.clear()
    for kind in ("tag", "explanation"):
        submit(stored, kind)
        assert work(stored) is None
    again, first, _ = (load_result(stored, run).tags.scores for run in list_runs(stored, list_projects(stored)[0].id))
    np.testing.assert_array_equal(again, first)

    before = analysts_work(stored)
    monkeypatch.setenv("SEEDTOPICS_CACHE_GB", "1e-9")
    trim_caches(stored)
    assert (len(cached(stored)), analysts_work(stored)) == (1, before)


def test_a_stopped_training_outlasts_trimming_but_not_a_month_or_its_texts(stored, bart, monkeypatch):
    def cancel(progress):
        if progress.step == "Training BART-TL":
            raise queue.CancelledError

    job = queue.get_job(stored, submit(stored, "labeller", bart))
    with pytest.raises(queue.CancelledError):
        HANDLERS["labeller"](stored, job, cancel)
    monkeypatch.setenv("SEEDTOPICS_CACHE_GB", "1e-9")
    (checkpoint,) = stored.home.rglob("checkpoint.safetensors")
    os.utime(checkpoint, (0, 0))
    trim_caches(stored)
    project_folder, abandoned = stored.project_folder(job.project_id), checkpoint.parent.with_name("abandoned")
    os.utime(shutil.copytree(checkpoint.parent, abandoned), (0, 0))
    unfinished_folder(project_folder, "another")
    assert (checkpoint.exists(), abandoned.exists()) == (True, False)
    remove_file(stored, *list_files(stored, job.project_id))
    assert not checkpoint.exists()


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if (
        not shutil.which("mount")
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", disk]).returncode
    ):
        pytest.skip("Mounting a small disk needs Linux, and root.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk, spare):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(2**16))
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - spare)


def test_a_full_disk_is_named_and_loses_nothing(stored, small_disk):
    workspace = Workspace(Path(shutil.copytree(stored.home, small_disk / "home")))
    before, project = analysts_work(workspace), list_projects(workspace)[0]
    fill(small_disk, spare=1_200_000)
    submit(workspace, "tag")
    assert "The disk is full" in work(workspace)
    assert len(list(workspace.home.glob("projects/*/runs/*"))) == 1

    fill(small_disk, spare=0)
    table = table_of([["text"]], ["text"])
    writes = [
        lambda suffix=suffix: write_tables([table], small_disk / f"o{suffix}") for suffix in (".csv", ".xlsx", ".pq")
    ]
    for write in [*writes, lambda: add_check(workspace, project.id, Check("New. " * 10**5))]:
        with pytest.raises(OSError, match="No space") as failure:
            write()
        assert describe_os_error(failure.value).startswith("The disk is full")
    assert is_disk_nearly_full(workspace)
    assert (sorted(path.name for path in small_disk.iterdir()), list(small_disk.rglob("*.partial"))) == (
        ["filler", "home"],
        [],
    )
    assert analysts_work(workspace) == before

    (small_disk / "filler").unlink()
    finished = cached(workspace)
    submit(workspace, "tag")
    assert work(workspace) is None
    assert finished
    assert finished.items() <= cached(workspace).items()
