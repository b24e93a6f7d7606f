"""Choosing a found topic's name."""

from collections.abc import Callable, Sequence

import streamlit as st

from seedtopics.discovery.draft import capitalised
from seedtopics.naming.names import DEFAULT, TopicName, is_generated
from seedtopics.widgets.common.layout import literal

_OFFERED = 6


def other_names(labels: Sequence[TopicName], key: str, choose: Callable[[str], None]) -> None:
    """The default ranker's best, and its best of each BART-TL model's."""
    offered: dict[str, str] = {}
    for label in labels:
        if label.method.endswith(DEFAULT) and label.rank <= _OFFERED:
            offered.setdefault(capitalised(label.label), " (generated)" if is_generated(label) else "")

    def chosen() -> None:
        if name := st.session_state[key]:
            st.session_state[key] = None
            choose(name)

    if len(offered) > 1:
        shown = {name: literal(name + aside) for name, aside in offered.items()}
        st.pills("Other names", list(shown), format_func=shown.__getitem__, key=key, on_change=chosen, wrap=True)
