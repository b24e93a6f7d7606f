"""The section that says how the figures were made, and how well the tagger did."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import PurePath

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.caveats import SPOT_CHECK_CAVEAT, caveats, tuning_caveat
from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.spot_check import SPOT_CHECK_TEXTS
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES, Truth
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import AUDIT, skipped
from seedtopics.report.findings import Findings
from seedtopics.report.overall import base_notes, topic_cell
from seedtopics.report.section import Cell, ReportTable, Section, interval_columns, listed, share_cell
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.tags import threshold_vector
from seedtopics.text.words import LANGUAGES
from seedtopics.workspace.runs import tuned_on

_MEASURES = ("Precision", "Recall")
_SPOT_CHECKED = "Precision by spot check"
_SPOT_CHECK_METHOD = (
    f"A spot check is of up to {SPOT_CHECK_TEXTS} of a topic's tags, drawn at random. {SPOT_CHECK_CAVEAT}"
)


def method_section(findings: Findings) -> Section:
    result, codebook = findings.metadata.result, findings.tags.codebook
    audit = result.audit_truth(findings.checks)
    truth = audit if audit.measurable.any() else result.label_truth(findings.metadata.files)
    estimates = result.estimates(truth)
    measured = {name: Interval(*np.where(truth.measurable, estimates.by_topic(name), np.nan)) for name in _MEASURES}
    measured = measured if truth.measurable.any() else {}
    spot_checks = [result.spot_check(findings.checks, c).precision for c in range(len(codebook))]
    if any(spot_checks):
        measured[_SPOT_CHECKED] = Interval(*np.array([found or [np.nan] * 3 for found in spot_checks]).T)
    tuned = tuning_caveat(tuned_on(result.run)) if measured else []
    measured = {f"{name}{', tuned' * bool(tuned)}": interval for name, interval in measured.items()}
    thresholds = threshold_vector(result.run.settings.thresholds, codebook)
    seeds, excluded, always = (
        [", ".join(getattr(topic, name)) for topic in codebook] for name in ("seeds", "exclude", "always")
    )
    descriptions = [topic.description for topic in codebook]
    rows = []
    for c in findings.order:
        asides = [
            descriptions[c] and f"“{descriptions[c]}”",
            excluded[c] and f"not: {excluded[c]}",
            always[c] and f"always: {always[c]}",
            f"threshold {'raised' if thresholds[c] > THRESHOLD else 'lowered'}" * bool(thresholds[c] != THRESHOLD),
        ]
        rows.append(
            [
                topic_cell(findings, c),
                Cell(seeds[c], "; ".join(filter(None, asides))),
                *(share_cell(interval, c) for interval in measured.values()),
            ]
        )
    sheet: dict[str, object] = {
        "Topic": codebook.names,
        "Seed words": seeds,
        "Excluded": excluded,
        "Threshold, before scores are shifted to put it at 0.5": thresholds,
        "Group": [topic.group for topic in codebook],
        "Description": descriptions,
        "Always": always,
    }
    for name, interval in measured.items():
        sheet |= interval_columns(name, interval)
    if truth.measurable.any():
        sheet |= {"Right tags": estimates.right, "Wrong tags": estimates.wrong, "Missed": estimates.missed}
    audit_is_used = audit.measurable.any() or findings.is_corrected.any()
    doubts = [*tuned, *caveats(audit, {}) * bool(audit_is_used)]
    accuracy = [_accuracy(estimates, truth), *[_SPOT_CHECK_METHOD] * any(spot_checks), *_estimation(findings)]
    lead = [" ".join(_tagging(findings)), " ".join(accuracy)]
    about_base = [*base_notes(findings), *filter(None, [findings.metadata.weights_problem])]
    return Section(
        "Method",
        lead,
        doubts,
        tables=[ReportTable(["Topic", "Seed words", *measured], rows)],
        notes=findings.metadata.notes,
        sheets={
            "Codebook": pd.DataFrame(sheet).iloc[findings.order],
            "Method": pd.DataFrame({"Method": [*lead, *doubts, *about_base, *findings.metadata.notes]}),
        },
    )


def _tagging(findings: Findings) -> Iterator[str]:
    run, files = findings.metadata.result.run, findings.metadata.files
    settings, names = run.settings, [f"“{file.name}”" for file in files]
    yield (
        f"The {findings.metadata.base.answered.sum():,} {LANGUAGES[settings.language]} texts in {listed(names)} "
        "were tagged on "
        f"{run.created_at:%d %B %Y}, by a model after BERT-Flow-VAE (Liu, Grau-Bové and Orr, 2022), from the topics' "
        f"names and the seed words below. This report is by seedtopics {version('seedtopics')}."
    )
    stages = vars(PRESETS[settings.preset].stages)
    changed = [f", {name} {choice}" for name, choice in vars(settings.stages_used).items() if choice != stages[name]]
    models = [_model_name(name) for name in (settings.encoder_used, settings.entailment_model_used) if name]
    yield (
        f"The preset was {settings.preset} ({listed(models)}), with γ {settings.gamma:g}, ω {settings.omega_used:g}"
        f"{''.join(changed)} and random seed {settings.seed}."
    )
    if run.kept_model:
        yield "The model was fitted, at least in part, on other texts than these."
    elif run.later_files:
        yield f"The model was fitted without {listed(names[-run.later_files :])}, and then applied unchanged."
    if findings.taught_with:
        yield f"It was taught with {findings.taught_with:,} checked texts, each scored without its own answers."
    if any(file.synthetic for file in files):
        yield "The sample is synthetic: a language model wrote its reviews, and their topics are model-labelled."


def _accuracy(estimates: Estimates, truth: Truth) -> str:
    if not estimates.measurable.any():
        return "The tagger's precision and recall have not been measured on these texts."
    precision, recall = (share_cell(Interval(*map(np.array, estimates.overall(name)))) for name in _MEASURES)
    return (
        f"On {len(truth):,} {truth.source} texts, precision (the share of tags that are right) is {precision.text} "
        f"({precision.small or 'no tags'}) and recall (the share of mentions found) is {recall.text} ({recall.small}). "
        f"These are means over the {estimates.measurable.sum()} topics that at least "
        f"{FEWEST_POSITIVES} of those texts have, with 95% intervals."
    )


def _estimation(findings: Findings) -> Iterator[str]:
    if findings.is_corrected.any():
        yield (
            "Shares are corrected by prediction-powered inference: the audit's own share is adjusted by how the scores "
            "of all texts differ from those of the audited ones. The intervals hold if the audit was random and its "
            "answers right. They are about these texts, whose writers may be unlike those who wrote nothing."
        )
    if skips := len(skipped(findings.checks, AUDIT)):
        yield f"Texts skipped in the audit: {skips:,}."
    if findings.sentiments and findings.sentiment_model:
        yield f"Sentiment was read by {_model_name(findings.sentiment_model)}."


def _model_name(name: str) -> str:
    """A report is passed on, so a folder is named without its path."""
    return PurePath(name).name
