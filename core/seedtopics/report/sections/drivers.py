"""What costs the rating most."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.drivers import FEWEST_RATED, Driver, Effects, product, rating_effects
from seedtopics.analysis.findings.ratings import rating_gaps
from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE
from seedtopics.analysis.intervals import Interval
from seedtopics.listing import quoted
from seedtopics.plots.charts import Bar, Bars, Chart, Dot, Dots
from seedtopics.plots.style import percent, signed
from seedtopics.report.findings import Findings
from seedtopics.report.section import (
    POOR_ASIDE,
    Cell,
    ReportTable,
    Section,
    Sheets,
    interval_columns,
    points_cell,
    share_cell,
)
from seedtopics.report.tidy import Figure, figures_of

_SUFFIXES = {None: "", NEGATIVE: ", negative", POSITIVE: ", positive"}
_NAMED, _COSTS_DRAWN, _GAINS_DRAWN = 3, 8, 3


@dataclass(frozen=True)
class Drivers:
    """The topics' effects on the rating, their shares and their costs. Arrays are by driver."""

    findings: Findings

    @cached_property
    def listed(self) -> list[Driver]:
        findings = self.findings
        return [
            Driver(column, sentiment)
            for column, topic in enumerate(findings.tags.codebook)
            if topic.id not in findings.edits.outcomes
            for sentiment in ((NEGATIVE, POSITIVE) if findings.is_two_sided[column] else (None,))
        ]

    @property
    def names(self) -> list[str]:
        return [self.findings.names[column] + _SUFFIXES[sentiment] for column, sentiment in self.listed]

    @cached_property
    def rated(self) -> np.ndarray:
        return self.findings.base.members & ~np.isnan(self.findings.rows.stars)

    @cached_property
    def effects(self) -> Effects:
        findings, tagged = self.findings, self.findings.tags.tagged
        if not findings.filters and self.listed == list(map(Driver, range(tagged.shape[1]))):
            return findings.plain_effects
        has, held_equal = [], []
        for column, sentiment in self.listed:
            if sentiment is None or findings.sentiments is None:
                has.append(tagged[:, column])
            else:
                read = findings.sentiments.of_rows(column, len(tagged))
                has.append(read == sentiment)
                if sentiment == NEGATIVE:
                    # A split topic's other mentions are not the same as none.
                    held_equal += [read == NEUTRAL, tagged[:, column] & np.isnan(read)]
        design = np.reshape(has + held_equal, (-1, len(tagged))).astype(bool).T[self.rated]
        found = rating_effects(findings.rows.stars[self.rated], design, findings.base.weights[self.rated])
        return Effects(found.effect.at(slice(len(has))), found.is_clear[: len(has)], found.explained)

    @cached_property
    def shares(self) -> Interval:
        findings, read = self.findings, self.findings.sentiments
        shares = np.array(findings.shares.best)[:, [column for column, _ in self.listed]]
        parts = {side: read.shares(side, len(findings.order)) for side in (NEGATIVE, POSITIVE) if read}
        for place, (column, sentiment) in enumerate(self.listed):
            if sentiment and read:
                shares[:, place] = np.clip(product(Interval(*shares[:, place]), parts[sentiment].at(column)), 0, 1)
        return Interval(*shares)

    @cached_property
    def costs(self) -> Interval:
        return product(self.effects.effect, self.shares)

    @cached_property
    def ranked(self) -> list[int]:
        """The drivers that have an effect, from the costliest to the most helpful."""
        gains = self.findings.better * self.costs.value
        return [place for place in np.argsort(gains, kind="stable").tolist() if not np.isnan(gains[place])]

    def headed(self, sign: int) -> list[int]:
        """Return the drivers that may headline as clearly for the better (+1) or the worse (-1), the largest first."""
        return [place for place in self._clear(sign) if self.findings.may_headline[self.listed[place].column]]

    def aside(self, sign: int, count: int) -> str:
        """Return what to say of the first `count` that headline, if a poor one would have been among them."""
        are_sound = all(self.findings.is_sound[self.listed[p].column] for p in self._clear(sign)[:count])
        return "" if are_sound else POOR_ASIDE

    def _clear(self, sign: int) -> list[int]:
        gains = self.findings.better * self.costs.value
        return [place for place in self.ranked[::-sign] if self.effects.is_clear[place] and sign * gains[place] > 0]


