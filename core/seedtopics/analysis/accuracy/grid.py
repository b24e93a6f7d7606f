"""The scores that each pair of γ and ω gives the same texts."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.truth import Truth

GAMMAS = (0.1, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0)
OMEGAS = (0.0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_COARSE_GAMMAS, _COARSE_OMEGAS = (0.1, 1.0, 20.0), (0.0, 0.5, 0.8, 1.0)


class Point(NamedTuple):
    gamma: float
    omega: float


def axes_through(point: Point) -> tuple[list[float], list[float]]:
    """The values of γ and of ω, with a run's own among them."""
    return sorted({*GAMMAS, point.gamma}), sorted({*OMEGAS, point.omega})


def most_wanted(points: Iterable[Point], shown: Point) -> Point:
    """The point on show comes first, then a coarse grid, then the two lines through it, then the rest."""

    def rank(point: Point) -> tuple[int, int, Point]:
        coarse = point.gamma in (*_COARSE_GAMMAS, shown.gamma) and point.omega in (*_COARSE_OMEGAS, shown.omega)
        away = (point.gamma != shown.gamma) + (point.omega != shown.omega)
        return (0 if coarse else 1), away, point

    return min(points, key=rank)


@dataclass(frozen=True)
class Grid:
    """`rows` are the texts' places in the run. `scores` holds the points fitted so far, each as (rows, topics).

    `backends` counts sentences by score: (zero-shot and seeded, topics, bins).
    """

    gammas: list[float]
    omegas: list[float]
    rows: np.ndarray
    backends: np.ndarray
    scores: Mapping[Point, np.ndarray]

    def estimates(self, truth: Truth, places: np.ndarray, thresholds: np.ndarray) -> Estimates:
        """As (γ, ω, topics), and NaN where nothing is fitted yet. `places` are the truth's among `rows`."""
        fitted = Estimates.of(truth, np.stack([scores[places] >= thresholds for scores in self.scores.values()]))
        counts = np.full((3, len(self.gammas), len(self.omegas), len(thresholds)), np.nan)
        for position, point in enumerate(self.scores):
            at_point = [fitted.right[position], fitted.wrong[position], fitted.missed[position]]
            counts[:, *self.place_of(point)] = at_point
        return Estimates(counts[0], counts[1], counts[2], fitted.measurable)

    def nearest_fitted(self, point: Point) -> Point:
        return min(self.scores, key=lambda fitted: math.dist(self.place_of(fitted), self.place_of(point)))

    def place_of(self, point: Point) -> tuple[int, int]:
        return self.gammas.index(point.gamma), self.omegas.index(point.omega)
