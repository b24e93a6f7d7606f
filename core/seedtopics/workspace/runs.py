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
from seedtopics.workspace.codebooks import current_codebook, get_codebook
from seedtopics.workspace.database import Workspace
from seedtopics.workspace.files import list_files, load_texts, table_path, text_sources
from seedtopics.workspace.projects import require_project
from seedtopics.workspace.schema import DataFile, Job, Run, new_id

TAG_JOB = "tag"


def start_run(workspace: Workspace, project_id: str) -> Job:
    """Queue a run of the project as it is now. Later edits don't reach it."""
    inputs = _current_inputs(workspace, project_id)
    if not inputs["sources"] or not len(get_codebook(workspace, inputs["codebook_id"])):
        raise SeedtopicsError("A run needs texts and at least one topic; add them first.")
    return jobs.submit(workspace, project_id, TAG_JOB, inputs)


def is_outdated(workspace: Workspace, run: Run) -> bool:
    """Whether a new run would start from other topics, settings or texts."""
    inputs = _current_inputs(workspace, run.project_id)
    same_topics = get_codebook(workspace, inputs["codebook_id"]) == get_codebook(workspace, run.codebook_id)
    return not same_topics or inputs["sources"] != run.sources or inputs["settings_json"] != asdict(run.settings)


def _current_inputs(workspace: Workspace, project_id: str) -> dict[str, Any]:
    with workspace.transaction() as session:
        settings = require_project(session, project_id).settings.resolved()
    return {
        "codebook_id": current_codebook(workspace, project_id).id,
        "sources": text_sources(list_files(workspace, project_id)),
        "settings_json": asdict(settings),
    }


def carry_out_run(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    from seedtopics.tagging.tagger import Tagger

    started = time.monotonic()
    run = Run(id=new_id(), project_id=job.project_id, **job.arguments)
    cache = workspace.project_folder(job.project_id) / "cache"
    codebook = get_codebook(workspace, run.codebook_id)
    tagger = Tagger(codebook, **asdict(run.settings), cache=cache, on_progress=on_progress)
    tags = tagger.fit_tag(load_texts(workspace, job.project_id, run.sources))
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
    """Remove a file, and with it the runs and cached data that hold its texts."""
    job = jobs.latest_job(workspace, file.project_id, TAG_JOB)
    if job and job.active:
        raise SeedtopicsError("A run is reading this file; wait for it or cancel it first.")
    runs = [run for run in list_runs(workspace, file.project_id) if file.id in dict(run.sources)]
    with workspace.transaction() as session:
        session.execute(delete(Run).where(Run.id.in_([run.id for run in runs])))
        session.execute(delete(DataFile).filter_by(id=file.id))
    table_path(workspace, file.project_id, file.id).unlink(missing_ok=True)
    for folder in [workspace.project_folder(file.project_id) / "cache", *(_run_folder(workspace, run) for run in runs)]:
        shutil.rmtree(folder, ignore_errors=True)


def _run_folder(workspace: Workspace, run: Run) -> Path:
    return workspace.project_folder(run.project_id) / "runs" / run.id
