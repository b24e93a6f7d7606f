"""The settings that need no new fit, and the pairs of γ and ω that Tune offers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from seedtopics.tables.tagged import THRESHOLD

GAMMAS = (0.1, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0)
OMEGAS = (0.0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_COARSE_GAMMAS, _COARSE_OMEGAS = (0.1, 1.0, 20.0), (0.0, 0.5, 0.8, 1.0)


class Point(NamedTuple):
    gamma: float
    omega: float


@dataclass(frozen=True)
class Tuning:
    """γ, ω, and the thresholds of the topics that have their own."""

    gamma: float
    omega: float
    thresholds: dict[str, float] | None = None

    def __post_init__(self) -> None:
        own = {topic: value for topic, value in (self.thresholds or {}).items() if value != THRESHOLD}
        object.__setattr__(self, "thresholds", own or None)

    @property
    def point(self) -> Point:
        return Point(self.gamma, self.omega)

    def threshold(self, topic_id: str) -> float:
        return (self.thresholds or {}).get(topic_id, THRESHOLD)

    def with_thresholds_of(self, topic_ids: Iterable[str]) -> "Tuning":
        """Return it without the thresholds of any other topics."""
        return Tuning(self.gamma, self.omega, {id: self.threshold(id) for id in topic_ids})

    def without_thresholds_of(self, topic_ids: Iterable[str]) -> "Tuning":
        return self.with_thresholds_of(sorted(set(self.thresholds or {}).difference(topic_ids)))

    def moved_as(self, before: "Tuning", after: "Tuning") -> "Tuning":
        """Return it with the moves that led from one tuning to another, except where it differs from the first."""

        def moved(here: float, was: float, became: float) -> float:
            return became if here == was else here

        all_three = self, before, after
        ids = {id for each in all_three for id in each.thresholds or {}}
        gamma, omega = map(moved, self.point, before.point, after.point)
        return Tuning(gamma, omega, {id: moved(*(each.threshold(id) for each in all_three)) for id in ids})


def axes_through(*points: Point) -> tuple[list[float], list[float]]:
    """Return the values of γ and of ω, with a run's own among them."""
    return sorted({*GAMMAS, *(p.gamma for p in points)}), sorted({*OMEGAS, *(p.omega for p in points)})


def most_wanted(points: Iterable[Point], shown: Point) -> Point:
    """Return the point to fit next: the one on show, then the two lines through it, then the rest; coarse first."""

    def rank(point: Point) -> tuple[int, bool, Point]:
        coarse = point.gamma in (*_COARSE_GAMMAS, shown.gamma) and point.omega in (*_COARSE_OMEGAS, shown.omega)
        away = (point.gamma != shown.gamma) + (point.omega != shown.omega)
        return away, not coarse, point

    return min(points, key=rank)
