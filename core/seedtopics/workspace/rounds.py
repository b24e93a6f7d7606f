"""What Review's rounds have changed."""

from dataclasses import replace

import numpy as np

from seedtopics.analysis.rounds import Round
from seedtopics.checks.answers import UNCHECKED
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.projects import get_project, remember
from seedtopics.workspace.runs import list_runs, load_tags
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Run


def rounds_after(workspace: Workspace, earlier: Run, tags: Tags) -> dict[str, list[int]]:
    """The earlier run's rounds, and one for each topic whose answers are other in these tags."""
    before, rounds = load_tags(workspace, earlier), dict(earlier.rounds or {})
    was, now = (np.full(t.scores.shape, UNCHECKED) if t.answers is None else t.answers for t in (before, tags))
    for column in np.flatnonzero((was != now).any(axis=0)):
        answers = len(np.unique(tags.keys[was[:, column] != now[:, column]]))
        made = Round.of(before.tagged[:, column], tags.tagged[:, column], now[:, column] != UNCHECKED, answers)
        # The latest comes last.
        rounds.pop(id := tags.codebook.ids[column], None)
        rounds[id] = list(made)
    return rounds


def rounds_kept(workspace: Workspace, run: Run, tags: Tags) -> dict[str, list[int]] | None:
    """For a run that is no round: the latest run's rounds, of the topics that are still the same and still taught."""
    latest = next(iter(list_runs(workspace, run.project_id)), None)
    if latest is None or not latest.rounds or tags.answers is None:
        return None
    was, now = (replace(each.settings, gamma=1.0, omega=None, thresholds=None) for each in (latest, run))
    if was != now or latest.sources != run.sources:
        return None
    topics, taught = get_codebook(workspace, latest.codebook_id).topics, (tags.answers != UNCHECKED).any(axis=0)
    same = {topic.id for topic, is_taught in zip(tags.codebook, taught, strict=True) if is_taught and topic in topics}
    return {id: made for id, made in latest.rounds.items() if id in same} or None


def mark_as_round(workspace: Workspace, run: Run) -> None:
    """The next round takes this run's place. Its `rounds` cannot say so, since other runs inherit them."""
    remember(workspace, run.project_id, round_run=run.id)


def is_round(workspace: Workspace, run: Run) -> bool:
    return get_project(workspace, run.project_id).preferences.get("round_run") == run.id
