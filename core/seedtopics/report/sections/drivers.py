"""What to fix first."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.drivers import FEWEST_RATED
from seedtopics.analysis.findings.ratings import rating_gaps
from seedtopics.analysis.findings.sentiment import NEGATIVE
from seedtopics.listing import quoted
from seedtopics.plots.charts import Bar, Bars
from seedtopics.plots.style import signed
from seedtopics.report.costs import OTHER_KINDS, Costs
from seedtopics.report.problems import Problems
from seedtopics.report.section import Cell, ReportTable, Section, Sheets, interval_columns, points_cell, share_cell
from seedtopics.report.tidy import Figure, figures_of

_COSTS_DRAWN, _GAINS_DRAWN = 8, 3


def drivers_section(problems: Problems) -> Section | None:
    costs, findings = problems.costs, problems.costs.findings
    worst = [costs.names[place] for place in problems.places]
    if not problems.are_rated:
        lead = ["There is no rating to tell what each costs, so these are the commonest complaints."]
        claim = f"Look first at {quoted(worst)}, the commonest {'complaints' if worst[1:] else 'complaint'}"
        return (
            Section("drivers", "What to fix first", claim, [f"{claim}."], lead, problems=problems.cards())
            if worst
            else None
        )
    if not costs.ranked:
        return None
    cells = [
        findings.cell(each.column)._replace(text=name) for each, name in zip(costs.listed, costs.names, strict=True)
    ]
    bars = [
        Bar(
            cells[p].label,
            costs.costs.at(p),
            side,
            points_cell(costs.costs, p).small,
            findings.address(costs.listed[p].column),
        )
        for side, places in ((-1, costs.headed(-1)[:_COSTS_DRAWN]), (1, costs.headed(1)[:_GAINS_DRAWN][::-1]))
        for p in places
    ]
    rows = [
        [
            cells[p],
            share_cell(costs.shares, p),
            points_cell(costs.effects.effect, p),
            points_cell(costs.costs, p),
            Cell(_basis(costs, p)),
        ]
        for p in costs.ranked
    ]
    claim = f"{quoted(worst)} {'costs' if len(worst) == 1 else 'cost'} the rating most{costs.aside(-1, len(worst))}"
    headers = ["Topic", "Share", "Effect on a text’s rating", "Effect × share", "Basis"]
    return Section(
        "drivers",
        "What to fix first",
        claim if worst else _none_clear(costs),
        list(_headlines(costs)),
        problems=problems.cards(),
        charts=[Bars("Clear effects on the mean rating: effect × share", bars, True)] if bars else [],
        notes=list(_notes(costs)),
        details=[ReportTable("Every effect", headers, rows)],
        sheets=lambda: _sheets(costs, cells),
        figures=lambda: _figures(costs, [*problems.places, *costs.headed(1)[:1]]),
    )


def _none_clear(costs: Costs) -> str:
    # A complaint's tags can go with worse ratings, while its corrected effect is still in doubt.
    if any(costs.findings.may_headline[each.column] for each in costs.opinions.commonest(NEGATIVE)):
        return "It is not yet clear which topic costs the rating most"
    return "No topic that can be relied on is clearly linked to worse ratings"


def _basis(costs: Costs, place: int) -> str:
    return ("texts" if costs.effects.is_corrected[place] else "tags") + (
        "" if costs.effects.is_clear[place] else ", unclear"
    )


def _headlines(costs: Costs) -> Iterator[str]:
    def points(place: int) -> str:
        going_by = "" if costs.effects.is_corrected[place] else ", going by its tags"
        return f"{abs(costs.costs.value[place]):.2f} points{going_by}"

    for place in costs.headed(-1)[:1]:
        yield f"“{costs.names[place]}” costs the mean rating most{costs.aside(-1, 1)}: {points(place)}."
    if not costs.headed(-1):
        yield f"{_none_clear(costs)}."
    for place in costs.headed(1)[:1]:
        yield f"“{costs.names[place]}” helps it most{costs.aside(1, 1)}: {points(place)}."


def _notes(costs: Costs) -> Iterator[str]:
    findings = costs.findings
    yield (
        f"An effect compares texts that have a topic with those that don't, with the other topics held equal, in "
        f"{costs.rated.sum():,} rated texts. Together the tags account for {costs.effects.explained:.0%} of the "
        "variation in ratings. These are associations: mending a topic may move the rating more, or less."
    )
    if costs.effects.is_corrected.any():
        yield "Where the audit has enough of a topic's tags, its effect is corrected for the tagger's mistakes."
    if not costs.effects.is_corrected[costs.ranked].all():
        yield "An uncorrected effect goes by the tags. Wrong tags shrink it, or mix in another topic's effect."
    if findings.better < 0:
        yield f"On this scale the lowest rating is the best, so a cost is a rise, such as {signed(0.1)}."
    if outcomes := [topic.name for topic in findings.tags.codebook if topic.id in findings.edits.outcomes]:
        yield f"Left out, as results of a bad or good experience and not reasons for it: {quoted(outcomes)}."
    if any(sentiment for _, sentiment in costs.listed):
        yield "A plain subject is split into negative and positive mentions, by a model's reading."
    if any(name.endswith(OTHER_KINDS) for name in costs.names):
        yield "Where some topics are kinds of another, they are ranked themselves, and that one keeps its other kinds."
    if findings.filters.stars != (None, None):
        yield "The filter leaves out some ratings, which makes every effect look smaller."
    if unknown := len(costs.listed) - len(costs.ranked):
        yield (
            f"Topics whose effect is unknown, since fewer than {FEWEST_RATED} rated texts have or lack them, or they "
            f"cannot be told from others: {unknown}."
        )


def _sheets(costs: Costs, cells: list[Cell]) -> Sheets:
    findings, rated = costs.findings, costs.rated
    sheet = {"Topic": costs.names, **interval_columns("Its share", costs.shares)}
    sheet |= {**interval_columns("Effect", costs.effects.effect), **interval_columns("Cost", costs.costs)}
    sheet |= {"Basis": [_basis(costs, place) for place in range(len(cells))], "Trust": [cell.mark for cell in cells]}
    gaps = rating_gaps(findings.rows.stars[rated], findings.tags.tagged[rated], findings.base.weights[rated])
    plain = {"Topic": findings.tags.codebook.names, "Rated texts": gaps.texts, "Mean with": gaps.with_topic}
    plain |= {"Mean without": gaps.without, **interval_columns("Gap", gaps.gap)}
    return {"Drivers": pd.DataFrame(sheet).iloc[costs.ranked], "Ratings": pd.DataFrame(plain).iloc[findings.order]}


def _figures(costs: Costs, headlines: list[int]) -> Iterator[Figure]:
    names, base = list(map(costs.opinions.name, costs.listed)), int(np.sum(costs.rated))
    yield from figures_of("effect", names, base, costs.effects.effect, headlines=headlines)
    yield from figures_of("cost", names, base, costs.costs, headlines=headlines)
