"""Tagging a project: asking for a run, carrying it out, and what it leaves behind."""

import io
import shutil
import time
import zipfile
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import delete, select

from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.model_files import ModelFiles
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.checks import freeze_checks, frozen_checks
from seedtopics.workspace.codebooks import current_codebook, get_codebook
from seedtopics.workspace.files import list_files, load_texts, table_path, text_sources
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.projects import change_settings, get_project, require_project
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile, Discovery, Job, Run, new_id

if TYPE_CHECKING:
    from seedtopics.tagging.model import Model

TAG_JOB = "tag"


def start_run(workspace: Workspace, project_id: str) -> Job:
    """Queue a run of the project as it is now. Later edits don't reach it."""
    inputs = _current_inputs(workspace, project_id)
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


def untagged_files(workspace: Workspace, run: Run) -> list[DataFile]:
    return [file for file in list_files(workspace, run.project_id) if file.id not in dict(run.sources)]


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


def inputs_of(run: Run, **settings: Any) -> dict[str, Any]:
    """A job's arguments for repeating a run, with some settings changed."""
    same = {name: getattr(run, name) for name in ("codebook_id", "sources", "later_files", "check_set_id")}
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


def list_runs(workspace: Workspace, project_id: str) -> list[Run]:
    """The latest comes first."""
    with workspace.transaction() as session:
        return list(session.scalars(select(Run).filter_by(project_id=project_id).order_by(Run.created_at.desc())))


def get_run(workspace: Workspace, run_id: str) -> Run:
    with workspace.transaction() as session:
        if (run := session.get(Run, run_id)) is None:
            raise SeedtopicsError("This run has been removed; tag the texts again.")
        return run


def run_model(workspace: Workspace, run: Run, on_progress: OnProgress) -> "Model":
    """With its encoder loaded. The latest stays in memory."""
    model = _loaded_model(run_folder(workspace, run) / "model")
    model.embedding.encoder(on_progress)
    return model


@lru_cache(maxsize=1)
def _loaded_model(folder: Path) -> "Model":
    from seedtopics.tagging.saving import load_model

    return load_model(ModelFiles.read(folder))


def load_tags(workspace: Workspace, run: Run) -> Tags:
    return Tags.load(run_folder(workspace, run) / "tags.safetensors", get_codebook(workspace, run.codebook_id))


def model_archive(workspace: Workspace, run: Run) -> bytes:
    """The run's saved model, zipped."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted((run_folder(workspace, run) / "model").iterdir()):
            archive.write(path, path.name)
    return buffer.getvalue()


def remove_file(workspace: Workspace, file: DataFile) -> None:
    """Remove a file, and with it the runs, discoveries and cached data that hold its texts. Checks and studies stay."""
    if is_running(workspace, file.project_id):
        raise SeedtopicsError("A run is reading this file; wait for it or cancel it first.")
    runs = [run for run in list_runs(workspace, file.project_id) if file.id in dict(run.sources)]
    with workspace.transaction() as session:
        # A job's arguments may hold one of the texts.
        session.execute(delete(Job).filter_by(project_id=file.project_id))
        for discovery in session.scalars(select(Discovery).filter_by(project_id=file.project_id)).all():
            if file.id in dict(discovery.inputs["sources"]):
                session.delete(discovery)
        session.execute(delete(Run).where(Run.id.in_([run.id for run in runs])))
        session.execute(delete(DataFile).filter_by(id=file.id))
    table_path(workspace, file.project_id, file.id).unlink(missing_ok=True)
    for folder in [workspace.cache_folder(file.project_id), *(run_folder(workspace, run) for run in runs)]:
        shutil.rmtree(folder, ignore_errors=True)


def run_folder(workspace: Workspace, run: Run) -> Path:
    return workspace.project_folder(run.project_id) / "runs" / run.id
