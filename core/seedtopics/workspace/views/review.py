"""What the Review page asks about each topic, and how far each has come."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seedtopics.analysis.queues import question_rows
from seedtopics.analysis.rounds import Round, needs
from seedtopics.checks.answers import TEACHING, Check, answers_by_key, skipped
from seedtopics.workspace.runs.results import RunResult


@dataclass(frozen=True)
class Review:
    """Each topic's questions and progress. `checks` are the project's, and `taught` those that the run learnt from."""

    result: RunResult
    checks: Sequence[Check]
    taught: Sequence[Check]

    def questions(self, column: int, count: int) -> list[int]:
        """Return the next rows. Their order is the run's, so answering one leaves the others as they were."""
        tags, id = self.result.tags, self.result.tags.codebook.ids[column]
        answered = answers_by_key(self.checks, id).keys()
        before = answers_by_key(self.taught, id).keys() & answered
        since = (answered | skipped(self.checks, TEACHING, id)) - before
        # So many answers came from elsewhere, and stepping over them one by one would be slow.
        left_out = before | since if len(since) > 5 * count else before
        rows = question_rows(tags.scores[:, column], tags.keys, left_out, count + len(since - left_out))
        return [row for row in rows if tags.keys[row] not in since][:count]

    def untaught(self, column: int) -> int:
        """Return how many of a topic's answers are new, changed or taken back since the run."""
        id = self.result.tags.codebook.ids[column]
        return len(
            {key for key, _ in answers_by_key(self.taught, id).items() ^ answers_by_key(self.checks, id).items()}
        )

    def has_revised(self, column: int) -> bool:
        """Return whether an answer that the run learnt from has been changed or taken back."""
        id = self.result.tags.codebook.ids[column]
        return not answers_by_key(self.taught, id).items() <= answers_by_key(self.checks, id).items()

    @cached_property
    def asked(self) -> np.ndarray:
        """The texts that were answered one by one for teaching. Random ones are mostly easy, and teach less."""
        return np.array([len(answers_by_key(self._one_by_one, id)) for id in self.result.tags.codebook.ids])

    def in_round(self, column: int) -> int:
        """Return how many of a topic's `asked` texts the run has not learnt from."""
        id = self.result.tags.codebook.ids[column]
        return len(answers_by_key(self._one_by_one, id).keys() - answers_by_key(self.taught, id).keys())

    @cached_property
    def _one_by_one(self) -> list[Check]:
        return [
            check for check in self.checks if check.queue == TEACHING and not (check.in_bulk or check.in_spot_check)
        ]

    def last_round(self, column: int) -> Round | None:
        stored = (self.result.run.rounds or {}).get(self.result.tags.codebook.ids[column])
        return Round(*stored) if stored else None

    def is_settled(self, column: int) -> bool:
        return (last := self.last_round(column)) is not None and last.settles(self.asked[column])

    @cached_property
    def by_need(self) -> list[int]:
        """The columns that have not settled, the neediest first."""
        need = needs(self.result.tags.scores, self.result.tags.tagged, self.asked)
        return [column for column in np.argsort(-need, kind="stable").tolist() if not self.is_settled(column)]