def drivers_section(drivers: Drivers) -> Section | None:
    findings, ranked, costs = drivers.findings, drivers.ranked, drivers.costs
    if not ranked and np.isnan(findings.plain_effects.effect.value).all():
        return None
    gains = findings.better * costs.value
    drawn = [p for p in ranked if gains[p] < 0][:_COSTS_DRAWN] + [p for p in ranked if gains[p] > 0][-_GAINS_DRAWN:]
    is_sure = drivers.effects.effect.low * drivers.effects.effect.high > 0
    sides = np.where(is_sure, np.sign(gains), NEUTRAL).astype(int)
    cells = [findings.cell(column, _SUFFIXES[sentiment]) for column, sentiment in drivers.listed]
    opens = [findings.address(column) for column, _ in drivers.listed]
    bars = [Bar(str(cells[p]), costs.at(p), sides[p], points_cell(costs, p).small, opens[p]) for p in drawn]
    dots = [
        Dot(drivers.names[p], drivers.shares.value[p], drivers.effects.effect.value[p], sides[p], opens[p])
        for p in sorted(ranked, key=lambda place: -abs(gains[place]))
    ]
    rows = [
        [cells[p], share_cell(drivers.shares, p), points_cell(drivers.effects.effect, p), points_cell(costs, p)]
        for p in ranked
    ]
    worst = [drivers.names[place] for place in drivers.headed(-1)[:_NAMED]]
    claim = f"{quoted(worst)} {'costs' if len(worst) == 1 else 'cost'} the rating most{drivers.aside(-1, len(worst))}"
    charts: list[Chart] = [
        Bars("Change in the mean rating: effect × share", bars, True),
        Dots("Effect against share", dots),
    ]
    return Section(
        "drivers",
        "What to fix first",
        claim if worst else "",
        list(_headlines(drivers)),
        charts=charts if bars else [],
        notes=list(_notes(drivers)),
        details=[ReportTable("Every effect", ["Topic", "Share", "Effect on a text’s rating", "Effect × share"], rows)],
        sheets=lambda: _sheets(drivers, cells),
        figures=lambda: _figures(drivers),
    )


def _headlines(drivers: Drivers) -> Iterator[str]:
    def sentence(place: int, verb: str, direction: str) -> str:
        cost, *ends = np.sign(drivers.costs.value[place]) * np.array(drivers.costs.at(place))
        return (
            f"“{drivers.names[place]}” {verb} the mean rating {cost:.2f} points "
            f"({min(ends):z.2f} to {max(ends):.2f}): it is in {percent(drivers.shares.value[place])} of texts, "
            f"which are rated {abs(drivers.effects.effect.value[place]):.2f} {direction}."
        )

    if not (worst := drivers.headed(-1)[:_NAMED]):
        yield "No topic that can be relied on is clearly linked to worse ratings."
    yield from (sentence(place, "costs", "worse") for place in worst)
    yield from (
        sentence(place, f"helps most{drivers.aside(1, 1)}, and earns", "better") for place in drivers.headed(1)[:1]
    )


def _notes(drivers: Drivers) -> Iterator[str]:
    findings = drivers.findings
    yield (
        f"An effect compares texts that have a topic with those that don't, with the other topics held equal, in "
        f"{drivers.rated.sum():,} rated texts. Together the topics account for {drivers.effects.explained:.0%} of the "
        "variation in ratings. These are associations: mending a topic may move the rating more, or less. "
        "The tagger's mistakes tend to make effects look smaller."
    )
    if findings.better < 0:
        yield f"On this scale the lowest rating is the best, so a cost is a rise, such as {signed(0.1)}."
    if outcomes := [topic.name for topic in findings.tags.codebook if topic.id in findings.edits.outcomes]:
        yield f"Left out, as results of a bad or good experience and not reasons for it: {quoted(outcomes)}."
    if any(sentiment for _, sentiment in drivers.listed):
        yield "A plain subject is split into negative and positive mentions, by a model's reading."
    if findings.filters.stars != (None, None):
        yield "The filter leaves out some ratings, which makes every effect look smaller."
    if unknown := len(drivers.listed) - len(drivers.ranked):
        yield (
            f"Topics with no effect here, since fewer than {FEWEST_RATED} rated texts have or lack them, or they "
            f"cannot be told from others: {unknown}."
        )


def _sheets(drivers: Drivers, cells: list[Cell]) -> Sheets:
    findings, rated = drivers.findings, drivers.rated
    sheet = {"Topic": drivers.names, **interval_columns("Its share", drivers.shares)}
    sheet |= {**interval_columns("Effect", drivers.effects.effect), **interval_columns("Cost", drivers.costs)}
    gaps = rating_gaps(findings.rows.stars[rated], findings.tags.tagged[rated], findings.base.weights[rated])
    plain = {"Topic": findings.tags.codebook.names, "Rated texts": gaps.texts, "Mean with": gaps.with_topic}
    plain |= {"Mean without": gaps.without, **interval_columns("Gap", gaps.gap)}
    return {
        "Drivers": pd.DataFrame(sheet | {"Trust": [cell.mark for cell in cells]}).iloc[drivers.ranked],
        "Ratings": pd.DataFrame(plain).iloc[findings.order],
    }


def _figures(drivers: Drivers) -> Iterator[Figure]:
    split = [place for place, (_, sentiment) in enumerate(drivers.listed) if sentiment]
    names, base, covered = drivers.names, drivers.rated.sum(), drivers.findings.shares.covered.size
    yield from figures_of("share", [names[p] for p in split], covered, drivers.shares.at(split))
    yield from figures_of("effect", names, base, drivers.effects.effect)
    yield from figures_of("cost", names, base, drivers.costs)
