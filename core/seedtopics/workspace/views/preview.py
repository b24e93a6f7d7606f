"""What any γ, ω and thresholds would give, read off the grid."""

from functools import cached_property

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.thresholds import THRESHOLDS, levels_of, reaching, sweep
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.changes import TopicChange, compare_tags
from seedtopics.checks.answers import UNCHECKED
from seedtopics.tagging.tags import moved_to_threshold, threshold_vector
from seedtopics.tagging.tuning import Point, Tuning
from seedtopics.workspace.runs.grids import GridFrame, GridStore
from seedtopics.workspace.runs.results import RunResult


class Preview:
    """A run's figures at any point of its grid.

    `truth` may be empty. Until the grid has a frame, its texts are all of the run's.
    A tally is (4, thresholds, topics): the tags, those of them that the run has too, and the right and wrong ones.
    """

    def __init__(self, result: RunResult, store: GridStore, frame: GridFrame | None, truth: Truth) -> None:
        self.result, self.store, self.frame = result, store, frame
        self.rows = frame.rows if frame else np.arange(len(result.tags.keys))
        self.truth, self._truth_places = truth.within(result.tags.keys[self.rows])
        self.tallies: dict[Point, np.ndarray] = {}
        self._tagged, self._own_point = result.tags.tagged[self.rows], result.run.settings.tuning.point

    def catch_up(self) -> None:
        """Tally the points that have been fitted since."""
        found = ((point, self.store.levels(point, self.rows)) for point in set(self.store.stored()) - set(self.tallies))
        self.tallies = self.tallies | {point: self._tally(levels) for point, levels in found if levels is not None}

    def tally(self, point: Point) -> np.ndarray | None:
        """Return a point's tally, if it is fitted. The run's own comes from its tags, which a refit may not repeat."""
        return self._own_tally if point == self._own_point else self.tallies.get(point)

    def on_axes(self) -> np.ndarray:
        """Return all tallies as (4, γ, ω, thresholds, topics), and NaN where nothing is fitted yet."""
        blank = np.full_like(self._own_tally, np.nan)
        stacked = np.stack([blank if (t := self.tally(point)) is None else t for point in self.store.points], axis=1)
        return stacked.reshape(4, len(self.store.gammas), len(self.store.omegas), *blank.shape[1:])

    @cached_property
    def scale(self) -> np.ndarray:
        """The score that each threshold is in this run, whose own lie at 0.5, as (thresholds, topics)."""
        applied = threshold_vector(self.result.run.settings.thresholds, self.result.tags.codebook)
        return moved_to_threshold(THRESHOLDS[:, None], applied)

    def steps(self, draft: Tuning) -> np.ndarray:
        """Return each topic's threshold, as a place in THRESHOLDS."""
        return abs(THRESHOLDS[:, None] - threshold_vector(draft.thresholds, self.result.tags.codebook)).argmin(axis=0)

    def can_measure(self, column: int | None) -> bool:
        return bool(self.truth.measurable.any() if column is None else self.truth.measurable[column])

    def counts(self, tallies: np.ndarray) -> dict[str, np.ndarray]:
        tagged, kept = tallies[:2]
        return {"tagged": tagged, "gained": tagged - kept, "lost": self._tagged.sum(axis=0) - kept}

    def estimates(self, tallies: np.ndarray) -> Estimates:
        right, wrong = tallies[2:]
        return Estimates(right, wrong, self.truth.yes.sum(axis=0) - right, self.truth.measurable)

    def changes(self, draft: Tuning) -> list[TopicChange]:
        """Compare the draft with the run, once its point is fitted. Positions are among `rows`."""
        levels = self._own_levels if draft.point == self._own_point else self.store.levels(draft.point, self.rows)
        if levels is None:
            return []
        codebook = self.result.tags.codebook
        return compare_tags(codebook, self._tagged, codebook, self._with_answers(levels) > self.steps(draft))

    def scores(self, draft: Tuning) -> np.ndarray:
        """Return (rows, topics) on the run's scale: at the draft's γ and ω if those are fitted, and else its own.

        The grid keeps only the last threshold that each score reaches.
        """
        if draft.point == self._own_point or (levels := self.store.levels(draft.point, self.rows)) is None:
            return self.result.tags.scores[self.rows]
        return np.take_along_axis(np.pad(self.scale, ((1, 0), (0, 0))), levels.astype(np.intp), axis=0)

    @cached_property
    def _own_tally(self) -> np.ndarray:
        return self._tally(self._own_levels)

    @cached_property
    def _own_levels(self) -> np.ndarray:
        return np.c_[*map(levels_of, self.result.tags.scores[self.rows].T, self.scale.T)]

    def _tally(self, levels: np.ndarray) -> np.ndarray:
        kept, swept = self._with_answers(levels), sweep(self.truth, levels[self._truth_places])
        return np.array([reaching(kept), reaching(kept * self._tagged), swept.right, swept.wrong], dtype=float)

    def _with_answers(self, levels: np.ndarray) -> np.ndarray:
        if (answers := self.result.tags.answers) is None:
            return levels
        return np.where(answers[self.rows] == UNCHECKED, levels, answers[self.rows] * len(THRESHOLDS))
