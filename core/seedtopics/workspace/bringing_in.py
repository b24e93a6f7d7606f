"""Bringing a saved model into a project, so that one taught codebook serves several studies."""

from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.saving import ModelFiles, reading_model
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import threshold_vector
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.tagging import TAG_JOB, is_running
from seedtopics.workspace.projects import change_settings
from seedtopics.workspace.runs import current_inputs, kept_model_folder
from seedtopics.workspace.store.archive_rows import whole_topics
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, new_id


def bring_in_model(workspace: Workspace, project_id: str, zipped: bytes, name: str) -> Job:
    """Its topics and settings become the project's, and a run with it is queued."""
    if is_running(workspace, project_id):
        raise queue.AlreadyActiveError
    if not current_inputs(workspace, project_id)["sources"]:
        raise SeedtopicsError("A run needs texts; add them first.")
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "model.zip").write_bytes(zipped)
        files = ModelFiles.read(path, name=name)
    with reading_model(name):
        whole_topics(files.description["codebook"])
        settings = Settings.checked(**files.description["settings"])
        thresholds = zip(
            files.codebook.ids, threshold_vector(settings.thresholds, files.codebook).tolist(), strict=True
        )
    files.write(kept_model_folder(workspace, project_id, kept := new_id()))
    save_codebook(workspace, project_id, files.codebook)
    own = replace(_as_chosen(settings), thresholds={id: value for id, value in thresholds if value != THRESHOLD})
    change_settings(workspace, project_id, **asdict(own))
    inputs = current_inputs(workspace, project_id)
    return queue.submit(
        workspace, project_id, TAG_JOB, inputs | {"kept_model": kept, "later_files": len(inputs["sources"])}
    )


def _as_chosen(resolved: Settings) -> Settings:
    """With only what differs from its preset."""
    plain, stages = Settings(resolved.preset, language=resolved.language), asdict(PRESETS[resolved.preset].stages)
    given = resolved.stages or {}
    return replace(
        resolved,
        encoder=None if resolved.encoder == plain.encoder_used else resolved.encoder,
        entailment_model=None
        if resolved.entailment_model == plain.entailment_model_used
        else resolved.entailment_model,
        stages={stage: choice for stage, choice in given.items() if choice != stages[stage]},
    )
