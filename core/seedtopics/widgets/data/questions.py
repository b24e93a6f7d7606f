"""A project's questions: their columns, non-answers and codebook."""

import streamlit as st

from seedtopics.listing import listed
from seedtopics.text.non_answers import commonest_short_answers
from seedtopics.widgets.common.layout import counted, editable_line, showing_errors
from seedtopics.widgets.common.projects import let_go_of
from seedtopics.widgets.common.state import forget_texts, stored_table, workspace
from seedtopics.widgets.data.columns import column_titles
from seedtopics.workspace.files import list_files
from seedtopics.workspace.questions import (
    add_question,
    change_question,
    list_questions,
    question_name,
    remove_question,
    same_columns,
)
from seedtopics.workspace.store.schema import DataFile, Project, Question

_OFFERED = 20
# Offers come from this many of the latest files.
_SEARCHED_FILES = 3


def questions(project: Project, files: list[DataFile]) -> None:
    st.subheader("Questions", anchor=False)
    for row in list_questions(workspace(), project.id):
        question, name = row.question, question_name(workspace(), row)
        columns = [f"“{column}”" for column in _columns(row)]
        facts = [] if columns == [f"“{name}”"] else [listed(columns) or "No column"]
        if question.non_answers:
            facts.append(counted(len(question.non_answers), "non-answer"))
        if question.shares_codebook:
            facts.append("shared codebook")
        if editable_line(name, facts, f"edit question {row.id}"):
            st.dialog("Edit the question", width="medium")(_form)(project, files, row)
    if st.button("Add a question", icon=":material/add:", help="Another open question, with its own runs and checks."):
        st.dialog("Add a question", width="medium")(_form)(project, files, None)


def _columns(row: Project) -> list[str]:
    """Return a question's columns in the latest file that has it."""
    return next((file.roles.text_columns for file in list_files(workspace(), row.id)[::-1] if file.roles.text), [])


def _form(project: Project, files: list[DataFile], row: Project | None) -> None:
    question, before = (row.question, _columns(row)) if row else (Question(), [])
    tables = [stored_table(file) for file in files[-_SEARCHED_FILES:]]
    titles = {column: column for column in before} | {c: t for table in tables for c, t in column_titles(table).items()}
    columns = st.multiselect(
        "Columns", list(titles), before, titles.__getitem__, help="Several are read as one text: a title and a body."
    )
    name = st.text_input("Name", question.name, 60, placeholder=columns[0] if columns else None)
    cells = (
        cell for t in tables for column in same_columns(list(t.frame), columns) for cell in t.frame[column].tolist()
    )
    offered = commonest_short_answers(cells, _OFFERED)
    non_answers = st.multiselect(
        "Non-answers",
        list(dict.fromkeys([*question.non_answers, *offered])),
        question.non_answers,
        lambda answer: f"{answer} ({offered[answer]:,})" if answer in offered else answer,
        placeholder="Choose among the commonest short answers, or type one",
        help="Such as “n/a” or “No Negative”. They get no topic, whatever their case and punctuation.",
        accept_new_options=True,
        select_all=False,
    )
    counts = st.checkbox("Count non-answers in the base of every share", question.counts_non_answers)
    is_later = row is None or bool(row.parent_id)
    shares = is_later and st.checkbox("Share the first question's codebook", question.shares_codebook)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        saves = st.button("Save", type="primary")
        if row and is_later:
            with st.popover("Remove this question", type="tertiary"):
                st.write("Its runs, checks, own topics and label studies go. The files stay.")
                if st.button("Remove for good"):
                    remove_question(workspace(), row)
                    forget_texts()
                    if st.session_state["question_id"] == row.id:
                        let_go_of("question")
                    st.rerun()
    if saves:
        with showing_errors():
            edited = Question(name, non_answers, counts, shares)
            if row:
                change_question(workspace(), row.id, edited, None if columns == before else columns)
            else:
                add_question(workspace(), project.id, edited, columns)
            st.rerun()
