"""What each column is taken to mean, in a line that the analyst can correct."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

import streamlit as st

from seedtopics.tables.dictionary.column import Column, Use
from seedtopics.tables.dictionary.description import Correction
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import kept_until
from seedtopics.widgets.data.keys import following

Answer = TypeVar("Answer")

_TITLES: dict[Use, str] = {"date": "Date", "rating": "Rating", "group": "Group", "weight": "Weight", "id": "Id"}
_MOST_OFFERED = 60
_UNTIL_THEN = {"date": "its dates are left out", "rating": "no rating is used", "weight": "nothing is weighted"}
_REMEDIES = {
    "order": " Under Correct, choose the ratings from worst to best.",
    "best end": " Under Correct, say which end is best.",
    "stray value": " Under Correct, leave out what is no rating, or put all the ratings in order.",
}


def describe_columns(table: Table, roles: ColumnRoles, titles: dict[str, str], key: str) -> ColumnRoles:
    """Draw a line for each column that plays a part, and for any other on request. Return the corrections."""
    with st.container(gap="xsmall"):
        for use, title in _TITLES.items():
            if name := getattr(roles, use):
                column = _column(table, roles, name, use, key)
                roles = roles.correcting(name, _line(column, f"{title} “{name}”", f"{use} {name} {key}"))
        others = [
            name for name in titles if name not in (*roles.text_columns, *(getattr(roles, use) for use in _TITLES))
        ]
        look = {"placeholder": "See how another column is read", "label_visibility": "collapsed", "key": f"other {key}"}
        if others and (name := st.selectbox("Another column", others, None, titles.__getitem__, width=320, **look)):  # type: ignore[call-overload]
            roles = roles.correcting(name, _line(_column(table, roles, name, None, key), name, f"other {name} {key}"))
    return roles


def _column(table: Table, roles: ColumnRoles, name: str, use: Use | None, key: str) -> Column:
    """Return a column that keeps its description from one rerun to the next."""
    column = roles.column(table, name, use)
    return kept_until(f"column as {use}", repr((key, name, column.correction)), column)


def _line(column: Column, title: str, key: str) -> Correction:
    """Draw a column's line beside the controls that correct it, and return what those say."""
    before, kind = column.correction, column.description.kind
    # Its key outlasts a stored correction, or it would close after each value of an order.
    popover = partial(st.popover, "Correct", icon=":material/edit:", key=f"open {key}")
    is_day_open, key = kind == "date" and _is_day_open(column, key), following(f"correction {key}", before)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        words, after = st.container(), before
        if is_day_open:
            day_first = _choice("In its dates", {True: "Day first", False: "Month first"}, before.day_first, key, True)
            after = replace(before, day_first=day_first)
        elif kind in ("scale", "number"):
            with popover(type="tertiary"):
                after = _scale_controls(column, key)
        elif kind in ("one answer", "several answers", "text"):
            with popover(type="tertiary"):
                answers = {False: "One answer", True: "Several answers, with a sign between them"}
                after = replace(before, has_several=_choice("A cell holds", answers, before.has_several, key))
    found = (column if after == before else replace(column, correction=after)).description
    if found.doubt:
        until = f" Until that is settled, {_UNTIL_THEN[column.use]}." if column.use in _UNTIL_THEN else ""
        remedy = _REMEDIES.get(found.doubt.about, "")
        words.warning(literal(f"{found.line(title)}.{until}{remedy}"))
    else:
        words.markdown(literal(found.line(title)))
    return after


def _is_day_open(column: Column, key: str) -> bool:
    """Return whether the dates themselves leave the order of day and month open. Otherwise no answer would count."""
    if column.correction.day_first is not None:
        column = kept_until("dates as written", key, replace(column, correction=Correction()))
    return column.description.is_day_open


def _scale_controls(column: Column, key: str) -> Correction:
    before, found = column.correction, column.description
    cells = [*before.order, *before.missing, *(cell for cell in found.codes if cell in column.counts), *column.counts]
    offered = list(dict.fromkeys(cells))[: max(_MOST_OFFERED, len(before.order) + len(before.missing))]

    def counted(cell: str) -> str:
        return f"{cell} ({column.counts.get(cell, 0):,})"

    def chosen(label: str, given: list[str], placeholder: str) -> list[str]:
        return st.multiselect(
            label, offered, given, counted, f"{label} {key}", placeholder=placeholder, select_all=False
        )

    with st.container(width=420):
        missing = chosen("More values to leave out", before.missing, "Such as 99, or “Not asked”")
        order = chosen("The ratings, from worst to best", before.order, "As the file has them")
        ends = {False: "The highest number", True: "The lowest"}
        low_is_best = _choice("The best is", ends, before.low_is_best, key, is_settled=bool(order))
        is_nps = _choice("It is a 0 to 10 likelihood to recommend", {True: "Yes", False: "No"}, before.is_nps, key)
    return replace(before, order=order, missing=missing, low_is_best=low_is_best, is_nps=is_nps)


def _choice(
    label: str,
    answers: dict[Answer, str],
    given: Answer | None,
    key: str,
    is_inline: bool = False,
    is_settled: bool = False,
) -> Answer | None:
    """Draw a question that may be left to the file, unless it `is_inline`, where the file has no answer."""
    options: dict[Answer | None, str] = {**({} if is_inline else {None: "As the file shows"}), **answers}  # type: ignore[dict-item]
    place = list(options).index(given) if given in options else None
    shown = st.radio(
        label,
        list(options.values()),
        place,
        horizontal=True,
        key=f"{label} {key}",
        disabled=is_settled,
        label_visibility="collapsed" if is_inline else "visible",
    )
    return next((answer for answer, words in options.items() if words == shown), None)
