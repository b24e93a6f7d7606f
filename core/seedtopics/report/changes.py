"""The sentences on what changed, and the lines that they quote."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from seedtopics.analysis.findings.differences import FALSE_ALARMS
from seedtopics.analysis.findings.recent import Recent
from seedtopics.analysis.findings.rivals import Explanation
from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL
from seedtopics.plots.charts import Line
from seedtopics.plots.style import percent
from seedtopics.report.timeline import BY_FILE, Timeline

_NAMED, _MOST_NAMED, _FEWEST_DRAWN = 3, 4, 3
# The least change that is mentioned though it may be chance.
_WORTH_A_WORD = 0.03
_VERBS = {1: "rose", -1: "fell"}
_SHAPES = {
    "": "",
    "new high": ", its highest yet",
    "new low": ", its lowest yet",
    "rebound": ", and is back where it was before a dip",
    "spike over": ", so a spike has ended",
}


@dataclass(frozen=True)
class Changes:
    """What is said of a timeline. Every figure in a sentence is a point of the chart."""

    timeline: Timeline
    recent: Recent

    @cached_property
    def lately(self) -> list[int]:
        """The topics whose latest change is a finding."""
        return [column for column, why in self.timeline.lately.items() if not why][:_NAMED]

    @cached_property
    def in_the_long_run(self) -> list[int]:
        """The topics whose long trend is a finding, or would be had it not turned."""
        moving = [column for column, why in self.timeline.moving.items() if not why][:_NAMED]
        return [column for column in moving if column in list(dict.fromkeys([*self.lately, *moving]))[:_MOST_NAMED]]

    @cached_property
    def explained(self) -> dict[int, Explanation]:
        """A change that something else explains, if there is room to say so."""
        found = {c: why for each in (self.timeline.lately, self.timeline.moving) for c, why in each.items() if why}
        named = {*self.lately, *self.in_the_long_run}
        return dict([pair for pair in found.items() if pair[0] not in named][: min(2, _MOST_NAMED - len(named))])

    @cached_property
    def largest(self) -> list[int]:
        """Without a clear change, the topic that moved most, if that would be clear were it the only topic."""
        is_large = abs(self.recent.counted_change.value) >= _WORTH_A_WORD
        chances = np.where(self.timeline.findings.may_headline_topics & is_large, self.recent.chances, 1)
        column = int(chances.argmin())
        return [column] if not self.timeline.lately and self.recent.bar <= chances[column] < FALSE_ALARMS else []

    @property
    def claim(self) -> str:
        names, recent = self.timeline.findings.names, self.recent
        for column in self.lately[:1]:
            return f"“{names[column]}” {_VERBS[recent.direction[column]]} in {self._name(recent.latest)}"
        for column in self.steady[:1]:
            verb = _VERBS[self.timeline.trends.direction[column]]
            return f"No clear change in {self._name(recent.latest)}, but “{names[column]}” {verb} over the whole time"
        return f"No topic changed clearly in {self._name(recent.latest)}"

    @cached_property
    def steady(self) -> list[int]:
        return [column for column in self.in_the_long_run if self.recent.turning_point(column) is None]

    def headlines(self) -> Iterator[str]:
        findings, recent = self.timeline.findings, self.recent
        for column in self.lately:
            yield f"“{findings.names[column]}” {self.latest_change(column)}{_SHAPES[recent.shape(column)]}."
        if not self.lately:
            nothing = f"No topic changed clearly from {self._name(recent.before)} to {self._name(recent.latest)}"
            aside = (f": “{findings.names[c]}” {self.latest_change(c)}, which may be chance" for c in self.largest)
            yield f"{nothing}{''.join(aside)}."
        if way := self.timeline.rating_direction:
            was, now = self.timeline.ratings.value[[recent.before, recent.latest]]
            better = "better" if way * findings.better > 0 else "worse"
            yield f"The mean rating got {better}, from {was:.2f} in {self._name(recent.before)} to {now:.2f}."
        # Of two periods, the latest change is the whole one.
        for column in self.in_the_long_run:
            if len(recent.periods) > 2 or column not in self.lately:
                yield f"Over the whole time, “{findings.names[column]}” {self.long_change(column)}."
        for column, why in self.explained.items():
            yield self._explained(column, why)

    def latest_change(self, column: int) -> str:
        way = 1 if self.recent.counted_change.value[column] > 0 else -1
        return f"{_VERBS[way]} {self._from_to(column, self.recent.before, self.recent.latest)}"

    def long_change(self, column: int) -> str:
        timeline, (first, *_, latest) = self.timeline, self.recent.periods
        shares, way, step = (
            timeline.shares.value[:, column],
            timeline.trends.direction[column],
            timeline.trends.step[column],
        )
        if (turn := self.recent.turning_point(column)) is not None:
            verb = "peaked at" if shares[turn] > shares[latest] else "dipped to"
            at = f"{percent(shares[turn])} {timeline.findings.of_texts(column)} in {self._name(turn)}"
            return f"{verb} {at}, and was at {percent(shares[latest])} in {self._name(latest)}"
        when = "" if np.isnat(step) else f", mostly around {_part_of_month(step.item())}"
        # Two periods may by chance say less than all of them do.
        if way * (shares[latest] - shares[first]) < 0.01:
            return f"{_VERBS[way]}{when or ', though unevenly'}"
        return f"{_VERBS[way]} {self._from_to(column, first, latest)}{when}"

    def with_rival(self, why: Explanation | None) -> str:
        """Return the words that follow a change, if something else explains it."""
        if not why:
            return ""
        cause = f"the mix of {why.variable}" if why.variable else "the texts' length"
        return f", which {cause} {'explains' if why.is_whole else 'may explain'}"

    @property
    def passed_over(self) -> list[str]:
        """What to say where the file goes on after the latest period that is compared."""
        later = int(self.timeline.breakdown.texts[self.recent.latest + 1 :].sum())
        return [f"Texts after {self._name(self.recent.latest)}, which are too few to compare: {later:,}."] * bool(later)

    def _from_to(self, column: int, first: int, second: int) -> str:
        was, now = map(percent, self.timeline.shares.value[[first, second], column])
        of_texts = self.timeline.findings.of_texts(column)
        return f"from {was} {of_texts} in {self._name(first)} to {now} in {self._name(second)}"

    def _explained(self, column: int, why: Explanation) -> str:
        is_lately = self.timeline.lately.get(column) == why and column not in self.timeline.moving
        way = (self.recent.direction if is_lately else self.timeline.trends.direction)[column]
        change = f"the overall {'rise' if way > 0 else 'fall'} in “{self.timeline.findings.names[column]}”"
        cause, strata = f"A change in the mix of {why.variable}", f"within each {why.variable}"
        if not why.variable:
            cause, strata = "A change in the texts' length", "among texts of like length"
        within = f"it {_VERBS[why.within]}" if why.within and why.within != way else "there is no clear change"
        return f"{cause} {'explains' if why.is_whole else 'may explain'} {change}: {strata}, {within}."

    def _name(self, period: int) -> str:
        name = self.timeline.breakdown.names[period]
        return f"“{name}”" if self.timeline.period == BY_FILE else f"the {name}" if name.startswith("week") else name

    def lines(self) -> list[Line]:
        timeline, recent, findings = self.timeline, self.recent, self.timeline.findings
        named = dict.fromkeys([*self.lately, *self.largest, *self.in_the_long_run, *self.explained])
        others = sorted(
            (c for c in findings.order if findings.is_sound[c]), key=lambda c: findings.sides[c] != NEGATIVE
        )
        lines = []
        for column in list(dict.fromkeys([*named, *others]))[: max(len(named), _FEWEST_DRAWN)]:
            quoted_points = [recent.latest, *([recent.before] if column in (*self.lately, *self.largest) else [])]
            if column in self.in_the_long_run:
                turn = recent.turning_point(column)
                quoted_points.append(recent.periods[0] if turn is None else turn)
            lines.append(
                Line(
                    findings.share_label(column), findings.sides[column], timeline.shares.at(..., column), quoted_points
                )
            )
        if not np.isnan(timeline.ratings.value[recent.periods]).all() and (scale := findings.rows.scale):
            label = f"Mean rating, where {scale.best:g} is best"
            lines.append(Line(label, NEUTRAL, timeline.ratings, [recent.before, recent.latest], in_points=True))
        return lines


def _part_of_month(day: date) -> str:
    """Say which end of its month a step is at, since the chart may show it only in the next period."""
    return f"{'early ' if day.day <= 10 else 'late ' if day.day > 20 else 'mid-'}{day:%b %Y}"


def changes_of(timeline: Timeline) -> Changes | None:
    return Changes(timeline, timeline.recent) if timeline.periods and timeline.recent else None
