"""Tagging a project: asking for a run, carrying it out, and what it leaves behind."""

import io
import shutil
import time
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sqlalchemy import delete, select

from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.tags import Tags
from seedtopics.workspace import jobs
from seedtopics.workspace.checks import freeze_checks, frozen_checks
from seedtopics.workspace.codebooks import current_codebook, get_codebook
from seedtopics.workspace.database import Workspace
from seedtopics.workspace.files import list_files, load_texts, table_path, text_sources
from seedtopics.workspace.projects import change_settings, get_project, require_project
from seedtopics.workspace.schema import DataFile, Job, Run, new_id

TAG_JOB = "tag"


def start_run(workspace: Workspace, project_id: str) -> Job:
    """Queue a run of the project as it is now. Later edits don't reach it."""
    inputs = _current_inputs(workspace, project_id)
    if not inputs["sources"] or not len(get_codebook(workspace, inputs["codebook_id"])):
        raise SeedtopicsError("A run needs texts and at least one topic; add them first.")
    check_set_id = freeze_checks(workspace, project_id) if get_project(workspace, project_id).teaches else None
    return jobs.submit(workspace, project_id, TAG_JOB, inputs | {"check_set_id": check_set_id})


def start_teaching(workspace: Workspace, project_id: str, teaches: bool = True) -> Job:
    """Queue a run that learns from the checks, as every later one will; or one that stops doing so."""
    if is_running(workspace, project_id):
        raise jobs.AlreadyActiveError
    with workspace.transaction() as session:
        require_project(session, project_id).teaches = teaches
    # Teaching sets the cut-offs anew, and thresholds chosen before it would move them twice.
    change_settings(workspace, project_id, thresholds=None)
    return start_run(workspace, project_id)


def is_running(workspace: Workspace, project_id: str) -> bool:
    job = jobs.latest_job(workspace, project_id, TAG_JOB)
    return job is not None and job.active


def inputs_of(run: Run, **settings: Any) -> dict[str, Any]:
    """A job's arguments for repeating a run, with some settings changed."""
    same = {name: getattr(run, name) for name in ("codebook_id", "sources", "check_set_id")}
    return same | {"settings_json": run.settings_json | settings}


def is_outdated(workspace: Workspace, run: Run) -> bool:
    """Whether a new run would start from other topics, settings or texts."""
    inputs = _current_inputs(workspace, run.project_id)
    same_topics = get_codebook(workspace, inputs["codebook_id"]) == get_codebook(workspace, run.codebook_id)
    return not same_topics or inputs["sources"] != run.sources or inputs["settings_json"] != asdict(run.settings)


def _current_inputs(workspace: Workspace, project_id: str) -> dict[str, Any]:
    settings, version = get_project(workspace, project_id).settings.resolved(), current_codebook(workspace, project_id)
    thresholds = {id: value for id, value in (settings.thresholds or {}).items() if id in version.codebook.ids}
    return {
        "codebook_id": version.id,
        "sources": text_sources(list_files(workspace, project_id)),
        "settings_json": asdict(settings) | {"thresholds": thresholds or None},
    }


def carry_out_run(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    from seedtopics.tagging.tagger import Tagger

    started = time.monotonic()
    run = Run(id=new_id(), project_id=job.project_id, **job.arguments)
    cache = workspace.cache_folder(job.project_id)
    codebook = get_codebook(workspace, run.codebook_id)
    tagger = Tagger(codebook, **asdict(run.settings), cache=cache, on_progress=on_progress)
    texts = load_texts(workspace, job.project_id, run.sources)
    tags = tagger.fit_tag(texts, checks=frozen_checks(workspace, run.check_set_id))
    folder = _run_folder(workspace, run)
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


def list_runs(workspace: Workspace, project_id: str) -> list[Run]:
    """The latest comes first."""
    with workspace.transaction() as session:
        return list(session.scalars(select(Run).filter_by(project_id=project_id).order_by(Run.created_at.desc())))


def load_tags(workspace: Workspace, run: Run) -> Tags:
    return Tags.load(_run_folder(workspace, run) / "tags.safetensors", get_codebook(workspace, run.codebook_id))


def model_archive(workspace: Workspace, run: Run) -> bytes:
    """The run's saved model, zipped."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted((_run_folder(workspace, run) / "model").iterdir()):
            archive.write(path, path.name)
    return buffer.getvalue()


def remove_file(workspace: Workspace, file: DataFile) -> None:
    """Remove a file, and with it the runs and cached data that hold its texts. Checks stay."""
    if is_running(workspace, file.project_id):
        raise SeedtopicsError("A run is reading this file; wait for it or cancel it first.")
    jobs.cancel_all(workspace, file.project_id)
    runs = [run for run in list_runs(workspace, file.project_id) if file.id in dict(run.sources)]
    with workspace.transaction() as session:
        session.execute(delete(Run).where(Run.id.in_([run.id for run in runs])))
        session.execute(delete(DataFile).filter_by(id=file.id))
    table_path(workspace, file.project_id, file.id).unlink(missing_ok=True)
    for folder in [workspace.cache_folder(file.project_id), *(_run_folder(workspace, run) for run in runs)]:
        shutil.rmtree(folder, ignore_errors=True)


def _run_folder(workspace: Workspace, run: Run) -> Path:
    return workspace.project_folder(run.project_id) / "runs" / run.id
