"""Bringing a saved model into a project, so that one taught codebook serves several studies."""

from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.defaults import LARGE_ENTAILMENT_MODEL, SMALL_ENTAILMENT_MODEL
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.saving import ModelFiles, reading_model
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import threshold_vector
from seedtopics.tagging.upgrades import RETIRED_BACKENDS
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.projects import change_settings
from seedtopics.workspace.runs.inputs import fresh_inputs
from seedtopics.workspace.runs.starting import RunOrder, require_idle
from seedtopics.workspace.runs.stored import kept_model_folder
from seedtopics.workspace.store.archive_rows import whole_topics
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, new_id


def bring_in_model(workspace: Workspace, project_id: str, zipped: bytes, name: str) -> Job:
    """Make a saved model's topics and settings the project's, and queue a run with it."""
    require_idle(workspace, project_id)
    if not fresh_inputs(workspace, project_id).sources:
        raise SeedtopicsError("A run needs texts; add them first.")
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "model.zip").write_bytes(zipped)
        files = ModelFiles.read(path, name=name)
    with reading_model(name):
        whole_topics(files.description["codebook"])
        settings = Settings.checked(**files.description["settings"])
        thresholds = threshold_vector(settings.thresholds, files.codebook).tolist()
    files.write(kept_model_folder(workspace, project_id, kept := new_id()))
    save_codebook(workspace, project_id, files.codebook)
    tuning = replace(settings.tuning, thresholds=dict(zip(files.codebook.ids, thresholds, strict=True)))
    change_settings(workspace, project_id, **asdict(_as_chosen(settings).tuned(tuning)))
    inputs = fresh_inputs(workspace, project_id)
    return RunOrder(replace(inputs, kept_model=kept, later_files=len(inputs.sources))).submit(workspace, project_id)


def _as_chosen(resolved: Settings) -> Settings:
    """Return them with only what differs from their preset, and can be used for a new fit."""
    plain, stages = Settings(resolved.preset, language=resolved.language), asdict(PRESETS[resolved.preset].stages)
    given = {stage: choice for stage, choice in (resolved.stages or {}).items() if choice not in RETIRED_BACKENDS}
    usual_readers = plain.entailment_model_used, SMALL_ENTAILMENT_MODEL, LARGE_ENTAILMENT_MODEL
    return replace(
        resolved,
        encoder=None if resolved.encoder == plain.encoder_used else resolved.encoder,
        entailment_model=None if resolved.entailment_model in usual_readers else resolved.entailment_model,
        stages={stage: choice for stage, choice in given.items() if choice != stages[stage]},
    )
