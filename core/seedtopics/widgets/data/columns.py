"""Previewing a table, and choosing which of its columns play which part."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from seedtopics.checks.label_column import label_values, match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.text.corpus import is_blank
from seedtopics.text.non_answers import texts_of
from seedtopics.widgets.common.layout import counted, literal
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.data.descriptions import describe_columns
from seedtopics.widgets.data.keys import following, starting_at
from seedtopics.workspace.files import change_file
from seedtopics.workspace.store.schema import DataFile, Project

_PREVIEW_ROWS = 50
_MOST_LABELS = 60
_BOXES_IN_A_ROW = 4
_OPTIONAL = {"date": "Date", "rating": "Rating", "group": "Group", "weight": "Weight", "id": "Id", "labels": "Labels"}
_HELP = {
    "text": "The first question's answers. Once the file is in, **Add a question** takes any other.",
    "group": "What you will want to compare: a site, a product, a region.",
    "weight": "The survey's weights, which then apply to every share, comparison and interval.",
    "id": "Who wrote each row. It tells who is new in a later export, and who has changed an answer.",
    "labels": "Topics that somebody has already given the texts. They measure the tagger, which never reads them.",
}


def preview_with_roles(table: Table, roles: ColumnRoles, key: str) -> ColumnRoles:
    """Show the table under a choice of columns, and return the choice."""
    columns = list(table.frame.columns)
    # In one row, a laptop's screen would show four letters of each name.
    text_box, *boxes = [*st.columns(_BOXES_IN_A_ROW), *st.columns(_BOXES_IN_A_ROW)][: 1 + len(_OPTIONAL)]
    titled = column_titles(table).__getitem__
    text = text_box.selectbox(
        "Text column",
        columns,
        columns.index(roles.text),
        titled,
        help=_HELP["text"],
        key=following(f"text {key}", roles.text),
    )
    optional = {
        role: box.selectbox(
            label,
            columns,
            None,
            titled,
            placeholder="Optional",
            help=_HELP.get(role),
            key=starting_at(f"{role} {key}", getattr(roles, role)),
        )
        for box, (role, label) in zip(boxes, _OPTIONAL.items(), strict=True)
    }
    shown = table.frame.head(_PREVIEW_ROWS)
    st.container(key=f"preview {key}").dataframe(
        shown[[text, *(column for column in columns if column != text)]],
        hide_index=True,
        height=min(283, 38 + 35 * len(shown)),
        column_config={text: st.column_config.TextColumn(width=None if len(columns) == 1 else 560)},
    )
    rows, blank = len(table.frame), sum(map(is_blank, texts_of(table.frame, [text, *roles.more_text])))
    summary = f"{counted(rows, 'row')}: {rows - blank:,} with a text, {blank:,} blank."
    if others := [column for column in roles.more_text if column != text]:
        summary += f" {' and '.join(f'“{column}”' for column in [text, *others])} are read as one text."
    if blank:
        summary += " Blank rows stay in your download, and are left out of every share."
    st.caption(literal(" ".join([summary, *table.notes])))
    more_text = [column for column in roles.more_text if column != text]
    chosen = ColumnRoles(text, **optional, more_text=more_text, corrections=roles.corrections)
    return describe_columns(table, chosen, column_titles(table), key)


def column_titles(table: Table) -> dict[str, str]:
    """Return each column's title, with SPSS's label where that says more than the name."""
    named = zip(table.frame.columns, table.all_infos, strict=True)
    return {column: f"{column}: {info.label}" if info.label not in ("", column) else column for column, info in named}


def later_questions(
    table: Table, questions: Sequence[Project], asked: Mapping[str, list[str]], key: str
) -> dict[str, list[str]]:
    """Ask for the later questions' columns, and return them by id for those that this file has."""
    with st.container(horizontal=True):
        chosen = {
            question.id: st.multiselect(
                literal(f"Columns of “{question.question.name}”"),
                list(table.frame.columns),
                asked.get(question.id, []),
                column_titles(table).__getitem__,
                placeholder="Not asked in this file",
                key=following(f"asked {question.id} {key}", asked.get(question.id)),
                width=300,
            )
            for question in questions
        }
    return {id: columns for id, columns in chosen.items() if columns}


def label_matching(file: DataFile, cells: pd.Series, codebook: Codebook) -> None:
    """Let the analyst say which topic each label stands for, and what a blank one means."""
    meanings = {False: "Not labelled: leave the text out", True: "Labelled, and about none of the topics"}
    blank_is_no_topic = st.radio(
        "A blank label means",
        list(meanings),
        index=int(file.blank_label_is_no_topic),
        format_func=meanings.__getitem__,
        horizontal=True,
        key=following(f"blank {file.id}", file.blank_label_is_no_topic),
    )
    if blank_is_no_topic != file.blank_label_is_no_topic:
        change_file(workspace(), file.id, blank_label_is_no_topic=blank_is_no_topic)
        st.rerun()

    values = label_values(cells, codebook)
    if len(values) > _MOST_LABELS:
        st.warning(f"This column has {len(values):,} different labels, so only those that name a topic are used.")
        return
    if not len(codebook):
        st.caption(f"Found {counted(len(values), 'label')}. Once you have topics, you can match the two here.")
        return
    matched = match_labels(values, codebook, file.label_topics)
    names = codebook.names_by_id
    found = sum(topic is not None for topic in matched.values())
    with st.expander(f"Labels matched to topics: {found} of {len(values)}", key=f"labels open {file.id}"):
        boxes = st.columns(4)
        for position, (value, topic) in enumerate(matched.items()):
            chosen = boxes[position % 4].selectbox(
                literal(value),
                list(names),
                None,
                format_func=names.__getitem__,
                placeholder="Ignored",
                key=starting_at(f"label {file.id} {value}", topic),
            )
            if chosen != topic:
                change_file(workspace(), file.id, label_topics=file.label_topics | {value: chosen})
                st.rerun()
