"""The filter that Explore, Report and Discover share. A tab keeps one for each question, in its address too."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np
import streamlit as st

from seedtopics.rows.filters import Filters, is_filter_parameter, stub_labels
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tables.cells import value_key
from seedtopics.widgets.common.layout import literal

_MOST_OFFERED = 2000
_EARLIEST, _LATEST = date(1900, 1, 1), date(2200, 12, 31)


@dataclass
class _Kept:
    """A question's filter in this tab. The widgets are made anew whenever `version` changes."""

    filters: Filters = field(default_factory=Filters)
    version: int = 0


def _kept(question_id: str) -> _Kept:
    return st.session_state.setdefault(f"filters {question_id}", _Kept())


def set_filters(question_id: str, filters: Filters) -> None:
    kept = _kept(question_id)
    kept.filters, kept.version = filters, kept.version + 1


def filter_bar(rows: TaggedRows, question_id: str, version: str) -> Filters:
    """Draw a question's filter and return it. Its widgets are made anew when `version`, such as a run's id, changes."""
    codebook = rows.tags.codebook
    address = {name: st.query_params.get_all(name) for name in st.query_params if is_filter_parameter(name)}
    # A change of page empties the address, and a change of question leaves the last one's in it.
    if address and address != st.session_state.get("filter address"):
        set_filters(question_id, Filters.from_address(address))
    kept = _kept(question_id)
    before, key = kept.filters.possible_in(rows), f"filter {version} {kept.version}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topics = _topics(rows, before, key) if len(codebook) else []
        words = st.text_input("With the words", before.words, 200, f"{key} words", placeholder='slow, "half an hour"')
        with st.popover("More filters", icon=":material/filter_list:"), st.container(width=380):
            stars, dates = _stars(rows, before, key), _dates(rows, before, key)
            kept.filters = filters = Filters(topics, words.strip(), _values(rows, before, key), stars, dates)
        st.button("Clear filter", on_click=set_filters, args=[question_id, Filters()], disabled=not filters)
    st.session_state["filter address"] = wanted = filters.address()
    if wanted != address:
        others = {name: st.query_params.get_all(name) for name in st.query_params if name not in address}
        st.query_params.from_dict(others | wanted)
    with st.container():
        if filters.values or filters.stars != Filters().stars or filters.dates != Filters().dates:
            st.caption(literal(f"Filter: {filters.described(codebook)}."))
    return filters


def _topics(rows: TaggedRows, before: Filters, key: str) -> list[str]:
    labels = stub_labels(rows.tags.codebook)
    return st.multiselect(
        "Only texts with the topics",
        list(labels),
        before.topics,
        labels.__getitem__,
        key=f"{key} topics",
        placeholder="Any",
        select_all=False,
    )


def _stars(rows: TaggedRows, before: Filters, key: str) -> tuple[float | None, float | None]:
    """Draw the rating's range. An end that was not moved is no condition, so that unrated texts can pass."""
    stars = rows.stars[~np.isnan(rows.stars)]
    if not len(stars) or not np.ptp(stars):
        return None, None
    ends, step = (float(stars.min()), float(stars.max())), 0.1 if (stars % 1).any() else 1.0
    start = [end if own is None else float(np.clip(own, *ends)) for own, end in zip(before.stars, ends, strict=True)]
    low, high = st.slider("Rating", *ends, (min(start), max(start)), step, "%g", f"{key} rating")
    return None if low == ends[0] else low, None if high == ends[1] else high


def _dates(rows: TaggedRows, before: Filters, key: str) -> tuple[date | None, date | None]:
    if not len(days := rows.dates[~np.isnat(rows.dates)]):
        return None, None
    with st.container(horizontal=True):
        first, last = (
            st.date_input(label, day and min(max(day, _EARLIEST), _LATEST), _EARLIEST, _LATEST, f"{key} {label}")
            for label, day in zip(("From", "To"), before.dates, strict=True)
        )
    st.caption(f"The texts are from {days.min().item():%d %b %Y} to {days.max().item():%d %b %Y}.")
    return first, last


def _values(rows: TaggedRows, before: Filters, key: str) -> dict[str, list[str]]:
    variables = st.multiselect(
        "Background variables", rows.variables, list(before.values), key=f"{key} variables", select_all=False
    )
    values = {}
    for variable in variables:
        names = rows.parts(variable).names
        spellings = {value_key(name): name for name in names}
        chosen = [spellings.get(value_key(value), value) for value in before.values.get(variable, [])]
        offered = list(dict.fromkeys([*names[:_MOST_OFFERED], *chosen]))
        values[variable] = st.multiselect(
            literal(variable),
            offered,
            chosen,
            key=f"{key} in {variable}",
            placeholder="Any",
            accept_new_options=len(names) > _MOST_OFFERED,
        )
    return {variable: chosen for variable, chosen in values.items() if chosen}
