"""Connecting a chat model, and asking before a project's texts leave this machine."""

from dataclasses import replace

import streamlit as st

from seedtopics.chat.briefing import MOST_EXAMPLES
from seedtopics.chat.client import ChatClient
from seedtopics.chat.coding import try_connection
from seedtopics.chat.connection import EXAMPLE_URL, Connection
from seedtopics.hashing import content_hash
from seedtopics.widgets.common.layout import literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace import chat_setup

# Raising it empties the boxes, so that the key is not shown again.
_VERSION, _OUTCOME = "chat set-up version", "chat set-up outcome"


def connect_chat_model(project_id: str) -> bool:
    """Draw what is still needed before this project can use a chat model, and return whether it can."""
    known = None
    with st.container(), showing_errors():
        known = chat_setup.machine_connection(workspace())
    is_set_up = bool(known and known.model)
    title = f"Chat model: {known.model}, {known.place}" if known and is_set_up else "Set up your chat model"
    version = st.session_state.get(_VERSION, 0)
    box = st.expander(literal(title), expanded=not is_set_up, key=f"chat set-up {version}", on_change="rerun")
    if box.open:
        with box, showing_errors():
            _set_up(known, version)
    with st.container():
        if outcome := st.session_state.pop(_OUTCOME, None):
            st.info(outcome)
    with st.container():
        return known is not None and is_set_up and _permission(project_id, known)


def _set_up(known: Connection | None, version: int) -> None:
    st.caption(
        "Any server with an OpenAI-compatible API will do: Ollama, LM Studio, llama.cpp, or your company's. The "
        "address and key stay on this machine, for all projects. The test sends only a made-up text."
    )
    address, secret, choice = st.columns(3)
    url = address.text_input("Address", known.url if known else "", placeholder=EXAMPLE_URL, key=f"chat url {version}")
    hint = "Stored, and not shown" if known and known.key and known.url == url else "If the server needs one"
    key = secret.text_input("Key", type="password", placeholder=hint, autocomplete="off", key=f"chat key {version}")
    typed, models = None, []
    with st.container(), showing_errors():
        if url.strip():
            typed = chat_setup.with_known_key(workspace(), Connection.checked(url, key=key))
            models = _models(typed)
    chosen = [known.model] if known and known.model and typed and known.url == typed.url else []
    offered = list(dict.fromkeys([*chosen, *models]))
    model = choice.selectbox(
        "Model",
        offered,
        0 if chosen or len(offered) == 1 else None,
        placeholder="Choose one, or type its name",
        accept_new_options=True,
        disabled=typed is None,
    )
    with st.container(horizontal=True):
        tests = st.button("Test and save", type="primary", disabled=typed is None)
        forgets = chat_setup.is_set_up_here(workspace()) and st.button("Forget the address and key", type="tertiary")
    if tests and typed:
        with st.spinner("Asking the model…"):
            is_right = try_connection(connection := replace(typed, model=model or ""))
        chat_setup.save_connection(workspace(), connection)
        wrong = "The model answers, but it coded an easy text wrongly. Try it on an audit before you rely on it."
        st.session_state[_OUTCOME] = "The model answers, and coded the test's text rightly." if is_right else wrong
    if forgets:
        chat_setup.forget_connection(workspace())
    if tests or forgets:
        st.session_state[_VERSION] = version + 1
        st.rerun()


def _models(connection: Connection) -> list[str]:
    """Return the server's list, which is asked for until it comes."""
    if (name := f"chat models {content_hash(connection.url, connection.key)}") not in st.session_state:
        with st.spinner("Asking the server for its models…"), ChatClient(connection, "") as client:
            st.session_state[name] = client.models()
    return st.session_state[name]


def _permission(project_id: str, connection: Connection) -> bool:
    host = literal(connection.host)
    if not (may_send := chat_setup.may_send(workspace(), project_id, connection)):
        plain = "" if connection.url.startswith("https") else " The address has no https, so nothing is encrypted."
        st.warning(
            f"**This would send your texts off this machine, to {host}.** It would get each text of this project "
            f"that it tags or drafts from, your topics, and up to {MOST_EXAMPLES} of your teaching answers. It gets "
            f"no other column, and no audit answer. Whoever runs it may keep them, and may charge for them.{plain}"
        )
        arguments = [workspace(), project_id, connection]
        st.button(f"Allow this project to send to {host}", on_click=chat_setup.allow_sending, args=arguments)
    return may_send
