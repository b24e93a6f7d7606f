"""Where a report's tags came from, and what has changed since."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Self

import numpy as np

from seedtopics.analysis.accuracy.caveats import tuning_caveat
from seedtopics.checks.answers import merge_checks
from seedtopics.report.section import listed
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.tags import threshold_vector
from seedtopics.text.words import LANGUAGES
from seedtopics.workspace.checks import frozen_checks
from seedtopics.workspace.runs import is_outdated, tuned_on, untagged_files
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.views.row_metadata import RowMetadata

SYNTHETIC_NOTE = (
    "This sample is synthetic: a language model wrote the reviews, and their topics and the audit that they come with "
    "are model-labelled."
)
_MOST_FILES_NAMED = 4


@dataclass(frozen=True)
class Origin:
    """`method` is for the appendix, and `caveats` for the first page. `tuned` qualifies precision and recall."""

    method: Sequence[str] = ()
    caveats: Sequence[str] = ()
    tuned: Sequence[str] = ()
    thresholds: np.ndarray | None = None

    @classmethod
    def of_run(cls, workspace: Workspace, metadata: RowMetadata) -> Self:
        run, caveats = metadata.result.run, []
        if untagged := untagged_files(workspace, run):
            caveats.append(f"Not tagged yet, and so in no figure here: {file_names([f.name for f in untagged])}.")
        if is_outdated(workspace, run, but_for_new_files=True):
            caveats.append("The topics, settings or texts have changed since these tags were made.")
        if any(file.synthetic for file in metadata.files):
            caveats.append(SYNTHETIC_NOTE)
        method = list(_tagging(metadata, len(merge_checks(frozen_checks(workspace, run.check_set_id)))))
        thresholds = threshold_vector(run.settings.thresholds, metadata.result.tags.codebook)
        return cls(method, caveats, tuning_caveat(tuned_on(run)), thresholds)

    @classmethod
    def of_file(cls, metadata: RowMetadata) -> Self:
        method = [f"The tags were read from “{metadata.files[0].name}”, which does not record the model's settings."]
        if taught := int(metadata.result.tags.taught.sum()):
            method.append(f"{taught:,} checked texts taught the model, and each was scored without its own answers.")
        return cls(
            method, tuned=["The file does not record whether its settings were chosen with these texts in view."]
        )

    def with_sentiment(self, model: str, is_read: bool) -> Self:
        if is_read:
            return replace(self, method=[*self.method, f"Sentiment was read by {model_name(model)}."])
        unfinished = "The sentiment has not been read yet, so no plain subject is split into complaints and praise."
        return replace(self, caveats=[*self.caveats, unfinished])


def file_names(names: Sequence[str]) -> str:
    more = [f"{len(names) - _MOST_FILES_NAMED} more files"] * (len(names) > _MOST_FILES_NAMED + 1)
    return listed([*(f"“{name}”" for name in names[: _MOST_FILES_NAMED if more else None]), *more])


def model_name(name: str) -> str:
    """A report is passed on, so a folder is named without its path."""
    return PurePath(name).name


def _tagging(metadata: RowMetadata, taught_with: int) -> Iterator[str]:
    run, names = metadata.result.run, [file.name for file in metadata.files]
    settings = run.settings
    yield (
        f"The {metadata.base.answered.sum():,} {LANGUAGES[settings.language]} texts in {file_names(names)} were tagged "
        f"on {run.created_at:%d %B %Y}, by a model after BERT-Flow-VAE (Liu, Grau-Bové and Orr, 2022), from the "
        "topics' names and seed words."
    )
    stages = vars(PRESETS[settings.preset].stages)
    changed = [f", {name} {choice}" for name, choice in vars(settings.stages_used).items() if choice != stages[name]]
    models = [model_name(name) for name in (settings.encoder_used, settings.entailment_model_used) if name]
    yield (
        f"The preset was {settings.preset} ({listed(models)}), with γ {settings.gamma:g}, ω {settings.omega_used:g}"
        f"{''.join(changed)} and random seed {settings.seed}."
    )
    if run.kept_model:
        yield "The model was fitted, at least in part, on other texts than these."
    elif run.later_files:
        yield f"The model was fitted without {file_names(names[-run.later_files :])}, and then applied unchanged."
    if taught_with:
        yield f"It was taught with {taught_with:,} checked texts, each scored without its own answers."
