"""Reruns and changes of page that must wait for the browser, which alone knows what the analyst is in the middle of.

assets/timing.js presses the hidden controls here once no dialog or cell is open. It also holds back a click until an
edited cell is saved, and drops the second half of a double click on a main button.
"""

import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, ParamSpec

import streamlit as st

from seedtopics.folders import web_folder
from seedtopics.widgets.common.state import keep_worker_running

Arguments = ParamSpec("Arguments")

_IS_POLLING, _DESTINATION = "is polling", "destination"


def watch_the_browser() -> None:
    """At the start of every full rerun."""
    st.session_state[_IS_POLLING] = False
    script = (web_folder() / "assets" / "timing.js").read_text("utf-8")
    # A script is run again only if its text has changed.
    st.container(key="timing").html(f"<script>{script}// {time.time_ns()}</script>", unsafe_allow_javascript=True)


def polling(seconds: float) -> Callable[[Callable[Arguments, None]], Callable[Arguments, None]]:
    """Makes a fragment that follows the worker."""

    def decorate(draw: Callable[Arguments, None]) -> Callable[Arguments, None]:
        @wraps(draw)
        def poll(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
            st.session_state[_IS_POLLING] = True
            keep_worker_running()
            draw(*arguments, **options)

        return st.fragment(poll, run_every=seconds)

    return decorate


def rerun_when_free(key: str) -> None:
    """For a `polling` fragment. A rerun now would close an open dialog, with whatever is typed in it."""
    with st.container(key=f"when-free {key}"):
        if _trigger()(key=f"refresh {key}", on_pressed_change=lambda: None).pressed:
            st.rerun()


@st.cache_resource(show_spinner=False)
def _trigger() -> Callable[..., Any]:
    """Not a button, since a click on one would close an open popover."""
    js = """export default ({ parentElement, setTriggerValue }) => {
        parentElement.querySelector(".trigger").press = () => setTriggerValue("pressed", true);
    }"""
    return st.components.v2.component("trigger", html='<i class="trigger"></i>', js=js, isolate_styles=False)


def go_to(page: Path) -> NoReturn:
    """`st.switch_page` for a dialog. A poll that is on its way names the old page, and would blank the new one."""
    if not st.session_state.get(_IS_POLLING):
        st.switch_page(page)
    st.session_state[_DESTINATION] = page
    st.rerun()


def is_leaving() -> bool:
    """Whether this rerun only ends the polls, and has the browser follow a link."""
    if page := st.session_state.pop(_DESTINATION, None):
        st.container(key="when-free link").page_link(page, label="Go on")
    return page is not None
