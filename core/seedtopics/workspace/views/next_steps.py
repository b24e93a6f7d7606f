"""The one step that Topics, Teach, Audit, Tune and Explore each offer next."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from seedtopics.analysis.accuracy.trust import Trust
from seedtopics.checks.answers import TEACHING, in_queue
from seedtopics.rows.filters import NO_TOPIC
from seedtopics.workspace.runs.rounds import Rounds

Page = Literal["topics", "teach", "audit", "tune", "explore", "report"]
# The share of texts without a topic from which they are worth reading.
_MANY_WITHOUT = 1 / 3
_MAY_FOLLOW = {
    "topics": ("teach", "tune", "explore"),
    "teach": ("tune", "explore"),
    "audit": ("teach", "tune", "explore"),
    "tune": ("explore",),
}


class Step(NamedTuple):
    """A page, what to do there, and the topic that it opens on."""

    page: Page
    words: str
    topic: str = ""


@dataclass(frozen=True)
class NextSteps:
    """What decides the steps. A remedy is offered only once the audit has enough to show that it would help."""

    rounds: Rounds
    is_outdated: bool
    is_tuned: bool
    audit_has_enough: bool

    def after(self, page: Page) -> Step:
        if self.is_outdated and page != "topics":
            return Step("topics", "tag the texts again, with your changes")
        if page == "explore" and self._has_untaught_answers():
            return Step("teach", "teach the tagger your corrections")
        if self.audit_has_enough:
            helpful = (step for step in self._remedies() if step.page in _MAY_FOLLOW.get(page, ()))
            return next(helpful, Step("report", "read the report"))
        if page == "audit":
            return Step("report", "read the report as it stands")
        return Step("audit", "audit random texts, to measure the tags and correct the shares")

    def _has_untaught_answers(self) -> bool:
        corrections = [check for check in in_queue(self.rounds.checks, TEACHING) if not check.in_spot_check]
        given, taught = (
            {(check.key, *answer) for check in checks for answer in check.answers.items()}
            for checks in (corrections, self.rounds.taught)
        )
        return not given <= taught

    def _remedies(self) -> Iterator[Step]:
        """Yield what would help with what the audit has found, the most promising first."""
        result, topics = self.rounds.result, self.rounds.result.tags.codebook.topics
        estimates = result.estimates(result.audit_truth(self.rounds.checks))
        marks, by_size = Trust.of(estimates).marks, np.argsort(-(estimates.right + estimates.missed), kind="stable")
        poor = [column for column in by_size.tolist() if marks[column] == "poor"]
        for column in poor:
            if not self.rounds.is_settled(column):
                yield Step("teach", f"teach {topics[column].name}, which the audit finds poor", topics[column].id)
        if estimates.measurable.any() and not self.is_tuned:
            precision, recall = estimates.overall("Precision"), estimates.overall("Recall")
            if precision.low > recall.high:
                yield Step("tune", "tune the tagger, which misses more tags than it gets wrong")
            elif recall.low > precision.high:
                yield Step("tune", "tune the tagger, which gets more tags wrong than it misses")
        for column in filter(self.rounds.is_settled, poor):
            yield Step("explore", f"read {topics[column].name}'s texts, to see why it stays poor", topics[column].id)
        if result.without_topic.sum() >= _MANY_WITHOUT * (~result.blank).sum():
            yield Step("explore", "read the many texts that have no topic", NO_TOPIC)
