"""Following the worker's jobs."""

import time

import streamlit as st
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from seedtopics.cache import Arrays
from seedtopics.errors import SeedtopicsError
from seedtopics.widgets.common.components import component
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace import queue
from seedtopics.workspace.jobs.requests import Request
from seedtopics.workspace.store.schema import Job

_POLL_SECONDS = 0.1
_PROGRESS_PATH = "/job-progress"


def job_progress(job_id: int, about: str = "") -> None:
    """Draw a job's progress as it goes, with a button to cancel it."""
    job = queue.get_job(workspace(), job_id)
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        data = {"url": f"{_PROGRESS_PATH}/{job_id}", "progress": _progress(job)}
        component("job_progress")(key=f"progress {job_id}", data=data)
        is_over = job is None or not job.active or job.cancel_requested
        st.button("Cancel", f"cancel {job_id}", on_click=queue.cancel, args=[workspace(), job_id], disabled=is_over)
    st.caption(f"{about} You can leave this page or refresh it: the work goes on.")


def progress_route() -> Route:
    """Return the route at which a progress bar asks how its job is going."""

    def respond(request: HttpRequest) -> Response:
        try:
            return JSONResponse(_progress(queue.get_job(workspace(), request.path_params["job_id"])))
        except (SeedtopicsError, OSError):
            return Response(status_code=503)

    return Route(f"{_PROGRESS_PATH}/{{job_id:int}}", respond)


def _progress(job: Job | None) -> dict[str, object]:
    if job is None or not job.active:
        return {"words": "Ended.", "fraction": 1, "has_ended": True}
    left = "…" if job.seconds_left is None else f": about {duration(job.seconds_left)} left in this step"
    words = "Cancelling…" if job.cancel_requested else f"{job.step}{left}"
    return {"words": words, "fraction": job.fraction, "has_ended": False}


def in_background(request: Request, start_label: str, about: str) -> Arrays | None:
    """Return the answer, or draw its job's progress and return None."""
    if answer := request.answer():
        return answer
    job = request.job()
    if job.active:
        job_progress(job.id, about)
        return None
    if job.error:
        st.error(literal(job.error))
    if st.button(start_label):
        request.job(again=True)
        st.rerun()
    return None


def wait_for(request: Request) -> Arrays:
    """Return the answer to a request that takes a moment, holding up the page until it comes."""
    if answer := request.answer():
        return answer
    job_id, status = request.job(again=True).id, st.empty()
    while (job := queue.get_job(workspace(), job_id)) and job.active:
        status.progress(job.fraction, literal(f"{job.step}…"))
        time.sleep(_POLL_SECONDS)
    status.empty()
    if answer := request.answer():
        return answer
    raise SeedtopicsError((job and job.error) or "The work was stopped before it finished; try again.")


def duration(seconds: float) -> str:
    if seconds >= 2 * 3600:
        return f"{round(seconds / 3600)} hours"
    return f"{round(seconds / 60)} min" if seconds >= 90 else f"{max(1, round(seconds))} s"
