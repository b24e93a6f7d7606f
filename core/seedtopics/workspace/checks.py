"""A project's checks, kept as a log so that each can be undone, and the frozen sets that runs were taught with."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from sqlalchemy import delete, func, select

from seedtopics.checks.answers import Check, standing
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import CheckEntry, CheckSet, now

_STORED = ("text", "answers", "queue", "saw_suggestions", "in_bulk", "skipped_topic", "drawn_from")
# What teaching reads.
_FROZEN = ("text", "answers", "queue", "in_bulk")


def add_checks(workspace: Workspace, project_id: str, checks: Sequence[Check], imported: bool = False) -> list[int]:
    """Store checks and return their ids, with which whoever gave them can take them back."""
    entries = [
        CheckEntry(
            project_id=project_id, imported=imported, created_at=check.given_at or now(), **_record(check, _STORED)
        )
        for check in checks
    ]
    with workspace.transaction() as session:
        require_project(session, project_id)
        session.add_all(entries)
    return [entry.id for entry in entries]


def add_check(workspace: Workspace, project_id: str, check: Check) -> int:
    return add_checks(workspace, project_id, [check])[0]


def take_back(workspace: Workspace, ids: Collection[int]) -> None:
    workspace.execute(delete(CheckEntry).where(CheckEntry.id.in_(ids)))


def import_checks(workspace: Workspace, project_id: str, checks: Sequence[Check]) -> int:
    """Add those that say something new, and return how many did."""
    known = {
        (check.queue, check.key, *answer)
        for check in standing(list_checks(workspace, project_id))
        for answer in check.answers.items()
    }
    new = [c for c in standing(checks) if any((c.queue, c.key, *answer) not in known for answer in c.answers.items())]
    return len(add_checks(workspace, project_id, new, imported=True))


def list_checks(workspace: Workspace, project_id: str) -> list[Check]:
    """Return a project's checks, the oldest first. A text may have several."""
    return list(_stored_checks(workspace, project_id, checks_version(workspace, project_id)))


def checks_version(workspace: Workspace, project_id: str) -> object:
    """Return what changes whenever the checks do. Entries never change, and no id is used twice."""
    with workspace.transaction() as session:
        query = select(func.count(), func.max(CheckEntry.id)).where(CheckEntry.project_id == project_id)
        return tuple(session.execute(query).one())


@lru_cache(maxsize=1)
def _stored_checks(workspace: Workspace, project_id: str, version: object) -> list[Check]:
    query = select(*(getattr(CheckEntry, name) for name in _STORED), CheckEntry.created_at.label("given_at"))
    with workspace.transaction() as session:
        rows = session.execute(query.filter_by(project_id=project_id).order_by(CheckEntry.id))
        return [Check(**row) for row in rows.mappings()]


def freeze_checks(workspace: Workspace, project_id: str, checks: Sequence[Check]) -> int | None:
    """Return the id of a set that holds these checks' answers, or None if they have none."""
    if not (records := [_record(check, _FROZEN) for check in standing(checks)]):
        return None
    with workspace.transaction() as session:
        frozen = session.scalar(select(CheckSet).filter_by(project_id=project_id).order_by(CheckSet.id.desc()).limit(1))
        if frozen is None or frozen.checks != records:
            session.add(frozen := CheckSet(project_id=project_id, checks=records))
    return frozen.id


def frozen_checks(workspace: Workspace, set_id: int | None) -> list[Check]:
    with workspace.transaction() as session:
        frozen = session.get(CheckSet, set_id) if set_id is not None else None
    return [Check(**record) for record in frozen.checks] if frozen else []


def _record(check: Check, names: Sequence[str]) -> dict[str, object]:
    return {name: getattr(check, name) for name in names} | {"answers": dict(check.answers)}
