"""The section that says how the figures were made, and how well the tagger did."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import PurePath

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import AUDIT, in_queue
from seedtopics.report.findings import Findings
from seedtopics.report.overall import topic_cell
from seedtopics.report.section import Cell, ReportTable, Section, interval_columns, listed, share_cell
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.tags import threshold_vector
from seedtopics.text.words import LANGUAGES

_MEASURES = ("Precision", "Recall")


def method_section(findings: Findings) -> Section:
    result, codebook = findings.metadata.result, findings.tags.codebook
    truth, source = result.audit_truth(findings.checks), "audited"
    if not truth.measurable.any():
        truth, source = result.label_truth(findings.metadata.files), "labelled"
    estimates = result.estimates(truth)
    measured = {name: Interval(*np.where(truth.measurable, estimates.by_topic(name), np.nan)) for name in _MEASURES}
    measured = measured if truth.measurable.any() else {}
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
            f"threshold {thresholds[c]:g}" if thresholds[c] != THRESHOLD else "",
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
        "Threshold": thresholds,
        "Group": [topic.group for topic in codebook],
        "Description": descriptions,
        "Always": always,
    }
    for name, interval in measured.items():
        sheet |= interval_columns(name, interval)
    lead = [" ".join(_tagging(findings)), " ".join([_accuracy(estimates, len(truth), source), *_estimation(findings)])]
    return Section(
        "Method",
        lead,
        tables=[ReportTable(["Topic", "Seed words", *measured], rows)],
        notes=findings.metadata.notes,
        sheets={
            "Codebook": pd.DataFrame(sheet).iloc[findings.order],
            "Method": pd.DataFrame({"Method": [*lead, *findings.metadata.notes]}),
        },
    )


def _tagging(findings: Findings) -> Iterator[str]:
    run, files = findings.metadata.result.run, findings.metadata.files
    settings, names = run.settings, [f"“{file.name}”" for file in files]
    yield (
        f"The {findings.population.sum():,} {LANGUAGES[settings.language]} texts in {listed(names)} were tagged on "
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
    if run.later_files:
        yield f"The model was fitted without {listed(names[-run.later_files :])}, and then applied unchanged."
    if findings.taught_with:
        yield f"It was taught with {findings.taught_with:,} checked texts, each scored by a model that did not see it."
    if any(file.synthetic for file in files):
        yield "The sample is synthetic: a language model wrote its reviews, and their topics are model-labelled."


def _accuracy(estimates: Estimates, texts: int, source: str) -> str:
    if not estimates.measurable.any():
        return "The tagger's precision and recall have not been measured on these texts."
    precision, recall = (share_cell(Interval(*map(np.array, estimates.overall(name)))) for name in _MEASURES)
    return (
        f"On {texts:,} {source} texts, precision (the share of tags that are right) is {precision.text} "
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
    if skipped := sum(not check.answers for check in in_queue(findings.checks, AUDIT)):
        yield f"Texts skipped in the audit: {skipped:,}."
    if findings.sentiments and findings.sentiment_model:
        yield f"Sentiment was read by {_model_name(findings.sentiment_model)}."


def _model_name(name: str) -> str:
    """A report is passed on, so a folder is named without its path."""
    return PurePath(name).name
