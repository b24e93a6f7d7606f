"""What each pair of γ and ω gives a run's texts, as the project's cache holds it."""

from typing import NamedTuple

import numpy as np

from seedtopics.cache import Cache, content_key
from seedtopics.tagging.tuning import Point, axes_through
from seedtopics.workspace.drafts import Draft, load_draft
from seedtopics.workspace.runs import inputs_of
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Run

_FRAME = "frame"


class GridFrame(NamedTuple):
    """`rows` are the texts' places in the run. `backends` counts sentences by score, for each backend and topic."""

    rows: np.ndarray
    backends: np.ndarray


class GridStore:
    """Runs that differ only in γ, ω or thresholds share their grid."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        inputs = inputs_of(run, gamma=None, omega=None, thresholds=None)
        self.cache, self.name = Cache(workspace.cache_folder(run.project_id)), f"grids/{content_key(inputs)}"
        self.gammas, self.omegas = axes_through(Draft.of(run).point, load_draft(workspace, run).point)
        self.points = [Point(gamma, omega) for gamma in self.gammas for omega in self.omegas]

    def stored(self) -> list[Point]:
        """Without reading them, so one may be damaged."""
        keys = set(self.cache.stored_keys(self.name))
        return [point for point in self.points if _key(point) in keys]

    def frame(self) -> GridFrame | None:
        return GridFrame(**arrays) if (arrays := self.cache.get(self.name, _FRAME)) else None

    def levels(self, point: Point, rows: np.ndarray) -> np.ndarray | None:
        """As (rows, topics), or None if the point is not fitted for these rows."""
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
