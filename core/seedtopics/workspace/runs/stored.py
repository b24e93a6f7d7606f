"""A project's finished runs, with their tags and models."""

import io
import shutil
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import delete, select

from seedtopics.errors import SeedtopicsError, reading
from seedtopics.progress import OnProgress
from seedtopics.tagging.saving import ModelFiles
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.files import list_files
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import CheckSet, DataFile, Run

if TYPE_CHECKING:
    from seedtopics.tagging.model import Model


def list_runs(workspace: Workspace, project_id: str) -> list[Run]:
    """Return the runs that have texts, the latest first."""
    return [run for run in list_models(workspace, project_id) if run.sources]


def list_models(workspace: Workspace, project_id: str) -> list[Run]:
    """Return every run, with those that have only their model left."""
    return workspace.fetch(select(Run).filter_by(project_id=project_id).order_by(Run.created_at.desc()))


def get_run(workspace: Workspace, run_id: str) -> Run:
    with workspace.transaction() as session:
        if (run := session.get(Run, run_id)) is None:
            raise SeedtopicsError("This run has been removed; tag the texts again.")
        return run


def untagged_files(workspace: Workspace, run: Run) -> list[DataFile]:
    return [file for file in list_files(workspace, run.project_id) if file.roles.text and file.id not in run.file_ids]


def load_tags(workspace: Workspace, run: Run) -> Tags:
    path, codebook = run_folder(workspace, run) / "tags.safetensors", get_codebook(workspace, run.codebook_id)
    with reading(path, "restore it from a backup, or tag the texts again and delete this run under History"):
        return Tags.load(path, codebook)


def model_files(workspace: Workspace, run: Run) -> ModelFiles:
    return ModelFiles.read(run_folder(workspace, run) / "model")


def run_model(workspace: Workspace, run: Run, on_progress: OnProgress) -> "Model":
    """Return the run's model, with its encoder loaded. The latest stays in memory."""
    model = _loaded_model(run_folder(workspace, run) / "model")
    model.embedding.encoder(on_progress)
    return model


@lru_cache(maxsize=1)
def _loaded_model(folder: Path) -> "Model":
    return ModelFiles.read(folder).load()


def model_archive(workspace: Workspace, run: Run) -> bytes:
    """Return the run's saved model, zipped."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted((run_folder(workspace, run) / "model").iterdir()):
            archive.write(path, path.name)
    return buffer.getvalue()


def write_run(workspace: Workspace, run: Run, files: ModelFiles, tags: Tags) -> None:
    """Write a run's files, which must be on disk before its row is stored."""
    files.write(run_folder(workspace, run) / "model")
    tags.save(run_folder(workspace, run) / "tags.safetensors")


def delete_run(workspace: Workspace, run: Run) -> None:
    """Delete a run, with the checks and the kept model that only it names."""
    with workspace.transaction() as session:
        session.execute(delete(Run).filter_by(id=run.id))
        others = session.scalars(select(Run).filter_by(project_id=run.project_id)).all()
        if run.check_set_id not in (other.check_set_id for other in others):
            session.execute(delete(CheckSet).filter_by(id=run.check_set_id))
    shutil.rmtree(run_folder(workspace, run), ignore_errors=True)
    if run.kept_model and run.kept_model not in (other.kept_model for other in others):
        shutil.rmtree(kept_model_folder(workspace, run.project_id, run.kept_model), ignore_errors=True)


def run_folder(workspace: Workspace, run: Run) -> Path:
    return workspace.project_folder(run.project_id) / "runs" / run.id


def kept_model_folder(workspace: Workspace, project_id: str, kept_model: str) -> Path:
    return workspace.project_folder(project_id) / "models" / kept_model
