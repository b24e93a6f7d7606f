"""The rerun after a job's end. It waits for the browser, which alone knows what the analyst is in the middle of.

assets/timing.js presses the hidden trigger here once no dialog or list is open. It also drops the second half of a
double click on a main button.
"""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import web_folder
from seedtopics.widgets.common.state import keep_worker_running, workspace
from seedtopics.workspace import queue
from seedtopics.workspace.jobs.model_requests import AWAITED_JOBS

_STAMP_PATH = "/work-stamp"


def watch_the_browser() -> None:
    """Run assets/timing.js and history.js, as every full rerun must at its start."""
    script = "".join((web_folder() / "assets" / name).read_text("utf-8") for name in ("timing.js", "history.js"))
    st.container(key="timing").html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def watch_the_work(project_id: str, followed: Sequence[str]) -> None:
    """Rerun the page once the topics are edited, any of the project's jobs ends, or one of a `followed` kind moves on.

    Call it before the page reads anything. Whatever the page then misses has changed the stamp that is taken here.
    """
    _watcher(project_id, followed, queue.work_stamp(workspace(), project_id, AWAITED_JOBS, followed))


@st.fragment
def _watcher(project_id: str, followed: Sequence[str], stamp: str) -> None:
    """Draw the trigger. In a fragment, a press waits its turn, where a full rerun would cut short a click's."""
    data = {"stamp": stamp, "url": f"{_STAMP_PATH}?{urlencode({'project': project_id, 'followed': followed}, True)}"}
    with st.container(key="when-free"):
        is_pressed = _trigger()(key="watcher", data=data, on_pressed_change=lambda: None).pressed
    # The rerun that it waited for may have caught up, and opened a dialog.
    if is_pressed and stamp != queue.work_stamp(workspace(), project_id, AWAITED_JOBS, followed):
        st.rerun()


@st.cache_resource(show_spinner=False)
def _trigger() -> Callable[..., Any]:
    """Return the component that timing.js presses. A click on a button would close an open popover."""
    js = """export default ({ data, parentElement, setTriggerValue }) => {
        Object.assign(parentElement.querySelector(".trigger"), data, { press: () => setTriggerValue("pressed", true) });
    }"""
    return st.components.v2.component("trigger", html='<i class="trigger"></i>', js=js, isolate_styles=False)


def stamp_route() -> Route:
    """Return the route at which timing.js asks for the present stamp, which takes no rerun."""

    def respond(request: Request) -> Response:
        project_id, followed = request.query_params.get("project", ""), request.query_params.getlist("followed")
        try:
            # Only a worker's replacement ends the jobs that it left behind.
            if queue.is_any_waiting(workspace(), or_running=True):
                keep_worker_running()
            return PlainTextResponse(queue.work_stamp(workspace(), project_id, AWAITED_JOBS, followed))
        except (SeedtopicsError, OSError):
            return Response(status_code=503)

    return Route(_STAMP_PATH, respond)
