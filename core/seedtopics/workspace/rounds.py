"""The runs that Review makes. Each takes the place of the last, so that sixty rounds don't leave sixty runs."""

import shutil

import numpy as np
from sqlalchemy import delete, select

from seedtopics.analysis.rounds import Round
from seedtopics.checks.answers import UNCHECKED
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.runs import load_tags, run_folder
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import CheckSet, Discovery, Job, Run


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


def drop_superseded(workspace: Workspace, run: Run) -> None:
    """Remove a run and the set of checks that only it names, unless topics were sought in its untagged texts."""
    with workspace.transaction() as session:
        sought = [*session.scalars(select(Discovery.inputs)), *session.scalars(select(Job.arguments))]
        if any(inputs.get("untagged_in") == run.id for inputs in sought):
            return
        session.execute(delete(Run).filter_by(id=run.id))
        if not session.scalar(select(Run.id).filter_by(check_set_id=run.check_set_id)):
            session.execute(delete(CheckSet).filter_by(id=run.check_set_id))
    shutil.rmtree(run_folder(workspace, run), ignore_errors=True)
