"""What people are unhappy about and what they like: topics that take a side, and the two sides of plain subjects."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.findings.drivers import product
from seedtopics.analysis.findings.sentiment import NEGATIVE, POSITIVE
from seedtopics.analysis.intervals import Interval
from seedtopics.report.findings import Findings

SUFFIXES = {None: "", NEGATIVE: ", negative", POSITIVE: ", positive"}
# A smaller share rounds to nothing, or rests on too few texts to be named.
_LEAST_SHARE, _FEWEST_TEXTS = 0.005, 3


class Mention(NamedTuple):
    """A topic, or those of its mentions that have one sentiment."""

    column: int
    sentiment: int | None = None


@dataclass(frozen=True)
class Opinions:
    findings: Findings

    @property
    def mentions(self) -> list[Mention]:
        """Each topic, or its two sides if it is a plain subject that has both. An outcome is no opinion."""
        sides = ((NEGATIVE, POSITIVE) if is_split else (None,) for is_split in self.findings.is_two_sided)
        mentions = (Mention(column, sentiment) for column, sentiments in enumerate(sides) for sentiment in sentiments)
        return [each for each in mentions if not self.findings.is_outcome[each.column]]

    def name(self, mention: Mention) -> str:
        return self.findings.names[mention.column] + SUFFIXES[mention.sentiment]

    def side(self, mention: Mention) -> int:
        return mention.sentiment or int(self.findings.sides[mention.column])

    def share(self, mention: Mention, of_topics: Interval | None = None) -> Interval:
        """Return its share of the texts, given the topics' shares or else by their best."""
        whole = (of_topics or self.findings.shares.best).at(mention.column)
        if not mention.sentiment:
            return whole
        return Interval(
            *np.clip(product(whole, self.findings.sentiment_shares[mention.sentiment].at(mention.column)), 0, 1)
        )

    def commonest(self, side: int) -> list[Mention]:
        """Return those on one side that are common enough to name, the commonest first."""
        shares = {each: float(self.share(each).value) for each in self.mentions if self.side(each) == side}
        least = max(_LEAST_SHARE, _FEWEST_TEXTS / self.findings.base.size)
        return sorted((each for each, share in shares.items() if share >= least), key=lambda each: -shares[each])
