"""What a report says of the run that made its tags."""

from collections.abc import Iterator

from seedtopics.analysis.accuracy.caveats import tuning_caveat
from seedtopics.checks.answers import merge_checks
from seedtopics.listing import listed
from seedtopics.report.origin import SYNTHETIC_NOTE, Origin, file_names, model_name
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.tags import threshold_vector
from seedtopics.text.words import LANGUAGES
from seedtopics.workspace.checks import frozen_checks
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.stored import model_files, untagged_files
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.store.database import Workspace


def run_origin(workspace: Workspace, result: RunResult) -> Origin:
    """Return how a run's tags were made, and what has changed in its project since."""
    run, caveats = result.run, []
    if untagged := untagged_files(workspace, run):
        caveats.append(f"Not tagged yet, and so in no figure here: {file_names([f.name for f in untagged])}.")
    if is_outdated(workspace, run, but_for_new_files=True):
        caveats.append("The topics, settings or texts have changed since these tags were made.")
    if unread := len(result.tags.unread_rows):
        caveats.append(f"Texts that got no usable answer from the chat model, and so are in no figure: {unread:,}.")
    if any(file.synthetic for file in result.files):
        caveats.append(SYNTHETIC_NOTE)
    thresholds = threshold_vector(run.settings.thresholds, result.tags.codebook)
    return Origin(list(_method(workspace, result)), caveats, tuning_caveat(tuned_on(run)), thresholds)


def _method(workspace: Workspace, result: RunResult) -> Iterator[str]:
    run, settings, names = result.run, result.run.settings, [file.name for file in result.files]
    yield (
        f"The {result.base.answered.sum():,} {LANGUAGES[result.language]} texts in {file_names(names)} were tagged "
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
    if settings.asks_chat_model and (briefing := model_files(workspace, run).briefing):
        examples = f" and {len(briefing.examples)} checked examples" if briefing.examples else ""
        yield f"The chat model {model_name(briefing.model)} read each text, given the codebook{examples}."
    if run.kept_model:
        yield "The model was fitted, at least in part, on other texts than these."
    elif run.later_files:
        yield f"The model was fitted without {file_names(names[-run.later_files :])}, and then applied unchanged."
    if taught_with := len(merge_checks(frozen_checks(workspace, run.check_set_id))):
        yield f"It was taught with {taught_with:,} checked texts, each scored without its own answers."
