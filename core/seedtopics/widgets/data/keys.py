"""Keys for the widgets that show a stored choice."""

import streamlit as st

from seedtopics.widgets.common.state import kept_until
from seedtopics.workspace.store.schema import new_id


def following(name: str, stored: object) -> str:
    """Return a key that is new whenever the stored choice is, so a box cannot write back what another tab changed."""
    return kept_until(f"key of {name}", repr(stored), f"{name} {new_id()}")


def starting_at(name: str, value: str | None) -> str:
    """Return a key that holds a select box's first value, since a box that has a default cannot be cleared."""
    key = following(name, value)
    # Assigned every time: only that reaches a box that has been away and is drawn anew.
    st.session_state[key] = st.session_state.get(key, value)
    return key
