"""What a draft of γ, ω and thresholds would give, read off the grid."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.grid import Grid
from seedtopics.analysis.accuracy.thresholds import sweep
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.changes import TopicChange, compare_tags
from seedtopics.tagging.tags import threshold_vector, with_answers
from seedtopics.workspace.drafts import Draft
from seedtopics.workspace.views.results import RunResult


@dataclass(frozen=True)
class Preview:
    """The draft's point must be fitted. `given_truth` may be empty, and may reach beyond the grid's texts."""

    result: RunResult
    grid: Grid
    draft: Draft
    given_truth: Truth

    @cached_property
    def thresholds(self) -> np.ndarray:
        return threshold_vector(self.draft.thresholds, self.result.tags.codebook)

    @property
    def scores(self) -> np.ndarray:
        return self.grid.scores[self.draft.point]

    @cached_property
    def tagged(self) -> np.ndarray:
        return self._tagged(self.scores)

    @cached_property
    def changes(self) -> list[TopicChange]:
        """Against the run. Positions are among the grid's rows."""
        tags = self.result.tags
        return compare_tags(tags.codebook, tags.tagged[self.grid.rows], tags.codebook, self.tagged)

    def tag_counts(self, column: int | None) -> np.ndarray:
        """As (γ, ω), and NaN where nothing is fitted yet."""
        counts = np.full((len(self.grid.gammas), len(self.grid.omegas)), np.nan)
        for point, scores in self.grid.scores.items():
            counts[self.grid.place_of(point)] = self._tagged(scores)[:, slice(None) if column is None else column].sum()
        return counts

    @property
    def truth(self) -> Truth:
        return self._located[0]

    def can_measure(self, column: int | None) -> bool:
        measurable = self.truth.measurable
        return bool(measurable.any() if column is None else measurable[column])

    @cached_property
    def everywhere(self) -> Estimates:
        """As (γ, ω, topics)."""
        return self.grid.estimates(*self._located, self.thresholds)

    @cached_property
    def here(self) -> Estimates:
        return Estimates.of(self.truth, self.scores[self._located[1]] >= self.thresholds)

    @cached_property
    def swept(self) -> Estimates:
        return sweep(self.truth, self.scores[self._located[1]])

    @cached_property
    def _located(self) -> tuple[Truth, np.ndarray]:
        return self.given_truth.within(self.result.tags.keys[self.grid.rows])

    def _tagged(self, scores: np.ndarray) -> np.ndarray:
        predicted, answers = scores >= self.thresholds, self.result.tags.answers
        return predicted if answers is None else with_answers(predicted, answers[self.grid.rows])
