"""The first page, which stands alone: a few figures, the answer in three sentences, and how far to trust it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from seedtopics.analysis.findings.differences import LOW_BASE
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.listing import listed, quoted
from seedtopics.plots.charts import Chart
from seedtopics.plots.style import percent
from seedtopics.report.findings import Findings
from seedtopics.report.origin import file_names
from seedtopics.report.section import MARK_SIGNS, MARK_WORDS, Cell, Section
from seedtopics.report.sections.method import overall_accuracy
from seedtopics.report.tidy import Figure

_MOST_NAMED, _SENTENCES = 6, 3
# The sections whose first headlines answer: what is wrong, what has changed, what to fix, and else where.
_ANSWERING = ("shares", "time", "drivers", "crosstabs")


@dataclass(frozen=True)
class Summary:
    """A report's first page. `caveats` qualify the whole report, and `in_brief` any part.

    A key figure's cell has its name as `strong`. `advice` is the end of the first slide's title.
    """

    filter: str
    key_figures: Sequence[Cell]
    advice: str
    answer: Sequence[str]
    charts: Sequence[Chart]
    base: str
    comment: str
    trust: Sequence[str]
    caveats: Sequence[str]
    in_brief: str
    figures: Sequence[Figure]

    @classmethod
    def of(cls, findings: Findings, sections: Sequence[Section], warnings: Sequence[str]) -> Self:
        described, whole = findings.filters.described(findings.tags.codebook), findings.rows.base.size
        by_key = {section.key: section for section in sections}
        figures = list(findings.rating_figures(findings.base.members))
        problems = by_key["drivers"].problems if "drivers" in by_key else ()
        return cls(
            f"Filtered to {findings.base.size:,} of {whole:,} texts: {described}." if described else "",
            list(_key_figures(findings, figures, by_key)),
            f"look first at “{problems[0].name.text}”" if problems else "",
            _answer(findings, [by_key[key] for key in _ANSWERING if key in by_key]),
            by_key["shares"].charts_in_brief if "shares" in by_key else (),
            " ".join(_base(findings)),
            findings.edits.comments.get("summary", ""),
            list(_trust(findings)),
            [*findings.origin.caveats, *_uncorrected(findings), *warnings],
            " ".join(_in_brief(findings, bool(findings.origin.caveats or findings.rows.doubts or warnings))),
            figures,
        )


def _answer(findings: Findings, sections: Sequence[Section]) -> list[str]:
    if findings.is_tiny:
        return [f"There are too few texts for any finding, which takes {LOW_BASE}. The figures describe these alone."]
    firsts = [sentence for section in sections for sentence in section.headlines[:1]]
    others = [sentence for section in sections for sentence in section.headlines[1:]]
    return [*firsts, *others][:_SENTENCES] or ["No topic is common enough, and well enough tagged, to be named."]


def _key_figures(findings: Findings, ratings: Sequence[Figure], sections: dict[str, Section]) -> Iterator[Cell]:
    base, rows = findings.base, findings.rows
    yield Cell(f"{base.size:,}", f"effectively {base.effective_size:,.0f}" if rows.weight_column else "", "Texts")
    for each in ratings:
        form, name = "+z.0f", "Net Promoter Score (NPS)"
        if each.figure == "rating" and rows.scale:
            form, name = ".2f", f"Mean rating, where {rows.scale.best:g} is best"
        yield Cell(format(each.estimate, form), f"({each.low:{form}} to {each.high:{form}})", name)
    for problem in sections["drivers"].problems[:1] if "drivers" in sections else ():
        yield Cell(problem.size, "", f"{problem.of_texts}: {problem.name.text}")


def _in_brief(findings: Findings, has_caveats: bool) -> Iterator[str]:
    """Yield a slide's one line on its base, and how far to trust it."""
    weighted = ", weighted" if findings.rows.weight_column else ""
    yield f"Base: {findings.base.size:,} texts{weighted}, tagged by a program."
    if findings.shares.is_corrected.any():
        yield f"{_corrected(findings)} are corrected by a random audit of {_audited(findings):,} texts."
    else:
        yield "No audit corrects its mistakes, so shares may be many points off."
    if marks := [f"{MARK_SIGNS[mark]} {MARK_WORDS[mark]}" for mark in ("good", "poor") if mark in findings.marks]:
        yield f"{', '.join(marks)}."
    if has_caveats:
        yield "See the caveats in the appendix."


def _corrected(findings: Findings) -> str:
    """Return which shares the audit corrects, since it may cover only some topics."""
    corrected = findings.shares.is_corrected[findings.order]
    return "Shares" if corrected.all() else f"The shares of {corrected.sum()} of the {len(corrected)} topics"


def _audited(findings: Findings) -> int:
    return len(np.unique(findings.tags.keys[findings.shares.audit.rows]))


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
    if repeats := int((findings.base.members & (rows.originals != np.arange(len(passed)))).sum()):
        yield f"Repeats of another row, which are in the shares but add nothing to any finding's evidence: {repeats:,}."
    yield from rows.notes


def _trust(findings: Findings) -> Iterator[str]:
    counts = Counter[str](findings.marks)
    # A topic without a verdict may still have figures, which count in the means below.
    said = {**MARK_WORDS, "unmeasured": "with too few checks to tell"}
    kinds = [f"{counts[mark]} {words} ({MARK_SIGNS[mark]})" for mark, words in said.items() if counts[mark]]
    measured = int(findings.estimates.measurable.sum())
    if set(counts) == {"unmeasured"} and not measured:
        yield f"A program tagged the texts, and how well is not measured for any topic ({MARK_SIGNS['unmeasured']})."
    else:
        yield f"A program tagged the texts, with topics marked as follows: {listed(kinds)}."
    if measured:
        precision, recall = overall_accuracy(findings)
        tuned = ", though the tagger may have been tuned on those texts" if findings.origin.tuned else ""
        yield (
            f"On {len(findings.truth):,} {findings.truth.source} texts, {precision.text} of the tags are right and "
            f"{recall.text} of the mentions are found, on average over {measured} of the topics{tuned}."
        )
    if poor := [_with_its_share(findings, column) for column in findings.order if findings.marks[column] == "poor"]:
        more = f", among {len(poor)}" if len(poor) > _MOST_NAMED else ""
        yield f"Too poorly tagged for these headlines: {listed(poor[:_MOST_NAMED])}{more}."
    if findings.shares.is_corrected.any():
        audit = f"a random audit of {_audited(findings):,} texts"
        yield f"{_corrected(findings)} are corrected for the tagger's mistakes by {audit}."


def _with_its_share(findings: Findings, column: int) -> str:
    """Name a poorly tagged topic. The audit's correction holds however poor the tags are, and it may be the largest."""
    share = f" ({percent(findings.shares.best.value[column])} of texts)" * bool(findings.shares.is_corrected[column])
    return f"“{findings.names[column]}”{share}"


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
            f"texts, and leave out {left_out.sum():,}. Comparisons and trends include them. Later files join once "
            f"{FEWEST_CHECKS} of their texts are audited, or about as large a part as of the rest."
        )
    if unchecked := [findings.names[column] for column in findings.order if not shares.is_corrected[column]]:
        groups = "those of their groups, and " if findings.stubs.groups else ""
        yield (
            f"Uncorrected, since fewer than {FEWEST_CHECKS} checks looked for them: {quoted(unchecked, _MOST_NAMED)}. "
            f"Their shares count tags, and so do {groups}the figures for having no topic."
        )
