"""Whether a new run's settings were chosen in sight of the figures that will measure it."""

from seedtopics.checks.answers import AUDIT, in_queue
from seedtopics.errors import SeedtopicsError
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.drafts import Draft
from seedtopics.workspace.runs import list_models, tuned_on
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Run
from seedtopics.workspace.views.results import load_result


def tuning_record(workspace: Workspace, run: Run) -> dict[str, int] | None:
    """Return `Run.tuned_on` for a run that is not stored yet. A change counts whichever page it was made on."""
    runs, checks = list_models(workspace, run.project_id), list_checks(workspace, run.project_id)
    if not runs:
        # Checks and settings outlive runs that were deleted.
        return None if in_queue(checks, AUDIT) else {}
    before, after, inherited = Draft.of(runs[0]), Draft.of(run), tuned_on(runs[0])
    if after.point == before.point and (after.thresholds or {}).items() <= (before.thresholds or {}).items():
        return inherited
    try:
        result = load_result(workspace, runs[0])
    except SeedtopicsError:
        return None  # a damaged run must not stop the one that replaces it
    truths = result.audit_truth(checks), result.label_truth
    in_sight = {truth.source: len(truth) for truth in truths if truth.measurable.any()}
    return (inherited or {}) | in_sight if in_sight else inherited
