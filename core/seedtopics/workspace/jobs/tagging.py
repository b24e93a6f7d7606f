"""Tagging a project: asking for a run, and carrying it out."""

import shutil
import time
from dataclasses import asdict

from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress, Progress
from seedtopics.workspace.checks import freeze_checks, frozen_checks
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.files import load_texts, text_sources
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.projects import change_settings, get_project
from seedtopics.workspace.runs import current_inputs, get_run, inputs_of, load_tags, run_folder, untagged_files
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import Job, Run, new_id

TAG_JOB = "tag"


def start_run(workspace: Workspace, project_id: str) -> Job:
    """Queue a run of the project as it is now. Later edits don't reach it."""
    inputs = current_inputs(workspace, project_id)
    if not inputs["sources"] or not len(get_codebook(workspace, inputs["codebook_id"])):
        raise SeedtopicsError("A run needs texts and at least one topic; add them first.")
    check_set_id = freeze_checks(workspace, project_id) if get_project(workspace, project_id).teaches else None
    return queue.submit(workspace, project_id, TAG_JOB, inputs | {"check_set_id": check_set_id})


def start_teaching(workspace: Workspace, project_id: str, teaches: bool = True) -> Job:
    """Queue a run that learns from the checks, as every later one will; or one that stops doing so."""
    if is_running(workspace, project_id):
        raise queue.AlreadyActiveError
    with workspace.transaction() as session:
        require_project(session, project_id).teaches = teaches
    # Teaching sets the cut-offs anew, and thresholds chosen before it would move them twice.
    change_settings(workspace, project_id, thresholds=None)
    return start_run(workspace, project_id)


def start_extending(workspace: Workspace, run: Run) -> Job:
    """Queue a run that keeps this one's model and tags, and adds those of the files that came after it."""
    added = text_sources(untagged_files(workspace, run))
    if not added:
        raise SeedtopicsError("This run has tagged every file already.")
    inputs = inputs_of(run) | {"sources": run.sources + added, "later_files": run.later_files + len(added)}
    return queue.submit(workspace, run.project_id, TAG_JOB, inputs | {"extends": run.id})


def is_running(workspace: Workspace, project_id: str) -> bool:
    job = queue.latest_job(workspace, project_id, TAG_JOB)
    return job is not None and job.active


def carry_out_run(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    from seedtopics.tagging.tagger import Tagger

    started, inputs = time.monotonic(), dict(job.arguments)
    extended = inputs.pop("extends", None)
    run = Run(id=new_id(), project_id=job.project_id, **inputs)
    if extended:
        earlier = get_run(workspace, extended)
        tagger = Tagger.load(run_folder(workspace, earlier) / "model", on_progress=on_progress)
        tags, done = load_tags(workspace, earlier), earlier.sources
    else:
        codebook, cache = get_codebook(workspace, run.codebook_id), workspace.cache_folder(job.project_id)
        tagger, done = (
            Tagger(codebook, **asdict(run.settings), cache=cache, on_progress=on_progress),
            run.fitted_sources,
        )
        texts = load_texts(workspace, job.project_id, done)
        tags = tagger.fit_tag(texts, checks=frozen_checks(workspace, run.check_set_id))
    if later := run.sources[len(done) :]:
        tags = tags.followed_by(tagger.tag(load_texts(workspace, job.project_id, later)))
    folder = run_folder(workspace, run)
    try:
        tagger.save(folder / "model")
        tags.save(folder / "tags.safetensors")
        on_progress(Progress("Saving", 1, 1))
        run.seconds = time.monotonic() - started
        with workspace.transaction() as session:
            session.add(run)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
