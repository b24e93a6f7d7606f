"""The three problems to fix first, each with its size, cost, direction, worst place and a quote."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seedtopics.analysis.findings.sentiment import NEGATIVE
from seedtopics.discovery.draft import Reason
from seedtopics.listing import listed
from seedtopics.plots.style import percent
from seedtopics.report.changes import Changes
from seedtopics.report.contrasts import Contrast, Crosstab
from seedtopics.report.costs import OTHER_KINDS, Costs
from seedtopics.report.opinions import SUFFIXES, Mention
from seedtopics.report.quoting import Quotes
from seedtopics.report.section import Problem

_PROBLEMS = 3
_FEWEST_WITH_A_REASON, _LEAST_ACCOUNTED_FOR = 3, 0.1


@dataclass(frozen=True)
class Problems:
    """The costliest complaints or, where there is no rating, the commonest."""

    costs: Costs
    changes: Changes | None
    crosstabs: Sequence[Crosstab]

    @property
    def are_rated(self) -> bool:
        return bool(self.costs.rated.any())

    @cached_property
    def places(self) -> list[int]:
        """Their places among the costs' mentions."""
        costs, findings = self.costs, self.costs.findings
        if self.are_rated:
            return costs.headed(-1)[:_PROBLEMS]
        commonest = (each for each in costs.opinions.commonest(NEGATIVE) if findings.may_headline[each.column])
        specific = (each for each in commonest if each.column not in findings.umbrellas.values())
        return list(map(costs.listed.index, specific))[:_PROBLEMS]

    @cached_property
    def worst(self) -> dict[int, Contrast]:
        """Where each one's topic is clearly worst, by its column."""
        columns = [self.costs.listed[place].column for place in self.places]
        found = (contrast for tab in self.crosstabs for column in columns if (contrast := tab.worst_for(column)))
        return {each.column: each for each in sorted(found, key=lambda each: each.clearness)}

    def cards(self) -> list[Problem]:
        findings, cards = self.costs.findings, []
        for place in self.places:
            mention, is_rest = self.costs.listed[place], self.costs.names[place].endswith(OTHER_KINDS)
            share = self.costs.shares.at(place) if is_rest else self.costs.opinions.share(mention)
            name = findings.cell(mention.column, SUFFIXES[mention.sentiment] + (OTHER_KINDS if is_rest else ""))
            # A figure for the whole topic must not pass for one of its complaints alone.
            whole = "All its mentions: " if mention.sentiment or is_rest else ""
            facts = {"Cost": self._cost(place), "Direction": self._direction(mention, whole)}
            facts["Where"] = self._where(mention, whole)
            cards.append(
                Problem(
                    name,
                    percent(float(share.value)),
                    findings.of_texts(mention.column),
                    [(title, words) for title, words in facts.items() if words],
                    Quotes(findings).against(mention.column),
                    findings.edits.actions.get(name.topic, ""),
                    self._reasons(mention.column),
                )
            )
        return cards

    def _reasons(self, column: int) -> list[Reason]:
        """Return a topic's reasons, unless they account for so few of its texts that they would mislead."""
        findings = self.costs.findings
        found = findings.reasons.get(findings.tags.codebook.ids[column], ())
        common = [each for each in found if each.texts >= _FEWEST_WITH_A_REASON]
        tagged = findings.tags.tagged[findings.base.members, column].sum()
        return common if sum(each.texts for each in common) >= _LEAST_ACCOUNTED_FOR * tagged else []

    def _cost(self, place: int) -> str:
        if not self.are_rated:
            return ""
        effects, cost = self.costs.effects, abs(self.costs.costs.value[place])
        has = "that has it" if effects.is_corrected[place] else "tagged with it"
        return (
            f"{cost:.2f} points of the mean rating. With the other topics held equal, a text {has} is rated "
            f"{abs(effects.effect.value[place]):.2f} worse."
        )

    def _direction(self, mention: Mention, whole: str) -> str:
        if not (changes := self.changes):
            return ""
        column, timeline = mention.column, changes.timeline
        if column in timeline.lately:
            words = changes.latest_change(column) + changes.with_rival(timeline.lately[column])
        else:
            was, now = map(percent, timeline.shares.value[changes.recent.periods[-2:], column])
            names = np.array(timeline.breakdown.names)[changes.recent.periods[-2:]]
            words = f"no clear change lately, with {was} in {names[0]} and {now} in {names[1]}"
            if why := timeline.moving.get(column):
                way = "rise" if timeline.trends.direction[column] > 0 else "fall"
                words += f", after a long {way}{changes.with_rival(why)}"
            elif column in timeline.moving:
                words += f". Over the whole time it {changes.long_change(column)}"
        return _sentence(whole + words)

    def _where(self, mention: Mention, whole: str) -> str:
        if worst := self.worst.get(mention.column):
            shares = f"{percent(float(worst.share.value))}, against {percent(float(worst.rest.value))} elsewhere"
            return _sentence(f"{whole}commonest where {worst.variable} is {worst.value}, at {shares}")
        compared = [tab for tab in self.crosstabs if tab.findings is tab.filtered and tab.is_tested]
        if not compared or any((tab.stands_out[:, mention.column] > 0).any() for tab in compared):
            return ""
        return f"Not clearly worse for any one {listed([tab.variable for tab in compared], last='or')}."


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
