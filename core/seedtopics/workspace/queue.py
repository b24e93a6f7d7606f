"""The queue between the pages and the worker."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from sqlalchemy import func, or_, select, update

from seedtopics.errors import SeedtopicsError
from seedtopics.hashing import content_hash
from seedtopics.progress import Progress
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import CodebookVersion, Job, Project, Run

_ACTIVE = Job.state.in_(["queued", "running"])
_SECONDS_BETWEEN_REPORTS = 0.25
_SECONDS_BEFORE_ESTIMATING = 1.5


class CancelledError(Exception):
    """The error that stops a job that is no longer wanted."""


class AlreadyActiveError(SeedtopicsError):
    def __init__(self) -> None:
        super().__init__("A run is already under way; wait for it or cancel it.")


def submit(workspace: Workspace, project_id: str, kind: str, arguments: dict[str, Any]) -> Job:
    with workspace.transaction() as session:
        require_project(session, project_id)
        if session.scalar(select(Job).filter_by(project_id=project_id, kind=kind).where(_ACTIVE)):
            raise AlreadyActiveError
        job = Job(project_id=project_id, kind=kind, arguments=arguments)
        session.add(job)
    return job


def submit_for_run(workspace: Workspace, run: Run, kind: str) -> None:
    """Queue a job about a run, unless the project has an active one of this kind."""
    with suppress(AlreadyActiveError):
        submit(workspace, run.project_id, kind, {"run_id": run.id})


def latest_job(workspace: Workspace, project_id: str, kind: str) -> Job | None:
    with workspace.transaction() as session:
        return session.scalar(select(Job).filter_by(project_id=project_id, kind=kind).order_by(Job.id.desc()).limit(1))


def get_job(workspace: Workspace, job_id: int) -> Job | None:
    with workspace.transaction() as session:
        return session.get(Job, job_id)


def cancel(workspace: Workspace, job_id: int) -> None:
    with workspace.transaction() as session:
        session.execute(update(Job).filter_by(id=job_id).values(cancel_requested=True))
        session.execute(update(Job).filter_by(id=job_id, state="queued").values(state="cancelled"))


def is_any_waiting(workspace: Workspace, or_running: bool = False) -> bool:
    with workspace.transaction() as session:
        return session.scalar(select(Job.id).where(_ACTIVE if or_running else Job.state == "queued")) is not None


def work_stamp(workspace: Workspace, project_id: str, ignored: Collection[str], followed: Collection[str]) -> str:
    """Return a text that changes when a question's topics are edited, its job ends, or a `followed` kind moves on."""
    is_its_question = or_(Project.id == project_id, Project.parent_id == project_id)
    jobs = select(Job.id).join(Project).where(is_its_question)
    edited = select(func.max(CodebookVersion.id)).join(Project).where(is_its_question)
    ended = jobs.where(~_ACTIVE, Job.kind.not_in(ignored))
    moving = jobs.add_columns(Job.step, Job.fraction).where(_ACTIVE, Job.kind.in_(followed))
    with workspace.transaction() as session:
        return content_hash([sorted(map(tuple, session.execute(query))) for query in (ended, moving, edited)])


def take_next(workspace: Workspace, kinds: Collection[str] | None = None) -> Job | None:
    query = select(Job).filter_by(state="queued").order_by(Job.id).limit(1)
    with workspace.transaction() as session:
        job = session.scalar(query if kinds is None else query.where(Job.kind.in_(kinds)))
        if job:
            job.state, job.step = "running", "Starting"
        return job


def finish(workspace: Workspace, job_id: int, state: str, error: str | None = None) -> None:
    workspace.execute(update(Job).filter_by(id=job_id).values(state=state, error=error))


def fail_abandoned(workspace: Workspace) -> None:
    """Fail the running jobs, which a worker that has just started knows to have lost theirs."""
    message = "The run stopped because the app was closed or ran out of memory. Run again: finished stages are reused."
    workspace.execute(update(Job).filter_by(state="running").values(state="failed", error=message))


def fail_all(workspace: Workspace, error: str) -> None:
    """Fail every active job, for when no worker can be started."""
    workspace.execute(update(Job).where(_ACTIVE).values(state="failed", error=error))


class JobReporter:
    """A progress callback that records a job's progress and time left, and stops it when it is cancelled.

    `meanwhile` is called after each record, and may do other work.
    """

    def __init__(
        self,
        workspace: Workspace,
        job_id: int,
        clock: Callable[[], float] = time.monotonic,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> None:
        self._workspace, self._job_id, self._clock, self._meanwhile = workspace, job_id, clock, meanwhile
        self._first = Progress("", 0, 0)
        self._first_at = self._reported_at = 0.0

    def __call__(self, progress: Progress) -> None:
        now = self._clock()
        if progress.step != self._first.step:
            self._first, self._first_at = progress, now
        elif now - self._reported_at < _SECONDS_BETWEEN_REPORTS:
            return
        self._reported_at = now
        done, elapsed = progress.done - self._first.done, now - self._first_at
        can_estimate = done > 0 and elapsed > _SECONDS_BEFORE_ESTIMATING
        with self._workspace.transaction() as session:
            job = session.get(Job, self._job_id)
            if job is None or job.cancel_requested:
                raise CancelledError
            job.step, job.fraction = progress.step, progress.done / max(progress.total, 1)
            job.seconds_left = elapsed * (progress.total - progress.done) / done if can_estimate else None
        self._meanwhile()
