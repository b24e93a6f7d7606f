"""The figures that a report's sections share, worked out from a run, its checks and a filter."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.trust import Mark, Trust
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.findings.base import Base
from seedtopics.analysis.findings.breakdowns import Breakdown, Parts, break_down
from seedtopics.analysis.findings.drivers import FEWEST_RATED, Effects, rating_effects
from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE, Sentiments
from seedtopics.analysis.findings.shares import FEWEST_CHECKS, Audit, audit_of_files
from seedtopics.analysis.findings.stubs import Stubs
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import Check
from seedtopics.codebook.sides import states_a_side
from seedtopics.report.origin import Origin
from seedtopics.report.section import Cell
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.views.audit_frames import audit_frames
from seedtopics.workspace.views.filters import Address, Filters, stub_keys
from seedtopics.workspace.views.row_metadata import RowMetadata

# The part of a topic's opinions that the rarer sentiment needs, for the topic to be a plain subject. A description
# mostly takes a side, and the model reads some of any complaint's mentions as praise.
_TWO_SIDED, _TWO_SIDED_IF_DESCRIBED = 0.1, 0.25
# In standard deviations of the rating.
_LEAST_EFFECT_OF_A_SIDE = 0.05


@dataclass(frozen=True)
class Findings:
    """Arrays are by stub, and so begin with the topics, in the codebook's order. Without a `period`, one is chosen."""

    metadata: RowMetadata
    origin: Origin = field(default_factory=Origin)
    checks: Sequence[Check] = ()
    filters: Filters = field(default_factory=Filters)
    compare_by: Sequence[str] = ()
    period: str | None = None
    all_sentiments: Sentiments | None = None
    edits: ReportEdits = field(default_factory=ReportEdits)

    @property
    def tags(self) -> Tags:
        return self.metadata.result.tags

    @cached_property
    def stubs(self) -> Stubs:
        return Stubs(self.tags.codebook)

    @property
    def names(self) -> list[str]:
        return self.stubs.names

    @cached_property
    def has(self) -> np.ndarray:
        """(rows, stubs)."""
        return self.stubs.of(self.tags.tagged)

    @cached_property
    def base(self) -> Base:
        return self.metadata.base.within(self.filters.passing(self.metadata, self.tags.tagged))

    @cached_property
    def sentiments(self) -> Sentiments | None:
        return self.all_sentiments and self.all_sentiments.within(self.base.members)

    @cached_property
    def audit(self) -> Audit:
        return self._audited[0].within(self.base.answered)

    @cached_property
    def is_corrected(self) -> np.ndarray:
        """An audit of every text corrects them however few they are."""
        return self.audit.checks >= min(FEWEST_CHECKS, max(1, self.base.answered.sum()))

    @cached_property
    def covered(self) -> Base:
        """The texts that the overall shares are about."""
        files, left_out = self.metadata.file_numbers, self.base.answered & ~self._audited[1]
        return self.base.within(~(np.isin(files, files[left_out]) & self.is_corrected.any()))

    @cached_property
    def counted(self) -> Interval:
        return self.covered.counted(self.has)

    @cached_property
    def corrected(self) -> Interval:
        return Interval(*np.where(self.is_corrected, self.covered.corrected(self._scores, self.audit), np.nan))

    @cached_property
    def shares(self) -> Interval:
        """The best that there are."""
        return Interval(*np.where(self.is_corrected, self.corrected, self.counted))

    @cached_property
    def order(self) -> list[int]:
        """The topics, from the largest share down."""
        return np.argsort(-self.shares.value[: len(self.tags.codebook)], kind="stable").tolist()

    def break_down(self, parts: Parts) -> Breakdown:
        return break_down(parts, self.base, self.has, self._scores, *self._audited)

    @cached_property
    def audit_truth(self) -> Truth:
        """Whatever the filter."""
        return self.metadata.result.audit_truth(self.checks)

    @cached_property
    def truth(self) -> Truth:
        audit = self.audit_truth
        labels = audit if audit.measurable.any() else self.metadata.result.label_truth(self.metadata.files)
        return labels if labels.measurable.any() else audit

    @cached_property
    def estimates(self) -> Estimates:
        return self.metadata.result.estimates(self.truth)

    @cached_property
    def trust(self) -> Trust:
        spot_checks = [self.metadata.result.spot_check(self.checks, c) for c in range(len(self.tags.codebook))]
        return Trust.of(self.estimates, spot_checks)

    @cached_property
    def marks(self) -> list[Mark]:
        return self.trust.marks

    @cached_property
    def is_sound(self) -> np.ndarray:
        """Not a poor topic, or a group that has most of its tags from such."""
        sound = np.array(self.marks) != "poor"
        return self.stubs.of(self.tags.tagged & sound).sum(axis=0) > self.has.sum(axis=0) / 2

    @cached_property
    def may_headline(self) -> np.ndarray:
        """What is sound, and not what the filter asks for."""
        return self.is_sound & ~np.isin(stub_keys(self.tags.codebook), self.filters.topics)

    @property
    def better(self) -> int:
        """The sign of a change for the better in the rating."""
        return -1 if self.metadata.low_rating_is_best else 1

    @cached_property
    def plain_effects(self) -> Effects:
        """Of whole topics, in all the texts."""
        base = self.metadata.base
        return rating_effects(
            self.metadata.stars[base.members], self.tags.tagged[base.members], base.weights[base.members]
        )

    @cached_property
    def is_two_sided(self) -> np.ndarray:
        """By topic: it is a plain subject, which some praise and others complain of."""
        least = [_TWO_SIDED_IF_DESCRIBED if topic.description else _TWO_SIDED for topic in self.tags.codebook]
        is_mixed = self._opinions.min(axis=0) >= np.maximum(FEWEST_RATED, least * self._opinions.sum(axis=0))
        topics = zip(is_mixed, self.tags.codebook, strict=True)
        return np.array([mixed and not states_a_side(topic) for mixed, topic in topics], dtype=bool)

    @cached_property
    def sides(self) -> np.ndarray:
        """NEGATIVE for a complaint and POSITIVE for praise, by the rating and the sentiment unless they differ."""
        effect, stars = self.plain_effects.effect, self.metadata.stars[~np.isnan(self.metadata.stars)]
        is_marked = (effect.low * effect.high > 0) & (
            abs(effect.value) >= _LEAST_EFFECT_OF_A_SIDE * np.std(stars if len(stars) else 0)
        )
        sides = np.where(is_marked, np.sign(self.better * effect.value), NEUTRAL).astype(int)
        if read := self.all_sentiments:
            leaning = read.leaning(len(sides))
            is_most = np.where(leaning == POSITIVE, *self._opinions[::-1]) > read.read(len(sides)) / 2
            sides = np.where(self.is_two_sided, NEUTRAL, np.sign(sides + leaning * is_most))
        groups = [sides[columns[0]] * (np.ptp(sides[columns]) == 0) for columns in self.stubs.groups.values()]
        return np.array([*sides, *groups, NEUTRAL])

    def cell(self, stub: int, suffix: str = "") -> Cell:
        """Its name, and for a topic its mark."""
        if stub >= len(self.marks):
            return Cell(self.names[stub], style="net")
        return Cell(self.names[stub] + suffix, mark=self.marks[stub], topic=self.tags.codebook.ids[stub])

    def label(self, stub: int, suffix: str = "") -> str:
        """The same for a chart."""
        return str(self.cell(stub, suffix))

    def address(self, stub: int, filters: Filters | None = None) -> Address:
        """Of the filter that lists its texts."""
        return (filters or self.filters).with_topic(stub_keys(self.tags.codebook)[stub]).address()

    @cached_property
    def _opinions(self) -> np.ndarray:
        """(2, topics): how many mentions were read as negative, and as positive."""
        read, topics = self.all_sentiments, len(self.tags.codebook)
        return np.array([read.counts(s, topics) if read else np.zeros(topics) for s in (NEGATIVE, POSITIVE)])

    @cached_property
    def _scores(self) -> np.ndarray:
        return self.stubs.of(self.tags.scores)

    @cached_property
    def _audited(self) -> tuple[Audit, np.ndarray]:
        tags, metadata = self.tags, self.metadata
        frames = audit_frames(metadata.result, metadata.files, self.checks)
        audit, covered = audit_of_files(
            self.checks, tags.codebook.ids, tags.keys, metadata.base.answered, metadata.file_numbers, frames
        )
        return self.stubs.audit(audit), covered
