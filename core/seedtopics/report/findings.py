"""The figures that a report's sections share, worked out from tagged rows, their checks and a filter."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.trust import Mark, Trust
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.findings.drivers import FEWEST_RATED, Effects, rating_effects
from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE, Sentiments
from seedtopics.analysis.findings.shares import Base
from seedtopics.analysis.findings.stubs import Stubs
from seedtopics.checks.answers import Check
from seedtopics.codebook.sides import states_a_side
from seedtopics.report.origin import Origin
from seedtopics.report.section import Cell
from seedtopics.rows.filters import Address, Filters, stub_keys
from seedtopics.rows.selection import Selection
from seedtopics.rows.shares import Shares
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tagging.tags import Tags

# The part of a topic's opinions that the rarer sentiment needs, for the topic to be a plain subject. A description
# mostly takes a side, and the model reads some of any complaint's mentions as praise.
_TWO_SIDED, _TWO_SIDED_IF_DESCRIBED = 0.1, 0.25
# In standard deviations of the rating.
_LEAST_EFFECT_OF_A_SIDE = 0.05


@dataclass(frozen=True)
class Findings:
    """What a report is about, and the figures that its sections share. Without a `period`, one is chosen.

    Arrays are by stub, and so begin with the topics, in the codebook's order.
    """

    rows: TaggedRows
    origin: Origin = field(default_factory=Origin)
    checks: Sequence[Check] = ()
    filters: Filters = field(default_factory=Filters)
    compare_by: Sequence[str] = ()
    period: str | None = None
    all_sentiments: Sentiments | None = None
    edits: ReportEdits = field(default_factory=ReportEdits)

    @property
    def tags(self) -> Tags:
        return self.rows.tags

    @cached_property
    def stubs(self) -> Stubs:
        return Stubs(self.tags.codebook)

    @property
    def names(self) -> list[str]:
        return self.stubs.names

    @cached_property
    def base(self) -> Base:
        return self.rows.base.within(self.filters.passing(self.rows, self.tags.tagged))

    @cached_property
    def sentiments(self) -> Sentiments | None:
        return self.all_sentiments and self.all_sentiments.within(self.base.members)

    @cached_property
    def shares(self) -> Shares:
        return Shares(self.rows, self.checks, self.base)

    @cached_property
    def order(self) -> list[int]:
        """The topics, from the largest share down."""
        return np.argsort(-self.shares.best.value[: len(self.tags.codebook)], kind="stable").tolist()

    @cached_property
    def checked(self) -> Selection:
        """All rows, with what the analyst said of texts one by one."""
        return Selection(self.rows, [check for check in self.checks if not check.in_bulk])

    @cached_property
    def audit_truth(self) -> Truth:
        """The audit's answers about all rows, whatever the filter."""
        return self.rows.audit_truth(self.checks)

    @cached_property
    def truth(self) -> Truth:
        audit = self.audit_truth
        labels = audit if audit.measurable.any() else self.rows.label_truth
        return labels if labels.measurable.any() else audit

    @cached_property
    def estimates(self) -> Estimates:
        return self.rows.estimates(self.truth)

    @cached_property
    def trust(self) -> Trust:
        spot_checks = [self.rows.spot_check(self.checks, c) for c in range(len(self.tags.codebook))]
        return Trust.of(self.estimates, spot_checks)

    @cached_property
    def marks(self) -> list[Mark]:
        return self.trust.marks

    @cached_property
    def is_sound(self) -> np.ndarray:
        """Whether each stub has most of its tags from topics that are not poor."""
        sound = np.array(self.marks) != "poor"
        return self.stubs.of(self.tags.tagged & sound).sum(axis=0) > self.shares.has.sum(axis=0) / 2

    @cached_property
    def may_headline(self) -> np.ndarray:
        """Whether each stub is sound, and not one that the filter asks for."""
        return self.is_sound & ~np.isin(stub_keys(self.tags.codebook), self.filters.topics)

    @property
    def better(self) -> int:
        """The sign of a change for the better in the rating."""
        return -1 if self.rows.scale and self.rows.scale.low_is_best else 1

    @cached_property
    def plain_effects(self) -> Effects:
        """The effects of whole topics on the rating, in all the texts."""
        base = self.rows.base
        return rating_effects(self.rows.stars[base.members], self.tags.tagged[base.members], base.weights[base.members])

    @cached_property
    def is_two_sided(self) -> np.ndarray:
        """Whether each topic is a plain subject, which some praise and others complain of."""
        least = [_TWO_SIDED_IF_DESCRIBED if topic.description else _TWO_SIDED for topic in self.tags.codebook]
        is_mixed = self._opinions.min(axis=0) >= np.maximum(FEWEST_RATED, least * self._opinions.sum(axis=0))
        topics = zip(is_mixed, self.tags.codebook, strict=True)
        return np.array([mixed and not states_a_side(topic) for mixed, topic in topics], dtype=bool)

    @cached_property
    def sides(self) -> np.ndarray:
        """Each stub's side: NEGATIVE for a complaint or POSITIVE for praise, unless rating and sentiment differ."""
        effect, stars = self.plain_effects.effect, self.rows.stars[~np.isnan(self.rows.stars)]
        is_marked = (effect.low * effect.high > 0) & (
            abs(effect.value) >= _LEAST_EFFECT_OF_A_SIDE * np.std(stars if len(stars) else 0)
        )
        sides = np.where(is_marked, np.sign(self.better * effect.value), NEUTRAL).astype(int)
        if read := self.all_sentiments:
            leaning = read.leaning(len(sides))
            is_most = np.where(leaning == POSITIVE, *self._opinions[::-1]) > read.read(len(sides)) / 2
            sides = np.where(self.is_two_sided, NEUTRAL, np.sign(sides + np.where(is_most, leaning, NEUTRAL)))
        groups = [NEUTRAL if np.ptp(sides[columns]) else sides[columns[0]] for columns in self.stubs.groups.values()]
        return np.array([*sides, *groups, NEUTRAL])

    def cell(self, stub: int, suffix: str = "") -> Cell:
        """Return a stub's name, with a topic's mark."""
        if stub >= len(self.marks):
            return Cell(self.names[stub], style="net")
        return Cell(self.names[stub] + suffix, mark=self.marks[stub], topic=self.tags.codebook.ids[stub])

    def label(self, stub: int) -> str:
        """Return a stub's name and mark as a chart's label."""
        return str(self.cell(stub))

    def address(self, stub: int, filters: Filters | None = None) -> Address:
        """Return the address of the filter that lists a stub's texts."""
        return (filters or self.filters).with_topic(stub_keys(self.tags.codebook)[stub]).address()

    @cached_property
    def _opinions(self) -> np.ndarray:
        """How many mentions were read as negative and as positive, as (2, topics)."""
        read, topics = self.all_sentiments, len(self.tags.codebook)
        return np.array([read.counts(s, topics) if read else np.zeros(topics) for s in (NEGATIVE, POSITIVE)])
