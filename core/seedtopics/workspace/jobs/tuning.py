"""Tune's jobs: fitting a run's grid of γ and ω in the background, and applying a draft."""

from contextlib import suppress
from dataclasses import asdict

import numpy as np

from seedtopics.analysis.accuracy.thresholds import levels_of
from seedtopics.analysis.queues import audit_order
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.tuning import Tuning, most_wanted
from seedtopics.workspace.checks import frozen_checks, list_checks
from seedtopics.workspace.drafts import load_draft
from seedtopics.workspace.files import load_texts
from seedtopics.workspace.grids import GridStore
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.fitting import fit_of
from seedtopics.workspace.jobs.tagging import TAG_JOB, require_latest
from seedtopics.workspace.projects import change_settings, remember
from seedtopics.workspace.runs import get_run, inputs_of, load_tags
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run

GRID_JOB = "grid"
# A project too large to hold in memory is previewed on the first texts of its random audit, and the checked ones.
SAMPLED_TEXTS = 10_000


def start_grid(workspace: Workspace, run: Run) -> None:
    """Queue the job, unless the project has one."""
    with suppress(queue.AlreadyActiveError):
        queue.submit(workspace, run.project_id, GRID_JOB, {"run_id": run.id})


def fill_grid(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    """Fit the missing points, the most wanted first. It stops early for any other job, and the page starts it again."""
    from seedtopics.tagging.feature_store import FeatureStore

    run = get_run(workspace, job.arguments["run_id"])
    store = GridStore(workspace, run)
    if not (missing := store.missing()):
        return
    fitted, checks = fit_of(workspace, run, on_progress), frozen_checks(workspace, run.check_set_id)
    rows, sample = np.arange(len(load_tags(workspace, run).keys)), None
    if not fitted.hold(on_progress):
        rows = frame.rows if (frame := store.frame()) else _sample_rows(workspace, run)
        texts = load_texts(workspace, run.project_id, run.sources)
        sample = FeatureStore(fitted.base, fitted.base.settings.corpus(texts[row] for row in rows), store.cache)
        sample.hold(on_progress)
    store.put_frame(rows, fitted.backend_histograms(on_progress))
    while missing:
        point = most_wanted(missing, load_draft(workspace, run).point)
        model = fitted.model(Tuning(*point), checks, on_progress)
        tags = sample.tag(model, on_progress).in_order_of(fitted.codebook) if sample else fitted.tag(model, on_progress)
        store.put(point, rows, levels_of(tags.scores))
        missing.remove(point)
        on_progress(Progress("Fitting the settings", len(store.points) - len(missing), len(store.points)))
        if queue.is_any_waiting(workspace):
            return


def _sample_rows(workspace: Workspace, run: Run) -> np.ndarray:
    keys, checked = load_tags(workspace, run).keys, [check.key for check in list_checks(workspace, run.project_id)]
    return np.union1d(audit_order(keys)[:SAMPLED_TEXTS], np.flatnonzero(np.isin(keys, checked)))


def apply_draft(workspace: Workspace, run: Run) -> Job:
    """Repeat the run with the draft's settings and no other edit, so that it gives what was shown."""
    require_latest(workspace, run)
    changes = asdict(load_draft(workspace, run))
    job = queue.submit(workspace, run.project_id, TAG_JOB, inputs_of(run, **changes))
    change_settings(workspace, run.project_id, **changes)
    remember(workspace, run.project_id, draft_from=None)
    return job
