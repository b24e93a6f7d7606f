"""The figures that a report's sections share, worked out from tagged rows, their checks and a filter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.trust import Mark, Trust
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.findings.associations import Pairs, pairs
from seedtopics.analysis.findings.differences import LOW_BASE
from seedtopics.analysis.findings.drivers import FEWEST_RATED, Effects, rating_effects
from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.findings.ratings import mean_rating, net_promoter_score
from seedtopics.analysis.findings.rivals import Explanation, Rival, by_length, explanation
from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE, Sentiments
from seedtopics.analysis.findings.shares import Base
from seedtopics.analysis.findings.stubs import Stubs
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import Check
from seedtopics.codebook.sides import states_a_side
from seedtopics.discovery.draft import Reason
from seedtopics.report.origin import Origin
from seedtopics.report.section import Cell
from seedtopics.report.tidy import Figure, figures_of
from seedtopics.rows.filters import Address, Filters, stub_keys
from seedtopics.rows.selection import Selection
from seedtopics.rows.shares import Shares
from seedtopics.rows.tagged import FILE_VARIABLE, TaggedRows
from seedtopics.tables.roles import guess_group
from seedtopics.tagging.tags import Tags

# The part of a topic's opinions that the rarer sentiment needs, for the topic to be a plain subject.
_TWO_SIDED = 0.1
# In standard deviations of the rating.
_LEAST_EFFECT_OF_A_SIDE = 0.05


@dataclass(frozen=True)
class Findings:
    """What a report is about, and the figures that its sections share. Without a `period`, one is chosen.

    Arrays are by stub, and so begin with the topics, in the codebook's order. `reasons` are by topic id.
    """

    rows: TaggedRows
    origin: Origin = field(default_factory=Origin)
    checks: Sequence[Check] = ()
    filters: Filters = field(default_factory=Filters)
    compare_by: Sequence[str] = ()
    period: str | None = None
    all_sentiments: Sentiments | None = None
    edits: ReportEdits = field(default_factory=ReportEdits)
    reasons: Mapping[str, Sequence[Reason]] = field(default_factory=dict)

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
        """Whether each stub is sound, and not one that the filter asks for. In a tiny base, none may."""
        return self.is_sound & ~np.isin(stub_keys(self.tags.codebook), self.filters.topics) & (not self.is_tiny)

    @property
    def may_headline_topics(self) -> np.ndarray:
        return self.may_headline[: len(self.tags.codebook)]

    @cached_property
    def is_tiny(self) -> bool:
        return round(self.base.effective_size) < LOW_BASE

    def of_texts(self, stub: int) -> str:
        """Return what a stub's share is of: texts where the audit corrects it, and else their tags."""
        return "of texts" if self.shares.is_corrected[stub] else "of texts tagged"

    @property
    def shares_title(self) -> str:
        if not self.shares.is_corrected.any():
            return "Share of texts tagged"
        in_part = "" if self.shares.is_corrected.all() else " where it covers the topic"
        return f"Share of texts, corrected by the audit{in_part}"

    def share_label(self, stub: int, suffix: str = "") -> str:
        """Return a stub's label in a chart of shares, which says so if others are corrected and its own is not."""
        is_left_out = self.shares.is_corrected.any() and not self.shares.is_corrected[stub]
        return self.cell(stub, suffix).label + (" (uncorrected)" if is_left_out else "")

    def mean_rating(self, rows: np.ndarray) -> Interval:
        """Return the mean rating of some rows, given as their numbers or as a mask."""
        ends = self.rows.scale.ends if self.rows.scale else (0, 0)
        return mean_rating(self.rows.stars[rows], self.base.weights[rows], ends)

    def rating_figures(self, rows: np.ndarray, by: str = "", value: str = "") -> Iterator[Figure]:
        """Yield some rows' mean rating and, if the scale has one, their Net Promoter Score."""
        if scale := self.rows.scale:
            stars = self.rows.stars[rows]
            measures = {"rating": self.mean_rating(rows)}
            if scale.is_nps:
                measures["nps"] = net_promoter_score(stars, self.base.weights[rows])
            for name, interval in measures.items():
                yield from figures_of(name, [""], (~np.isnan(stars)).sum(), Interval(*np.c_[interval].T), by, value)

    def explanation(
        self, column: int, along: np.ndarray, compared: np.ndarray, bar: float, over_time: bool = False
    ) -> Explanation | None:
        """Return what explains a topic's gap among the `compared` rows, which is clear at a chance of `bar`.

        That may be the texts' length or, `over_time`, the mix of a background variable.
        """
        from scipy.special import ndtri

        weights, rivals = self.base.weights * (compared & self.base.members), self._rivals
        return explanation(
            self.tags.tagged, column, along, weights, rivals if over_time else rivals[-1:], -ndtri(bar / 2)
        )

    @cached_property
    def _rivals(self) -> list[Rival]:
        rows, rivals = self.rows, []
        groups = (file.roles.group or guess_group(file.table) for file in rows.files)
        ratings = [file.roles.rating for file in rows.files]
        for variable in dict.fromkeys(filter(None, [*self.compare_by, *groups])):
            if variable not in (FILE_VARIABLE, *ratings):
                strata = np.zeros(len(rows.blank), dtype=int)
                for part, members in enumerate(rows.parts(variable).rows):
                    strata[members] = part
                rivals.append(Rival(variable, strata))
        return [*rivals, by_length(rows.lengths)]

    @cached_property
    def pairs(self) -> Pairs:
        return pairs(self.tags.tagged[self.base.members], self.base.weights[self.base.members])

    @cached_property
    def umbrellas(self) -> dict[int, int]:
        """For each topic that is a kind of another, that one. An outcome is neither."""
        found = self.pairs.umbrellas(self.base.size, self.tags.codebook.topics)
        return {kind: umbrella for kind, umbrella in found.items() if not self.is_outcome[[kind, umbrella]].any()}

    @cached_property
    def is_outcome(self) -> np.ndarray:
        """Whether the analyst has called each topic a result of the experience, and not a reason for it."""
        return np.isin(self.tags.codebook.ids, list(self.edits.outcomes))

    @cached_property
    def sentiment_shares(self) -> dict[int, Interval]:
        """By sentiment, its share of each topic's mentions."""
        read = self.sentiments
        return {side: read.shares(side, len(self.tags.codebook)) for side in (NEGATIVE, POSITIVE) if read}

    @property
    def better(self) -> int:
        """The sign of a change for the better in the rating."""
        return -1 if self.rows.scale and self.rows.scale.low_is_best else 1

    @cached_property
    def plain_effects(self) -> Effects:
        """The effects of whole topics on the rating, in all the texts."""
        base = self.rows.base
        has = self.tags.tagged[base.members] & ~self.is_outcome
        for kind, umbrella in self.umbrellas.items():
            has[:, umbrella] &= ~self.tags.tagged[base.members, kind]
        return rating_effects(self.rows.stars[base.members], has, base.weights[base.members])

    @cached_property
    def is_two_sided(self) -> np.ndarray:
        """Whether each topic is a plain subject, which some praise and others complain of."""
        is_mixed = self._opinions.min(axis=0) >= np.maximum(FEWEST_RATED, _TWO_SIDED * self._opinions.sum(axis=0))
        topics = zip(is_mixed, self.tags.codebook, strict=True)
        return np.array([mixed and not states_a_side(topic) for mixed, topic in topics], dtype=bool)

    @cached_property
    def sides(self) -> np.ndarray:
        """Each stub's side: NEGATIVE for a complaint or POSITIVE for praise, unless rating and sentiment differ."""
        effect, stars = self.plain_effects.effect, self.rows.stars[~np.isnan(self.rows.stars)]
        is_marked = self.plain_effects.is_clear & (
            abs(effect.value) >= _LEAST_EFFECT_OF_A_SIDE * np.std(stars if len(stars) else 0)
        )
        sides = np.where(is_marked, np.sign(self.better * effect.value), NEUTRAL).astype(int)
        if read := self.all_sentiments:
            leaning = read.leaning(len(sides))
            is_most = np.where(leaning == POSITIVE, *self._opinions[::-1]) > read.read(len(sides)) / 2
            sides = np.where(self.is_two_sided, NEUTRAL, np.sign(sides + np.where(is_most, leaning, NEUTRAL)))
        for kind, umbrella in self.umbrellas.items():
            kinds = [each for each, same in self.umbrellas.items() if same == umbrella]
            if not sides[umbrella] and not self.is_two_sided[umbrella] and not np.ptp(sides[kinds]):
                sides[umbrella] = sides[kind]
        groups = [NEUTRAL if np.ptp(sides[columns]) else sides[columns[0]] for columns in self.stubs.groups.values()]
        return np.array([*sides, *groups, NEUTRAL])

    def cell(self, stub: int, suffix: str = "") -> Cell:
        """Return a stub's name, with a topic's mark."""
        if stub >= len(self.marks):
            return Cell(self.names[stub], style="net")
        return Cell(self.names[stub] + suffix, mark=self.marks[stub], topic=self.tags.codebook.ids[stub])

    def outline_cell(self, stub: int) -> Cell:
        """Return a stub's name for a table that has the topics under their groups."""
        return self.cell(stub)._replace(style="net") if self.stubs.is_heading(stub) else self.cell(stub)

    def label(self, stub: int) -> str:
        """Return a stub's name and mark as a chart's label."""
        return self.cell(stub).label

    def address(self, stub: int, filters: Filters | None = None) -> Address:
        """Return the address of the filter that lists a stub's texts."""
        return (filters or self.filters).with_topic(stub_keys(self.tags.codebook)[stub]).address()

    @cached_property
    def _opinions(self) -> np.ndarray:
        """How many mentions were read as negative and as positive, as (2, topics)."""
        read, topics = self.all_sentiments, len(self.tags.codebook)
        return np.array([read.counts(s, topics) if read else np.zeros(topics) for s in (NEGATIVE, POSITIVE)])
