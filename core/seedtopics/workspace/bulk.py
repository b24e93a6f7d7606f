"""Giving many texts the same answer about one topic."""

from collections.abc import Iterable
from typing import NamedTuple

from seedtopics.checks.answers import AUDIT, TEACHING, Check, answers_by_key, standing
from seedtopics.errors import SeedtopicsError
from seedtopics.workspace.checks import add_checks, list_checks
from seedtopics.workspace.store.database import Workspace

MOST_TEXTS = 10_000


class BulkStep(NamedTuple):
    """The ids of its checks, and how many texts kept another answer because the audit gave it."""

    ids: list[int]
    kept_for_audit: int


def answer_in_bulk(workspace: Workspace, project_id: str, texts: Iterable[str], topic_id: str, yes: bool) -> BulkStep:
    """The audit's answers stay, since somebody read those texts. So does any answer that agrees."""
    if len(distinct := dict.fromkeys(texts)) > MOST_TEXTS:
        raise SeedtopicsError(
            f"One step takes at most {MOST_TEXTS:,} texts; narrow the filters, or use Always or Exclude on Topics."
        )
    given = {check.key: check for check in (Check(t, {topic_id: yes}, TEACHING, True, in_bulk=True) for t in distinct)}
    earlier = standing(list_checks(workspace, project_id))
    known, audited = (
        answers_by_key(earlier, topic_id),
        answers_by_key((c for c in earlier if c.queue == AUDIT), topic_id),
    )
    changing = [key for key in given if known.get(key) != yes]
    ids = add_checks(workspace, project_id, [given[key] for key in changing if key not in audited])
    return BulkStep(ids, len(changing) - len(ids))
