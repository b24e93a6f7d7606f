"""Tune's jobs: fitting a run's grid of γ and ω in the background, and applying a draft."""

from contextlib import suppress
from dataclasses import asdict, replace

import numpy as np

from seedtopics.analysis.accuracy.grid import Grid, Point, axes_through, most_wanted
from seedtopics.analysis.queues import audit_order
from seedtopics.cache import Cache, content_key
from seedtopics.progress import OnProgress
from seedtopics.workspace.checks import frozen_checks, list_checks
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.drafts import Draft, load_draft
from seedtopics.workspace.files import load_texts
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.tagging import TAG_JOB
from seedtopics.workspace.projects import change_settings
from seedtopics.workspace.runs import get_run, inputs_of
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run

GRID_JOB = "grid"
# A larger project's grid holds the first texts of its random audit, and the checked ones.
MOST_TEXTS = 10_000
_FRAME = "frame"
# Scores have four decimals, so they are stored as whole numbers.
_SCALE = 10_000


class GridStore:
    """Runs that differ only in γ, ω or thresholds share their grid."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.cache = Cache(workspace.cache_folder(run.project_id))
        self.name = f"grids/{content_key(inputs_of(run, gamma=None, omega=None, thresholds=None))}"
        self.gammas, self.omegas = axes_through(Draft.of(run).point)
        self._points = {f"{gamma}-{omega}": Point(gamma, omega) for gamma in self.gammas for omega in self.omegas}

    def stored(self) -> list[str]:
        return [key for key in self.cache.stored_keys(self.name) if key in self._points]

    def load(self) -> Grid | None:
        """None until a point is fitted."""
        frame = self.cache.get(self.name, _FRAME)
        if frame is None:
            return None
        found = {self._points[key]: self.cache.get(self.name, key) for key in self.stored()}
        scores = {
            point: arrays["scores"] / _SCALE
            for point, arrays in found.items()
            if arrays and np.array_equal(arrays["rows"], frame["rows"])
        }
        return Grid(self.gammas, self.omegas, frame["rows"], frame["backends"], scores) if scores else None

    def missing(self) -> set[Point]:
        grid = self.load()
        return set(self._points.values()) - set(grid.scores if grid else ())

    def put(self, point: Point, rows: np.ndarray, scores: np.ndarray) -> None:
        whole = (scores * _SCALE).round().astype(np.uint16)
        self.cache.put(self.name, f"{point.gamma}-{point.omega}", {"rows": rows, "scores": whole})


def start_grid(workspace: Workspace, run: Run) -> None:
    """Queue the job, unless the project has one."""
    with suppress(queue.AlreadyActiveError):
        queue.submit(workspace, run.project_id, GRID_JOB, {"run_id": run.id})


def fill_grid(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    """Fit the missing points, the most wanted first. It stops early for any other job, and the page starts it again."""
    from seedtopics.tagging.sweep import Sweep

    run = get_run(workspace, job.arguments["run_id"])
    store = GridStore(workspace, run)
    if not (missing := store.missing()):
        return
    texts, settings = load_texts(workspace, run.project_id, run.sources), replace(run.settings, thresholds=None)
    corpus = settings.corpus(texts)
    frame = store.cache.get(store.name, _FRAME)
    rows = (
        frame["rows"] if frame else _choose_rows(corpus.keys, [c.key for c in list_checks(workspace, run.project_id)])
    )
    shown = corpus if len(rows) == corpus.size else settings.corpus(texts[row] for row in rows)
    codebook, checks = get_codebook(workspace, run.codebook_id), frozen_checks(workspace, run.check_set_id)
    if run.later_files:
        corpus = settings.corpus(load_texts(workspace, run.project_id, run.fitted_sources))
    sweep = Sweep(corpus, shown, codebook, settings, checks, store.cache, on_progress)
    store.cache.put(store.name, _FRAME, {"rows": rows, "backends": sweep.backend_histograms()})
    while missing:
        point = most_wanted(missing, load_draft(workspace, run).point)
        store.put(point, rows, sweep.scores(*point, on_progress))
        missing.remove(point)
        if queue.is_any_waiting(workspace):
            return


def _choose_rows(keys: np.ndarray, checked: list[int]) -> np.ndarray:
    if len(keys) <= MOST_TEXTS:
        return np.arange(len(keys))
    return np.union1d(audit_order(keys)[:MOST_TEXTS], np.flatnonzero(np.isin(keys, checked)))


def apply_draft(workspace: Workspace, run: Run) -> Job:
    """Repeat the run with the draft's settings and no other edit, so that it gives what was shown."""
    changes = asdict(load_draft(workspace, run))
    job = queue.submit(workspace, run.project_id, TAG_JOB, inputs_of(run, **changes))
    change_settings(workspace, run.project_id, **changes)
    return job
