"""The Explore page's filters."""

from typing import Any

import numpy as np
import streamlit as st

from seedtopics.hashing import content_hash
from seedtopics.widgets.common.layout import literal
from seedtopics.workspace.views.browsing import NO_TOPIC, Filters
from seedtopics.workspace.views.row_metadata import RowMetadata

_MOST_GROUPS = 2000
_ANY_SCORE = (0.0, 1.0)


def choose_filters(metadata: RowMetadata) -> Filters:
    run, codebook = metadata.result.run, metadata.result.tags.codebook
    names = {**dict(zip(codebook.ids, codebook.names, strict=True)), NO_TOPIC: "(No topic)"}

    def kept(name: str, *options: object) -> dict[str, Any]:
        """A filter outlives a change of page, and a new run that offers the same options."""
        return {"key": f"filter {name} {content_hash(run.project_id, str(options))}", "persist_state": "session"}

    first, second, third = st.columns([4, 4, 3], gap="medium")
    topics = first.multiselect(
        "Topics that a text must all have",
        list(names),
        format_func=names.__getitem__,
        placeholder="No filter",
        select_all=False,
        **kept("topics", names),
    )
    words = second.text_input("Words", placeholder='Any of: slow, "half an hour"', max_chars=200, **kept("words"))
    scores = third.slider(
        "Score",
        *_ANY_SCORE,
        _ANY_SCORE,
        0.05,
        help="For the first topic chosen, or else a text's best.",
        **kept("scores"),
    )
    chosen: dict[str, Any] = {}
    boxes = iter(st.columns([4, 4, 3], gap="medium"))
    if values := metadata.group_values[:_MOST_GROUPS]:
        chosen["groups"] = next(boxes).multiselect("Group", values, placeholder="Any", **kept("groups", values))
    if ends := _ends(metadata.dates[~np.isnat(metadata.dates)]):
        chosen["dates"] = _narrowed(next(boxes).date_input("Date", ends, *ends, **kept("dates", ends)), ends)
    if ends := _ends(stars := metadata.stars[~np.isnan(metadata.stars)]):
        step = 1.0 if (stars == stars.round()).all() else 0.1
        chosen["stars"] = _narrowed(next(boxes).slider("Rating", *ends, ends, step, "%g", **kept("stars", ends)), ends)
    with st.container():
        asked = next((names[id] for id in topics if id != NO_TOPIC), None)
        missed = bool(asked) and st.toggle(
            literal(f"Show the texts without “{asked}”, to look for misses"), **kept("missed")
        )
    return Filters(topics, missed, _narrowed(scores, _ANY_SCORE), words, **chosen)


def _ends(values: np.ndarray) -> tuple[Any, Any] | None:
    return (values.min().item(), values.max().item()) if len(values) and values.min() < values.max() else None


def _narrowed(chosen: Any, ends: tuple[Any, Any]) -> tuple[Any, Any] | None:
    """The whole range is no filter, so it keeps the rows that have no value. Nor is half a range of dates."""
    return tuple(chosen) if len(chosen) == 2 and tuple(chosen) != ends else None
