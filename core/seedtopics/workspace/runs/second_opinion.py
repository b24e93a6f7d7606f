"""Our own reader's scores for some texts of a chat model's run, so that Teach can ask where the two disagree."""

import numpy as np

from seedtopics.analysis.queues import audit_order
from seedtopics.cache import Cache, content_key
from seedtopics.checks.answers import locate
from seedtopics.progress import OnProgress
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.files import load_texts
from seedtopics.workspace.runs.inputs import RunInputs
from seedtopics.workspace.runs.stored import list_runs, load_tags
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run

OPINION_JOB = "second opinion"
# Enough for a few rounds of most topics, in a few minutes.
_MOST_TEXTS, _MOST_CHARACTERS = 1000, 200_000
_STAGE = "second opinions"


def take_second_opinion(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    """Have the default preset tag a sample of the latest run's texts, and of any that ends while this job pauses."""
    done = set()
    while (run := next(iter(list_runs(workspace, job.project_id)), None)) and _key(run) not in done:
        done.add(_key(run))
        if run.settings.asks_chat_model and not has_second_opinion(workspace, run):
            _tag_sample(workspace, run, on_progress)


def _tag_sample(workspace: Workspace, run: Run, on_progress: OnProgress) -> None:
    from seedtopics.tagging.fit import Fit

    cache, chosen = Cache(workspace.cache_folder(run.project_id)), run.choices
    settings = Settings(language=chosen.language, encoder=chosen.encoder, entailment_model=chosen.entailment_model)
    tags, texts = load_tags(workspace, run), load_texts(workspace, run.project_id, run.sources)
    # Salted, since the analyst should meet the audit's texts fresh.
    sample = [texts[row] for row in audit_order(tags.keys, salt=2**41)[:_MOST_TEXTS]]
    enough = np.searchsorted(np.cumsum([len(text) for text in sample]), _MOST_CHARACTERS) + 1
    fit = Fit.of(settings.corpus(sample[:enough]), tags.codebook, settings, cache, on_progress)
    ours = fit.tag(fit.base, on_progress)
    cache.put(_STAGE, _key(run), {"keys": ours.keys, "scores": ours.scores})


def has_second_opinion(workspace: Workspace, run: Run) -> bool:
    return _key(run) in Cache(workspace.cache_folder(run.project_id)).stored_keys(_STAGE)


def second_opinion(workspace: Workspace, run: Run, tags: Tags) -> np.ndarray | None:
    """Return scores as (texts, topics), with NaN outside the sample, or None if there are none."""
    if (stored := Cache(workspace.cache_folder(run.project_id)).get(_STAGE, _key(run))) is None:
        return None
    return np.pad(stored["scores"], ((0, 1), (0, 0)), constant_values=np.nan)[locate(tags.keys, stored["keys"])]


def _key(run: Run) -> str:
    return content_key(RunInputs.of(run).fit_key)
