"""A project's finished runs: their inputs, tags and models."""

import io
import shutil
import zipfile
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import delete, select

from seedtopics.errors import SeedtopicsError, reading
from seedtopics.progress import OnProgress
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.saving import ModelFiles
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.codebooks import current_codebook, get_codebook
from seedtopics.workspace.files import list_files, text_sources
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import CheckSet, DataFile, Discovery, Job, Run

if TYPE_CHECKING:
    from seedtopics.tagging.model import Model


def untagged_files(workspace: Workspace, run: Run) -> list[DataFile]:
    return [file for file in list_files(workspace, run.project_id) if file.roles.text and file.id not in run.file_ids]


def inputs_of(run: Run, **settings: Any) -> dict[str, Any]:
    """A job's arguments for repeating a run, with some settings changed."""
    same = {
        name: getattr(run, name) for name in ("codebook_id", "sources", "later_files", "check_set_id", "kept_model")
    }
    return same | {"settings_json": run.settings_json | settings}


def is_outdated(workspace: Workspace, run: Run, but_for_new_files: bool = False) -> bool:
    """Whether a new run would start from other topics, settings or texts."""
    inputs = current_inputs(workspace, run.project_id)
    sources = [source for source in inputs["sources"] if source[0] in run.file_ids or not but_for_new_files]
    same_topics = get_codebook(workspace, inputs["codebook_id"]) == get_codebook(workspace, run.codebook_id)
    return not same_topics or sorted(sources) != sorted(run.sources) or inputs["settings_json"] != _settings_of(run)


def _settings_of(run: Run) -> dict[str, Any]:
    return asdict(run.settings)


def with_latest_model(workspace: Workspace, project_id: str, inputs: dict[str, Any]) -> dict[str, Any]:
    """These inputs with the latest run's fit in place of a new one, unless its topics, texts or stages were other."""
    for run in list_models(workspace, project_id)[:1]:
        codebooks = [get_codebook(workspace, id) for id in (inputs["codebook_id"], run.codebook_id)]
        tuned = {name: inputs["settings_json"][name] for name in ("gamma", "omega", "thresholds")}
        added = [source for source in inputs["sources"] if source not in run.sources]
        if (
            (codebooks[0], codebooks[0].ids) == (codebooks[1], codebooks[1].ids)
            and inputs["settings_json"] == _settings_of(run) | tuned
            and len(run.sources + added) == len(inputs["sources"])
        ):
            return inputs_of(run, **tuned) | {
                "sources": run.sources + added,
                "later_files": run.later_files + len(added),
            }
    return inputs


def current_inputs(workspace: Workspace, project_id: str) -> dict[str, Any]:
    settings, version = get_project(workspace, project_id).settings.resolved(), current_codebook(workspace, project_id)
    thresholds = {id: value for id, value in (settings.thresholds or {}).items() if id in version.codebook.ids}
    return {
        "codebook_id": version.id,
        "sources": text_sources(list_files(workspace, project_id)),
        "settings_json": asdict(settings) | {"thresholds": thresholds or None},
    }


def list_runs(workspace: Workspace, project_id: str) -> list[Run]:
    """Those that have texts. The latest comes first."""
    return [run for run in list_models(workspace, project_id) if run.sources]


def list_models(workspace: Workspace, project_id: str) -> list[Run]:
    """Every run, with those that have only their model left."""
    with workspace.transaction() as session:
        return list(session.scalars(select(Run).filter_by(project_id=project_id).order_by(Run.created_at.desc())))


def get_run(workspace: Workspace, run_id: str) -> Run:
    with workspace.transaction() as session:
        if (run := session.get(Run, run_id)) is None:
            raise SeedtopicsError("This run has been removed; tag the texts again.")
        return run


def tuned_on(run: Run) -> dict[str, int] | None:
    """What the run's γ, ω and thresholds were chosen on, or None if unrecorded. The preset's own were not chosen."""
    settings = run.settings
    is_chosen = settings.thresholds or (settings.gamma, settings.omega_used) != (1, PRESETS[settings.preset].omega)
    return run.tuned_on if is_chosen else {}


def run_model(workspace: Workspace, run: Run, on_progress: OnProgress) -> "Model":
    """With its encoder loaded. The latest stays in memory."""
    model = _loaded_model(run_folder(workspace, run) / "model")
    model.embedding.encoder(on_progress)
    return model


@lru_cache(maxsize=1)
def _loaded_model(folder: Path) -> "Model":
    return ModelFiles.read(folder).load()


def load_tags(workspace: Workspace, run: Run) -> Tags:
    path, codebook = run_folder(workspace, run) / "tags.safetensors", get_codebook(workspace, run.codebook_id)
    with reading(path, "restore it from a backup, or tag the texts again and delete this run under History"):
        return Tags.load(path, codebook)


def model_archive(workspace: Workspace, run: Run) -> bytes:
    """The run's saved model, zipped."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted((run_folder(workspace, run) / "model").iterdir()):
            archive.write(path, path.name)
    return buffer.getvalue()


def kept_model_folder(workspace: Workspace, project_id: str, kept_model: str) -> Path:
    return workspace.project_folder(project_id) / "models" / kept_model


def delete_run(workspace: Workspace, run: Run) -> bool:
    """With the checks and the kept model that only it names. It stays if topics were sought in its untagged texts."""
    with workspace.transaction() as session:
        sought = [*session.scalars(select(Discovery.inputs)), *session.scalars(select(Job.arguments))]
        if any(inputs.get("untagged_in") == run.id for inputs in sought):
            return False
        session.execute(delete(Run).filter_by(id=run.id))
        others = session.scalars(select(Run).filter_by(project_id=run.project_id)).all()
        if run.check_set_id not in (other.check_set_id for other in others):
            session.execute(delete(CheckSet).filter_by(id=run.check_set_id))
    shutil.rmtree(run_folder(workspace, run), ignore_errors=True)
    if run.kept_model and run.kept_model not in (other.kept_model for other in others):
        shutil.rmtree(kept_model_folder(workspace, run.project_id, run.kept_model), ignore_errors=True)
    return True


def run_folder(workspace: Workspace, run: Run) -> Path:
    return workspace.project_folder(run.project_id) / "runs" / run.id
