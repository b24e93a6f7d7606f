"""The first page, which stands alone: the base, the rating, each section's headlines, and how far to trust them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from seedtopics.analysis.findings.ratings import mean_rating, net_promoter_score
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.listing import listed, quoted
from seedtopics.report.findings import Findings
from seedtopics.report.origin import file_names
from seedtopics.report.section import MARK_SIGNS, MARK_WORDS, Cell, Section
from seedtopics.report.sections.method import overall_accuracy
from seedtopics.report.tidy import Figure, figures_of

_MOST_NAMED = 6


@dataclass(frozen=True)
class Summary:
    """A report's first page. `caveats` qualify the whole report, and `in_brief` any part.

    A key figure's cell has its name as `strong`.
    """

    filter: str
    key_figures: Sequence[Cell]
    base: str
    comment: str
    findings: Sequence[tuple[str, Sequence[str]]]
    trust: Sequence[str]
    caveats: Sequence[str]
    in_brief: str
    figures: Sequence[Figure]

    @classmethod
    def of(cls, findings: Findings, sections: Sequence[Section], warnings: Sequence[str]) -> Self:
        described, whole = findings.filters.described(findings.tags.codebook), findings.rows.base.size
        weighted = ", weighted" if findings.rows.weight_column else ""
        return cls(
            f"Filtered to {findings.base.size:,} of {whole:,} texts: {described}." if described else "",
            list(_key_figures(findings)),
            " ".join(_base(findings)),
            findings.edits.comments.get("summary", ""),
            [(section.title, section.headlines) for section in sections if section.headlines],
            list(_trust(findings)),
            [*findings.origin.caveats, *_uncorrected(findings), *warnings],
            f"Base: {findings.base.size:,} texts{weighted}, tagged by a "
            f"program; overall shares are {'' if findings.shares.is_corrected.any() else 'not '}corrected by an audit.",
            list(_rating_figures(findings)),
        )


def _rating_figures(findings: Findings) -> Iterator[Figure]:
    rows, members = findings.rows, findings.base.members
    stars, weights = rows.stars[members], findings.base.weights[members]
    for name, measure in (("rating", mean_rating), ("nps", net_promoter_score))[
        : 1 + bool(rows.scale and rows.scale.is_nps)
    ]:
        yield from figures_of(name, [""], (~np.isnan(stars)).sum(), measure(stars, weights).at(None))


def _key_figures(findings: Findings) -> Iterator[Cell]:
    base, rows = findings.base, findings.rows
    yield Cell(f"{base.size:,}", f"effectively {base.effective_size:,.0f}" if rows.weight_column else "", "Texts")
    stars, weights = rows.stars[base.members], base.weights[base.members]
    if rows.scale and not np.isnan((mean := mean_rating(stars, weights)).value):
        best = rows.scale.best
        yield Cell(f"{mean.value:.2f}", f"({mean.low:.2f} to {mean.high:.2f})", f"Mean rating, where {best:g} is best")
        if rows.scale.is_nps:
            score = net_promoter_score(stars, weights)
            yield Cell(f"{score.value:+z.0f}", f"({score.low:+z.0f} to {score.high:+z.0f})", "Net Promoter Score (NPS)")
    good, topics = findings.marks.count("good"), len(findings.marks)
    yield Cell(f"{good} of {topics}", "", "Topics measured and good")


def _base(findings: Findings) -> Iterator[str]:
    rows = findings.rows
    passed = findings.filters.passing(rows, findings.tags.tagged)
    yield f"The base is {findings.base.size:,} texts from {file_names([file.name for file in rows.files])}."
    if rows.weight_column:
        yield (
            f"Every share, comparison and interval is weighted by “{rows.weight_column}”, for an effective sample "
            f"size of {findings.base.effective_size:,.0f}. Counts of texts are not weighted."
        )
    if non_answers := int((rows.non_answers & passed).sum()):
        place = "are in the base, with no topic" if rows.counts_non_answers else "are in no share"
        yield f"Non-answers, which {place}: {non_answers:,}."
    if blank := int((rows.left_empty & passed).sum()):
        yield f"Blank texts, which are in no figure: {blank:,}."
    yield from rows.notes


def _trust(findings: Findings) -> Iterator[str]:
    counts = Counter[str](findings.marks)
    kinds = [f"{counts[mark]} {words} ({MARK_SIGNS[mark]})" for mark, words in MARK_WORDS.items() if counts[mark]]
    if set(counts) == {"unmeasured"}:
        yield f"A program tagged the texts, and how well is not measured for any topic ({MARK_SIGNS['unmeasured']})."
    else:
        yield f"A program tagged the texts, with topics marked as follows: {listed(kinds)}."
    if findings.estimates.measurable.any():
        precision, recall = overall_accuracy(findings)
        tuned = ", though the tagger may have been tuned on those texts" if findings.origin.tuned else ""
        yield (
            f"On {len(findings.truth):,} {findings.truth.source} texts, {precision.text} of the measured topics' tags "
            f"are right, and {recall.text} of their mentions are found{tuned}."
        )
    if poor := [findings.names[column] for column in findings.order if findings.marks[column] == "poor"]:
        more = f", among {len(poor)}" if len(poor) > _MOST_NAMED else ""
        yield f"Too poorly tagged for these headlines: {quoted(poor[:_MOST_NAMED])}{more}."
    if findings.shares.is_corrected.any():
        audited = len(np.unique(findings.tags.keys[findings.shares.audit.rows]))
        yield f"Overall shares are corrected for the tagger's mistakes by a random audit of {audited:,} texts."


def _uncorrected(findings: Findings) -> Iterator[str]:
    rows, shares = findings.rows, findings.shares
    yield from rows.doubts
    if not shares.is_corrected.any():
        so_far = f"; it has {shares.audit.size} so far" if shares.audit.size else ""
        yield (
            "Shares are uncorrected: they count the tagger's tags, mistakes included, and can be many points off. "
            f"Correcting them takes a random audit of at least {FEWEST_CHECKS} of these texts{so_far}."
        )
        return
    if (left_out := findings.base.members & ~shares.covered.members).any():
        names = [rows.files[number].name for number in np.unique(rows.file_numbers[left_out])]
        yield (
            f"The audit does not cover {file_names(names)}, so the overall shares are of {shares.covered.size:,} "
            f"texts, and leave out {left_out.sum():,}. Comparisons and trends count their tags. Later files join once "
            f"{FEWEST_CHECKS} of their texts are audited, or about as large a part as of the rest."
        )
    if unchecked := [findings.names[column] for column in findings.order if not shares.is_corrected[column]]:
        yield f"Uncorrected, since fewer than {FEWEST_CHECKS} checks looked for them: {quoted(unchecked)}."
