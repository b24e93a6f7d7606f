"""A page of tagged texts at a time, whose tags can be corrected, one by one or in bulk, and explained."""

import html
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
import streamlit as st

from seedtopics.checks.answers import UNCHECKED
from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.hashing import content_hash
from seedtopics.plots.style import NO_TOPIC_COLOUR
from seedtopics.rows.selection import ORDERS, Selection
from seedtopics.tables.export import write_table_bytes
from seedtopics.text.markup import readable
from seedtopics.widgets.common.corrections import fix_tags
from seedtopics.widgets.common.explanation import explain_row
from seedtopics.widgets.common.layout import chip, counted, download_button, literal
from seedtopics.widgets.common.state import kept_until, topic_colours
from seedtopics.widgets.explore.bulk import bulk_controls
from seedtopics.workspace.runs.results import RunResult

_ROWS_A_PAGE = 12
_COUNTS_SHOWN = 8


def browse_texts(result: RunResult, selection: Selection) -> None:
    asked = selection.asked
    with st.container(horizontal=True, vertical_alignment="center"):
        heading = st.container()
        missed = asked is not None and st.toggle(
            literal(f"Without “{result.tags.codebook.names[asked]}”, to look for misses"), key=f"missed {asked}"
        )
        with st.popover("Score"):
            about = "The score of the filter's first topic, or else a text's best"
            scores = st.slider(about, 0.0, 1.0, selection.score_range, 0.05, key="score range", width=320)
        # A bar that was clicked should open on its clearest texts.
        first = "As in the file" if asked is None else "Highest score"
        order = st.selectbox("Order", ORDERS, ORDERS.index(first), label_visibility="collapsed", width=160)
    selection = replace(selection, missed=missed, score_range=scores)
    rows, total = selection.in_order(order), int((~result.blank).sum())
    scoring = f", scoring {scores[0]:g} to {scores[1]:g}" if scores != Selection.score_range else ""
    heading.markdown(f"**{counted(len(rows), 'text')}** of {total:,}{scoring}")
    if len(rows):
        text_list(result, selection, rows, "texts", f"{selection.described} {order}")
    else:
        st.info("No text passes this filter.")


def text_list(result: RunResult, selection: Selection, rows: np.ndarray, name: str, version: str) -> None:
    """Draw a page of these rows, the first when `version` changes. `name` tells this list's widgets from another's."""
    colours = topic_colours(result.run.project_id)
    # Ticks outlive a change of page or order, but not of the rows that are listed.
    listed = content_hash(result.run.id, np.sort(rows))
    ticked = kept_until(f"{name} ticks", listed, set[int]())
    st.html(_counts_html(selection, rows, colours))
    bulk_controls(result, selection, rows, ticked, name)
    box = st.container(key=f"list-{name}", gap=None)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        page = _page(math.ceil(len(rows) / _ROWS_A_PAGE), f"{name} page {content_hash(version)}")
        download_button(
            f"These {len(rows):,} as CSV",
            lambda: write_table_bytes(selection.table(rows), ".csv"),
            "texts.csv",
            key=f"{name} download",
        )
    for row in rows[(page - 1) * _ROWS_A_PAGE :][:_ROWS_A_PAGE].tolist():
        with box.container(horizontal=True, wrap=False, gap="xsmall"):
            key, flip = f"{name} tick {row} {listed}", partial(ticked.symmetric_difference_update, {row})
            st.checkbox("Tick", row in ticked, key, on_change=flip, label_visibility="collapsed")
            st.html(_text_html(selection, row, colours))
            with st.container(width=64, gap=None):
                explains = st.button("Why?", f"{name} why {row}", type="tertiary")
                corrects = st.button("Change", f"{name} correct {row}", type="tertiary")
        if explains:
            explain_row(result, row, int(selection.columns[row]))
        if corrects:
            tagged = list(compress(result.tags.codebook.ids, selection.tagged[row]))
            copies = int((result.tags.keys == result.tags.keys[row]).sum())
            fix_tags(result.run.project_id, result.texts[row], tagged, copies=copies)


def _page(pages: int, key: str) -> int:
    if st.session_state.get(key, 1) > pages:
        st.session_state[key] = pages
    return st.pagination(pages, key=key)


def _counts_html(selection: Selection, rows: np.ndarray, colours: Mapping[str, str]) -> str:
    codebook, tagged = selection.rows.tags.codebook, selection.tagged[rows]
    counts = [(count, t.name, colours[t.id]) for count, t in zip(tagged.sum(axis=0).tolist(), codebook, strict=True)]
    counts.append((int((~tagged.any(axis=1)).sum()), no_topic_label(codebook.names), NO_TOPIC_COLOUR))
    ranked = sorted((each for each in counts if each[0]), key=lambda each: -each[0])
    chips = [f"<span>{chip(name, colour)}<b>{count:,}</b></span>" for count, name, colour in ranked]
    rest = chips[_COUNTS_SHOWN:]
    more = f"<details><summary>{len(rest)} more</summary>{' '.join(rest)}</details>" if rest else ""
    return f'<div class="counts">{" ".join(chips[:_COUNTS_SHOWN])} {more}</div>'


def _text_html(selection: Selection, row: int, colours: Mapping[str, str]) -> str:
    """Return a text beside its tags, grouped by evidence. The topic that it is scored for is shown even if missing."""
    tags = selection.rows.tags
    text, has = readable(selection.rows.texts[row]), selection.tagged[row]
    columns = sorted(np.flatnonzero(has).tolist(), key=lambda column: -tags.scores[row, column])
    by_evidence = defaultdict[str, list[str]](list)
    for column in dict.fromkeys([int(selection.columns[row]), *columns]):
        topic, is_checked = tags.codebook.topics[column], selection.answers[row, column] != UNCHECKED
        name = chip(topic.name, colours[topic.id]) if has[column] else f"<i>Not tagged {html.escape(topic.name)}</i> "
        score = f"<small>{tags.scores[row, column]:.2f}{', checked' if is_checked else ''}</small>"
        by_evidence[tags.best_sentence(row, column)].append(f"<span>{name}{score}</span>")
    earned, whole = "", " ".join(text.split())
    for evidence, names in by_evidence.items():
        quoted = "" if evidence in ("", whole) else f'<q dir="auto">{html.escape(evidence)}</q>'
        earned += f"<li>{' '.join(names)}{quoted}</li>"
    return (
        f'<div class="listed"><div><p dir="auto">{html.escape(text.strip())}</p>'
        f"<small>{html.escape(selection.rows.context(row))}</small></div><ul>{earned}</ul></div>"
    )
