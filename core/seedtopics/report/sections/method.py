"""The appendix: how the figures were made, and how well the tagger did."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.caveats import SPOT_CHECK_CAVEAT, caveats
from seedtopics.analysis.accuracy.spot_check import SPOT_CHECK_TEXTS
from seedtopics.analysis.accuracy.trust import LEAST_PRECISION, LEAST_RECALL
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import AUDIT, skipped
from seedtopics.report.findings import Findings
from seedtopics.report.section import MARK_WORDS, Cell, ReportTable, Section, Sheets, interval_columns, share_cell
from seedtopics.tables.tagged import THRESHOLD


def method_section(findings: Findings) -> Section:
    trust = findings.trust
    named = {"Precision": trust.precision, "Recall": trust.recall, "Precision by spot check": trust.spot_checked}
    tuned = ", tuned" if findings.origin.tuned else ""
    measured = {name + tuned: each for name, each in named.items() if not np.isnan(each.value).all()}
    rows = [
        [
            findings.cell(column),
            _definition(findings, column),
            *(share_cell(each, column) for each in measured.values()),
        ]
        for column in findings.order
    ]
    is_audit_used = findings.audit_truth.measurable.any() or findings.shares.is_corrected.any()
    making = [*findings.origin.method, f"This report is by seedtopics {version('seedtopics')}."]
    return Section(
        "method",
        "Appendix: method",
        lead=[" ".join(making), " ".join(_accuracy(findings)), " ".join(_estimation(findings))],
        warnings=[
            *(findings.origin.tuned if measured else []),
            *(caveats(findings.audit_truth, {}) if is_audit_used else []),
        ],
        details=[
            ReportTable("The codebook, and how well each topic is tagged", ["Topic", "Seed words", *measured], rows)
        ],
        sheets=lambda: _sheets(findings, measured),
    )


def overall_accuracy(findings: Findings) -> tuple[Cell, Cell]:
    """Return the mean precision and recall, as cells."""
    precision, recall = (Interval(*map(np.array, findings.estimates.overall(name))) for name in ("Precision", "Recall"))
    return share_cell(precision), share_cell(recall)


def _definition(findings: Findings, column: int) -> Cell:
    topic, thresholds = findings.tags.codebook.topics[column], findings.origin.thresholds
    moved = 0 if thresholds is None else thresholds[column] - THRESHOLD
    asides = [
        topic.description and f"“{topic.description}”",
        f"not: {', '.join(topic.exclude)}" if topic.exclude else "",
        f"always: {', '.join(topic.always)}" if topic.always else "",
        f"threshold {'raised' if moved > 0 else 'lowered'}" if moved else "",
    ]
    return Cell(", ".join(topic.seeds), "; ".join(filter(None, asides)))


def _accuracy(findings: Findings) -> Iterator[str]:
    if findings.estimates.measurable.any():
        precision, recall = overall_accuracy(findings)
        yield (
            f"On {len(findings.truth):,} {findings.truth.source} texts, precision (the share of tags that are right) "
            f"is {precision} and recall (the share of mentions found) is {recall}. These are means over the "
            f"{findings.estimates.measurable.sum()} topics that at least {FEWEST_POSITIVES} of those texts have"
            + (", whatever the filter." if findings.filters else ".")
        )
    else:
        yield "The tagger's overall precision and recall have not been measured on these texts."
    if not np.isnan(findings.trust.spot_checked.value).all():
        yield f"A spot check is of up to {SPOT_CHECK_TEXTS} of a topic's tags, drawn at random. {SPOT_CHECK_CAVEAT}"
    yield (
        f"A topic is good once its precision is very likely {LEAST_PRECISION:.0%} or more, and poor once that is very "
        f"likely less, or its recall under {LEAST_RECALL:.0%}."
    )


def _estimation(findings: Findings) -> Iterator[str]:
    yield "Figures in brackets are 95% intervals. These writers may be unlike those who wrote nothing."
    if findings.shares.is_corrected.any():
        yield (
            "Shares are corrected by prediction-powered inference: the audit's own share is adjusted by how the scores "
            "of all texts differ from those of the audited ones. That holds for a random audit with right answers."
        )
    if skips := len(skipped(findings.checks, AUDIT)):
        yield f"Texts skipped in the audit: {skips:,}."
    if not np.isnan(findings.plain_effects.effect.value).all():
        yield "Effects are from a linear regression of the rating on the tags, calibrated by the audit if there is one."


def _sheets(findings: Findings, measured: dict[str, Interval]) -> Sheets:
    codebook, estimates = findings.tags.codebook, findings.estimates
    sheet: dict[str, object] = {"Topic": codebook.names}
    for header, field in (("Seed words", "seeds"), ("Excluded", "exclude"), ("Always", "always")):
        sheet[header] = [", ".join(getattr(topic, field)) for topic in codebook]
    sheet |= {"Group": [topic.group for topic in codebook], "Description": [topic.description for topic in codebook]}
    if findings.origin.thresholds is not None:
        sheet["Threshold, before scores are shifted to put it at 0.5"] = findings.origin.thresholds
    sheet["Trust"] = [MARK_WORDS[mark] for mark in findings.marks]
    for name, interval in measured.items():
        sheet |= interval_columns(name, interval)
    if estimates.measurable.any():
        sheet |= {"Right tags": estimates.right, "Wrong tags": estimates.wrong, "Missed": estimates.missed}
    return {"Codebook": pd.DataFrame(sheet).iloc[findings.order]}
