"""Choosing among a project's searches for topics."""

from collections.abc import Sequence

import streamlit as st

from seedtopics.widgets.common.layout import counted, literal, local_time
from seedtopics.workspace.store.schema import Discovery


def choose_discovery(known: Sequence[Discovery]) -> Discovery:
    """Return the search that the analyst picks. `known` has the latest first."""
    if len(known) == 1:
        st.caption(literal(f"In {_searched(known[0])}."))
        return known[0]
    names = {
        f"{len(known) - place}. {counted(len(discovery.found.topics), 'topic')} in "
        f"{_searched(discovery)}, {local_time(discovery.created_at)}": discovery
        for place, discovery in enumerate(known)
    }
    return names[st.selectbox("Search", list(names), width=460)]


def _searched(discovery: Discovery) -> str:
    return f"some texts ({described})" if (described := discovery.inputs["filter"]) else "all texts"
