"""A project's γ, ω and thresholds: the draft that Tune shows, applying it, and what a run's were chosen on."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from seedtopics.checks.answers import AUDIT, in_queue
from seedtopics.errors import SeedtopicsError
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.tuning import Tuning
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.codebooks import current_codebook, get_codebook
from seedtopics.workspace.projects import change_settings, get_project, remember
from seedtopics.workspace.runs.inputs import RunInputs
from seedtopics.workspace.runs.results import load_result
from seedtopics.workspace.runs.starting import RunOrder, require_latest
from seedtopics.workspace.runs.stored import list_models
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run


def load_draft(workspace: Workspace, run: Run) -> Tuning:
    """Return what Tune shows for a run. Moves that were not applied carry over to a new run."""
    preferences = get_project(workspace, run.project_id).preferences
    if preferences.get("draft_run") == run.id:
        return Tuning(**preferences["draft"])
    if not preferences.get("draft_from"):
        return run.settings.tuning
    draft = run.settings.tuning.moved_as(Tuning(**preferences["draft_from"]), Tuning(**preferences["draft"]))
    return draft.with_thresholds_of(get_codebook(workspace, run.codebook_id).ids)


def change_draft(workspace: Workspace, run: Run, **changes: Any) -> None:
    draft = replace(load_draft(workspace, run), **changes)
    remember(workspace, run.project_id, draft_run=run.id, draft=asdict(draft), draft_from=asdict(run.settings.tuning))


def apply_draft(workspace: Workspace, run: Run) -> Job:
    """Repeat the run with the draft's settings and no other edit, so that it gives what was shown."""
    require_latest(workspace, run)
    draft = load_draft(workspace, run)
    inputs = replace(RunInputs.of(run), choices=run.choices.tuned(draft), tuning=draft)
    job = RunOrder(inputs, run.id).submit(workspace, run.project_id)
    change_settings(workspace, run.project_id, **asdict(draft))
    remember(workspace, run.project_id, draft_from=None)
    return job


def topics_with_thresholds(workspace: Workspace, run: Run) -> dict[str, str]:
    """Return the names, by id, of the topics with a threshold of their own, applied or not."""
    applied, drafted = get_project(workspace, run.project_id).settings, load_draft(workspace, run)
    ids = {*(applied.thresholds or {}), *(drafted.thresholds or {})}
    return {topic.id: topic.name for topic in current_codebook(workspace, run.project_id).codebook if topic.id in ids}


def clear_thresholds(workspace: Workspace, run: Run, topic_ids: Collection[str]) -> None:
    """Clear them from the project's settings and the draft. Teaching sets a cut-off, which they would move again."""
    applied, draft = get_project(workspace, run.project_id).settings.tuning, load_draft(workspace, run)
    change_settings(workspace, run.project_id, thresholds=applied.without_thresholds_of(topic_ids).thresholds)
    change_draft(workspace, run, thresholds=draft.without_thresholds_of(topic_ids).thresholds)


def tuned_on(run: Run) -> dict[str, int] | None:
    """Return what the run's γ, ω and thresholds were chosen on, or None if unrecorded. Defaults were not chosen."""
    choices = run.choices
    is_chosen = run.settings.thresholds or (choices.gamma, choices.omega_used) != (1, PRESETS[choices.preset].omega)
    return run.tuned_on if is_chosen else {}


def tuning_record(workspace: Workspace, project_id: str, after: Tuning) -> dict[str, int] | None:
    """Return `Run.tuned_on` for the project's next run. A change counts whichever page it was made on."""
    runs, checks = list_models(workspace, project_id), list_checks(workspace, project_id)
    if not runs:
        # Checks and settings outlive runs that were deleted.
        return None if in_queue(checks, AUDIT) else {}
    before, inherited = runs[0].settings.tuning, tuned_on(runs[0])
    if after.point == before.point and (after.thresholds or {}).items() <= (before.thresholds or {}).items():
        return inherited
    try:
        result = load_result(workspace, runs[0])
    except SeedtopicsError:
        return None  # a damaged run must not stop the one that replaces it
    truths = result.audit_truth(checks), result.label_truth
    in_sight = {truth.source: len(truth) for truth in truths if truth.measurable.any()}
    return (inherited or {}) | in_sight if in_sight else inherited
