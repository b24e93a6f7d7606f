"""What each pair of γ and ω gives a run's texts: the job that fits them, and their place in the project's cache."""

from typing import NamedTuple

import numpy as np

from seedtopics.analysis.accuracy.thresholds import levels_of
from seedtopics.analysis.queues import audit_order
from seedtopics.cache import Cache, content_key
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.tuning import Point, Tuning, axes_through, most_wanted
from seedtopics.workspace import queue
from seedtopics.workspace.checks import frozen_checks, list_checks
from seedtopics.workspace.files import load_texts
from seedtopics.workspace.runs.fitting import fit_of
from seedtopics.workspace.runs.inputs import RunInputs
from seedtopics.workspace.runs.stored import get_run, load_tags
from seedtopics.workspace.runs.tuning import load_draft
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run

GRID_JOB = "grid"
# A project too large to hold in memory is previewed on the first texts of its random audit, and the checked ones.
SAMPLED_TEXTS = 10_000
_FRAME = "frame"


class GridFrame(NamedTuple):
    """What a grid's points share.

    `rows` are the texts' places in the run. `backends` counts sentences by score, for each backend and topic.
    """

    rows: np.ndarray
    backends: np.ndarray


class GridStore:
    """The grid of a run, and of those that differ from it only in γ, ω or thresholds."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        key = content_key(RunInputs.of(run).fit_key, run.sources, run.check_set_id)
        self.cache, self.name = Cache(workspace.cache_folder(run.project_id)), f"grids/{key}"
        self.gammas, self.omegas = axes_through(run.settings.tuning.point, load_draft(workspace, run).point)
        self.points = [Point(gamma, omega) for gamma in self.gammas for omega in self.omegas]

    def stored(self) -> list[Point]:
        """Return the points that have a file. They are not read, so one may be damaged."""
        keys = set(self.cache.stored_keys(self.name))
        return [point for point in self.points if _key(point) in keys]

    def frame(self) -> GridFrame | None:
        return GridFrame(**arrays) if (arrays := self.cache.get(self.name, _FRAME)) else None

    def levels(self, point: Point, rows: np.ndarray) -> np.ndarray | None:
        """Return its levels as (rows, topics), or None if the point is not fitted for these rows."""
        arrays = self.cache.get(self.name, _key(point))
        return arrays["levels"] if arrays and np.array_equal(arrays["rows"], rows) else None

    def missing(self) -> set[Point]:
        frame = self.frame()
        return {point for point in self.points if frame is None or self.levels(point, frame.rows) is None}

    def put_frame(self, rows: np.ndarray, backends: np.ndarray) -> None:
        self.cache.put(self.name, _FRAME, GridFrame(rows, backends)._asdict())

    def put(self, point: Point, rows: np.ndarray, levels: np.ndarray) -> None:
        self.cache.put(self.name, _key(point), {"rows": rows, "levels": levels})


def _key(point: Point) -> str:
    return f"{float(point.gamma)}-{float(point.omega)}"


def fill_grid(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    """Fit the missing points, the most wanted first. It stops early for any other job, and the page starts it again."""
    from seedtopics.tagging.feature_store import FeatureStore

    run = get_run(workspace, job.arguments["run_id"])
    store = GridStore(workspace, run)
    if not (missing := store.missing()):
        return
    fit = fit_of(workspace, run.project_id, RunInputs.of(run), run, on_progress)
    checks = frozen_checks(workspace, run.check_set_id)
    rows, sample = np.arange(len(load_tags(workspace, run).keys)), None
    if not fit.hold(on_progress):
        rows = frame.rows if (frame := store.frame()) else _sample_rows(workspace, run)
        texts = load_texts(workspace, run.project_id, run.sources)
        sample = FeatureStore(fit.base, fit.base.settings.corpus(texts[row] for row in rows), store.cache)
        sample.hold(on_progress)
    store.put_frame(rows, fit.backend_histograms(on_progress))
    while missing:
        point = most_wanted(missing, load_draft(workspace, run).point)
        model = fit.model(Tuning(*point), checks, on_progress)
        tags = sample.tag(model, on_progress).in_order_of(fit.codebook) if sample else fit.tag(model, on_progress)
        store.put(point, rows, levels_of(tags.scores))
        missing.remove(point)
        on_progress(Progress("Fitting the settings", len(store.points) - len(missing), len(store.points)))
        if queue.is_any_waiting(workspace):
            return


def _sample_rows(workspace: Workspace, run: Run) -> np.ndarray:
    keys, checked = load_tags(workspace, run).keys, [check.key for check in list_checks(workspace, run.project_id)]
    return np.union1d(audit_order(keys)[:SAMPLED_TEXTS], np.flatnonzero(np.isin(keys, checked)))
