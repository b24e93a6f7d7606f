"""The parts of pages that must answer at once, and so run in the browser. Their files are in assets/components/."""

import threading
from collections.abc import Callable
from typing import Any

import streamlit as st

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import web_folder


@st.cache_resource(show_spinner=False)
def component(name: str) -> Callable[..., Any]:
    """Return a component, which shares the page's styles. A card's script begins with what all cards have."""
    folder = web_folder() / "assets" / "components"
    markup, css, js = ((folder / f"{name}.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    if name.endswith("_card"):
        js = (folder / "card_frame.js").read_text("utf-8") + js
    return st.components.v2.component(name, html=markup, css=css, js=js, isolate_styles=False)


class Inbox:
    """What a component has sent from this tab. It sends each message again until its stamp comes back.

    Streamlit merges and interrupts reruns, which would lose a message that was sent once.
    """

    def __init__(self, key: str) -> None:
        self._key, self._lock = key, threading.Lock()
        self._handled: set[str] = set()
        self.last_stamp = ""

    @classmethod
    def of(cls, key: str) -> "Inbox":
        return st.session_state.setdefault(f"{key} inbox", cls(key))

    def open(self, handle: Callable[[dict[str, Any]], None]) -> None:
        """`handle` gets each message once, in order. It must not call Streamlit, which may stop a rerun there."""
        messages = (st.session_state.get(self._key) or {}).get("messages") or []
        with self._lock:
            for message in messages:
                if message["stamp"] not in self._handled:
                    self._handle(handle, message)

    def _handle(self, handle: Callable[[dict[str, Any]], None], message: dict[str, Any]) -> None:
        """A message that is refused is done with. One that met a full disk is tried again."""
        refusal = None
        try:
            handle(message)
        except SeedtopicsError as error:
            refusal = error
        self._handled.add(message["stamp"])
        self.last_stamp = message["stamp"]
        if refusal:
            raise refusal

    def mount(self, data: dict[str, Any]) -> None:
        component(self._key)(key=self._key, data=data | {"handled": self.last_stamp}, on_messages_change=lambda: None)
