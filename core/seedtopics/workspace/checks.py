"""A project's checks, kept as a log so that each can be undone, and the frozen sets that runs were taught with."""

from collections.abc import Sequence

from sqlalchemy import Select, select

from seedtopics.checks.answers import Check, latest_by_queue
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import CheckEntry, CheckSet


def add_check(workspace: Workspace, project_id: str, check: Check) -> None:
    """A check with no answers records a skip."""
    with workspace.transaction() as session:
        require_project(session, project_id)
        session.add(CheckEntry(project_id=project_id, **_record(check)))


def import_checks(workspace: Workspace, project_id: str, checks: Sequence[Check]) -> int:
    """Add those that say something new, and return how many did."""
    stored = list_checks(workspace, project_id)
    known = {(check.queue, check.key): check.answers for check in latest_by_queue(stored)}
    given = latest_by_queue(checks)
    new = [check for check in given if not check.answers.items() <= known.get((check.queue, check.key), {}).items()]
    with workspace.transaction() as session:
        require_project(session, project_id)
        session.add_all(CheckEntry(project_id=project_id, imported=True, **_record(check)) for check in new)
    return len(new)


def list_checks(workspace: Workspace, project_id: str) -> list[Check]:
    """The oldest comes first. A text may have several."""
    query = select(CheckEntry.text, CheckEntry.answers, CheckEntry.queue).filter_by(project_id=project_id)
    with workspace.transaction() as session:
        return [Check(*row) for row in session.execute(query.order_by(CheckEntry.id))]


def undo_check(workspace: Workspace, project_id: str, queue: str) -> Check | None:
    """Take back the queue's last answer or skip, and return it. Imported checks stay."""
    with workspace.transaction() as session:
        if (entry := session.scalar(_last_answer(project_id, queue))) is None:
            return None
        session.delete(entry)
    return Check(entry.text, entry.answers, entry.queue)


def can_undo(workspace: Workspace, project_id: str, queue: str) -> bool:
    with workspace.transaction() as session:
        return session.scalar(_last_answer(project_id, queue)) is not None


def _last_answer(project_id: str, queue: str) -> Select[CheckEntry]:
    query = select(CheckEntry).filter_by(project_id=project_id, queue=queue, imported=False)
    return query.order_by(CheckEntry.id.desc()).limit(1)


def freeze_checks(workspace: Workspace, project_id: str) -> int | None:
    """The id of a set that holds the project's checks as they are now, or None if it has none."""
    records = [_record(check) for check in list_checks(workspace, project_id) if check.answers]
    if not records:
        return None
    with workspace.transaction() as session:
        frozen = session.scalar(select(CheckSet).filter_by(project_id=project_id).order_by(CheckSet.id.desc()).limit(1))
        if frozen is None or frozen.checks != records:
            session.add(frozen := CheckSet(project_id=project_id, checks=records))
    return frozen.id


def frozen_checks(workspace: Workspace, set_id: int | None) -> list[Check]:
    if set_id is None:
        return []
    with workspace.transaction() as session:
        return [Check(**record) for record in session.get_one(CheckSet, set_id).checks]


def _record(check: Check) -> dict[str, object]:
    return {"text": check.text, "answers": dict(check.answers), "queue": check.queue}
