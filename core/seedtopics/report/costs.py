"""What each topic costs the rating: its effect on one text, times its share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seedtopics.analysis.findings.drivers import Audited, Effects, product, rating_effects
from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import UNCHECKED
from seedtopics.report.findings import Findings
from seedtopics.report.opinions import Mention, Opinions
from seedtopics.report.section import POOR_ASIDE

OTHER_KINDS = ", other kinds"


@dataclass(frozen=True)
class Costs:
    """Arrays are by the `listed` mentions. An umbrella topic stands for its texts that have none of its kinds."""

    findings: Findings

    @cached_property
    def opinions(self) -> Opinions:
        return Opinions(self.findings)

    @cached_property
    def listed(self) -> list[Mention]:
        return self.opinions.mentions

    @cached_property
    def names(self) -> list[str]:
        return [self.opinions.name(each) + (OTHER_KINDS if self._kinds(each.column) else "") for each in self.listed]

    @cached_property
    def rated(self) -> np.ndarray:
        return self.findings.base.members & ~np.isnan(self.findings.rows.stars)

    @cached_property
    def effects(self) -> Effects:
        findings, audit = self.findings, self.findings.shares.audit
        # A split topic's other mentions are not the same as none.
        split = [column for column, sentiment in self.listed if sentiment == NEGATIVE]
        regressors = [*self.listed, *((column, rest) for column in split for rest in (NEUTRAL, np.nan))]
        has = np.zeros((len(self.rated), len(regressors)), dtype=bool)
        truth = np.zeros((len(audit.rows), len(regressors)))
        for place, (column, sentiment) in enumerate(regressors):
            has[:, place], truth[:, place] = self._regressor(column, sentiment)
        weights = findings.base.weights
        audited = Audited(has[audit.rows], truth, audit.draws * audit.emphasis * weights[audit.rows])
        found = rating_effects(findings.rows.stars[self.rated], has[self.rated], weights[self.rated], audited)
        return found.first(len(self.listed))

    def _regressor(self, column: int, sentiment: float | None) -> tuple[np.ndarray, np.ndarray]:
        """Return which texts have a topic with this sentiment (NaN for unread), and the audited ones' truth or NaN."""
        findings, audit, kinds = self.findings, self.findings.shares.audit, self._kinds(column)
        # The audit measures the tagger's own tags, and not those that it has put right.
        tags = findings.tags.predicted if findings.shares.is_corrected[column] else findings.tags.tagged
        has = tags[:, column] & ~tags[:, kinds].any(axis=1)
        truth = 1.0 * ((audit.answers[:, column] == 1) & ~(audit.answers[:, kinds] == 1).any(axis=1))
        if sentiment is not None and findings.sentiments:
            read = findings.sentiments.of_rows(column, len(has))
            fits = np.isnan(read) if np.isnan(sentiment) else read == sentiment
            # The mentions that were missed are taken to be like those that were found.
            truth *= np.where(has, fits, (has & fits).sum() / max(1, has.sum()))[audit.rows]
            has = has & fits
        is_checked = (audit.answers[:, [column, *kinds]] != UNCHECKED).all(axis=1)
        return has, np.where(is_checked & findings.shares.is_corrected[column], truth, np.nan)

    def _kinds(self, column: int) -> list[int]:
        return [kind for kind, umbrella in self.findings.umbrellas.items() if umbrella == column]

    @cached_property
    def shares(self) -> Interval:
        """The shares that the effects are multiplied by: corrected where the effect is, and else counted."""
        findings, found = self.findings, np.zeros((3, len(self.listed)))
        for place, mention in enumerate(self.listed):
            of_topics = findings.shares.best if self.effects.is_corrected[place] else findings.shares.counted
            share = self.opinions.share(mention, of_topics)
            if kinds := self._kinds(mention.column):
                tagged = findings.tags.tagged
                alone = findings.base.within(tagged[:, mention.column]).counted(tagged[:, kinds].sum(axis=1) == 0)
                share = product(share, alone)
            found[:, place] = np.clip(share, 0, 1)
        return Interval(*found)

    @cached_property
    def costs(self) -> Interval:
        return product(self.effects.effect, self.shares)

    @cached_property
    def ranked(self) -> list[int]:
        """The places that have an effect, from the costliest to the most helpful."""
        gains = self.findings.better * self.costs.value
        return [place for place in np.argsort(gains, kind="stable").tolist() if not np.isnan(gains[place])]

    def headed(self, sign: int) -> list[int]:
        """Return those that may headline as clearly for the better (+1) or the worse (-1), the largest first."""
        gains, may_headline = self.findings.better * self.costs.value, self.findings.may_headline
        clear = (place for place in self.ranked[::-sign] if self.effects.is_clear[place] and sign * gains[place] > 0)
        return [place for place in clear if may_headline[self.listed[place].column]]

    def aside(self, sign: int, count: int) -> str:
        """Return what to say of the first `count` that headline, if another has a larger figure than one of them."""
        headed = self.headed(sign)[:count]
        order = self.ranked[::-sign]
        passed = [place for place in order[: order.index(headed[-1])] if place not in headed] if headed else []
        if any(not self.findings.is_sound[self.listed[place].column] for place in passed):
            return POOR_ASIDE
        return ", of those with a clear effect" if passed else ""
