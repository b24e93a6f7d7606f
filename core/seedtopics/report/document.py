"""A whole report, which the page and the command both make here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from seedtopics.errors import SeedtopicsError
from seedtopics.report.changes import changes_of
from seedtopics.report.contrasts import crosstabs_of
from seedtopics.report.costs import Costs
from seedtopics.report.findings import Findings
from seedtopics.report.problems import Problems
from seedtopics.report.section import Section
from seedtopics.report.sections.crosstabs import crosstabs_section
from seedtopics.report.sections.drivers import drivers_section
from seedtopics.report.sections.method import method_section
from seedtopics.report.sections.over_time import time_section
from seedtopics.report.sections.pairs import Companions, pairs_section
from seedtopics.report.sections.quotes import quotes_section
from seedtopics.report.sections.sentiment import sentiment_section
from seedtopics.report.sections.shares import shares_section
from seedtopics.report.summary import Summary
from seedtopics.report.tidy import Figure
from seedtopics.report.timeline import Timeline


@dataclass(frozen=True)
class Report:
    """`sections` end with the method. Those that are `left_out` are only in the workbook's tables."""

    title: str
    summary: Summary
    sections: Sequence[Section]
    left_out: Sequence[Section]

    @classmethod
    def of(cls, title: str, findings: Findings) -> Self:
        if not findings.base.effective_size:
            why = "No text passes this filter; widen it." if findings.filters else "Every text is blank."
            raise SeedtopicsError(f"There is nothing to report. {why}")
        costs, changes = Costs(findings), changes_of(Timeline(findings))
        problems = Problems(costs, changes, crosstabs_of(findings))
        companions, edits = Companions(findings), findings.edits
        made = [
            shares_section(findings),
            drivers_section(problems),
            time_section(changes),
            crosstabs_section(problems),
            sentiment_section(findings),
            quotes_section(costs),
            pairs_section(companions),
            method_section(findings),
        ]
        possible = {each.key: replace(each, comment=edits.comments.get(each.key, "")) for each in made if each}
        chosen = [possible.pop(key) for key in [*edits.chosen_sections, "method"] if key in possible]
        return cls(title, Summary.of(findings, chosen, companions.warnings), chosen, list(possible.values()))

    @property
    def all_sections(self) -> list[Section]:
        return [*self.sections[:-1], *self.left_out, self.sections[-1]]

    def figures(self) -> list[Figure]:
        """Return the tidy table's rows. A section that is left out states no finding."""
        stated = (figure for section in self.sections for figure in section.figures())
        unstated = (figure._replace(headline=0) for section in self.left_out for figure in section.figures())
        return [*self.summary.figures, *stated, *unstated]
