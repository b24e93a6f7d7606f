"""The pairs of γ and ω that Tune offers, and the order in which they are fitted."""

from collections.abc import Iterable
from typing import NamedTuple

GAMMAS = (0.1, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0)
OMEGAS = (0.0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_COARSE_GAMMAS, _COARSE_OMEGAS = (0.1, 1.0, 20.0), (0.0, 0.5, 0.8, 1.0)


class Point(NamedTuple):
    gamma: float
    omega: float


def axes_through(*points: Point) -> tuple[list[float], list[float]]:
    """The values of γ and of ω, with a run's own among them."""
    return sorted({*GAMMAS, *(p.gamma for p in points)}), sorted({*OMEGAS, *(p.omega for p in points)})


def most_wanted(points: Iterable[Point], shown: Point) -> Point:
    """The point on show comes first, then the two lines through it, then the rest; each coarsely at first."""

    def rank(point: Point) -> tuple[int, bool, Point]:
        coarse = point.gamma in (*_COARSE_GAMMAS, shown.gamma) and point.omega in (*_COARSE_OMEGAS, shown.omega)
        away = (point.gamma != shown.gamma) + (point.omega != shown.omega)
        return away, not coarse, point

    return min(points, key=rank)
