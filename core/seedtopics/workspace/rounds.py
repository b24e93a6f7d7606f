"""What Review's rounds have changed."""

import numpy as np

from seedtopics.analysis.rounds import Round
from seedtopics.checks.answers import UNCHECKED
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.runs import load_tags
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
