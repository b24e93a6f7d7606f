"""Things that the worker works out when a page asks, and keeps in the project's cache."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from sqlalchemy import delete, select

from seedtopics.cache import Arrays, Cache, content_key
from seedtopics.progress import OnProgress
from seedtopics.workspace.runs.stored import get_run
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import Job, Run


@dataclass(frozen=True)
class Request:
    """A question for the worker, whose job is of this `kind`. `arguments` must come back from JSON unchanged."""

    workspace: Workspace
    project_id: str
    kind: str
    arguments: dict[str, Any]
    run_id: str | None = None

    @classmethod
    def about(cls, workspace: Workspace, run: Run, kind: str, arguments: dict[str, Any]) -> Self:
        return cls(workspace, run.project_id, kind, arguments, run.id)

    @cached_property
    def run(self) -> Run:
        assert self.run_id, "only a request about a run has one"
        return get_run(self.workspace, self.run_id)

    @property
    def cache(self) -> Cache:
        return Cache(self.workspace.cache_folder(self.project_id))

    @property
    def key(self) -> str:
        return content_key(self.run_id, self.arguments)

    def answer(self) -> Arrays | None:
        return self.cache.get(self.kind, self.key)

    def job(self, again: bool = False) -> Job:
        """Return its job, queued if there is none. One that failed or was cancelled stays so, unless `again`."""
        project_id, arguments = self.project_id, {"run_id": self.run_id, **self.arguments}
        with self.workspace.transaction() as session:
            require_project(session, project_id)
            others = session.scalars(select(Job).filter_by(project_id=project_id, kind=self.kind)).all()
            job = next((job for job in others if job.arguments == arguments), None)
            if job and not job.active and (again or job.state == "done"):
                session.delete(job)
                job = None
            if job is None:
                session.add(job := Job(project_id=project_id, kind=self.kind, arguments=arguments))
        return job


def answering(compute: Callable[[Request, OnProgress], Arrays]) -> Callable[[Workspace, Job, OnProgress], None]:
    """Return the job handler for one kind of request."""

    def handle(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
        arguments = dict(job.arguments)
        run_id = arguments.pop("run_id")
        request = Request(workspace, job.project_id, job.kind, arguments, run_id)
        request.cache.remember(job.kind, request.key, lambda: compute(request, on_progress))
        # The arguments may hold a user's text. One blank row a kind stands in, so that the work's stamp changes.
        with workspace.transaction() as session:
            session.execute(delete(Job).filter_by(project_id=job.project_id, kind=job.kind, state="done"))
            if session.execute(delete(Job).filter_by(id=job.id).returning(Job.id)).first():
                session.add(Job(project_id=job.project_id, kind=job.kind, arguments={}, state="done"))

    return handle
