"""Giving many texts the same answer about one topic, in steps that can be undone."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from seedtopics.checks.answers import TEACHING, Check, answers_by_key, standing
from seedtopics.errors import SeedtopicsError
from seedtopics.text.corpus import text_key
from seedtopics.workspace.checks import add_checks, list_checks, take_back
from seedtopics.workspace.projects import get_project, remember
from seedtopics.workspace.store.database import Workspace

MOST_TEXTS = 10_000
_MOST_STEPS = 20


class BulkStep(NamedTuple):
    """Of its `rows`, `kept` have the other answer still. Its `checks` were stored at once, with ids from `first_id`."""

    topic_id: str
    yes: bool
    rows: int
    kept: int
    checks: int
    first_id: int


def answer_in_bulk(workspace: Workspace, project_id: str, texts: Iterable[str], topic_id: str, yes: bool) -> BulkStep:
    """Answers that were given one by one stay, since somebody read those texts. So does any answer that agrees.

    A step that changes nothing is not recorded.
    """
    if len(rows := Counter(texts)) > MOST_TEXTS:
        raise SeedtopicsError(
            f"One step takes at most {MOST_TEXTS:,} texts; narrow the filters, or use Always or Exclude on Topics."
        )
    earlier = standing(list_checks(workspace, project_id))
    known, read = answers_by_key(earlier, topic_id), answers_by_key((c for c in earlier if not c.in_bulk), topic_id)
    given = {check.key: check for check in (Check(t, {topic_id: yes}, TEACHING, True, in_bulk=True) for t in rows)}
    changing = [check for key, check in given.items() if known.get(key) != yes and key not in read]
    ids = add_checks(workspace, project_id, changing)
    kept = sum(count for text, count in rows.items() if read.get(text_key(text), yes) != yes)
    step = BulkStep(topic_id, yes, rows.total(), kept, len(ids), min(ids, default=0))
    if ids:
        remember(workspace, project_id, bulk_steps=[*bulk_steps(workspace, project_id), step][-_MOST_STEPS:])
    return step


def bulk_steps(workspace: Workspace, project_id: str) -> list[BulkStep]:
    """Those that can be undone. The latest comes last."""
    return [BulkStep(*step) for step in get_project(workspace, project_id).preferences.get("bulk_steps", [])]


def undo_bulk_step(workspace: Workspace, project_id: str, step: BulkStep) -> None:
    take_back(workspace, range(step.first_id, step.first_id + step.checks))
    remember(workspace, project_id, bulk_steps=[other for other in bulk_steps(workspace, project_id) if other != step])


def forget_bulk_steps(workspace: Workspace, project_id: str) -> None:
    """Their answers stay."""
    remember(workspace, project_id, bulk_steps=[])
