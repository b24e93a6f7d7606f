"""Data: start a project, add texts, and say which column is which."""

from contextlib import suppress

import streamlit as st

from seedtopics.discovery.topics import DRAFT
from seedtopics.text.words import LANGUAGES
from seedtopics.widgets.common.layout import TOPICS_PAGE, end_page, showing_errors
from seedtopics.widgets.common.projects import (
    current_project,
    current_question,
    import_form,
    new_project_form,
    sample_button,
)
from seedtopics.widgets.common.run_status import later_files
from seedtopics.widgets.common.settings import stored_setting
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.data.files import add_texts, show_top_after_adding, stored_files
from seedtopics.widgets.data.questions import questions
from seedtopics.widgets.data.variables import variables
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.files import list_files
from seedtopics.workspace.jobs.discovery import start_discovery
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.queue import AlreadyActiveError

project = current_project()
if project is None:
    st.title("Which of your texts mention what?", anchor=False)
    st.write(
        "Upload reviews or survey answers, and name the topics you care about or have them drafted. "
        "seedtopics tags every text and shows the sentence that earned each tag. "
        "It needs no labelled data, and your texts stay on this machine."
    )
    start, sample = st.columns(2, border=True)
    with start:
        st.subheader("Start with your own texts", anchor=False)
        new_project_form()
    with sample:
        st.subheader("Or look around first", anchor=False)
        st.write("Synthetic reviews of four visitor attractions, already tagged.")
        sample_button("secondary")
    with st.expander("Or import a project from another machine"):
        import_form()
    end_page()

st.title("Data", anchor=False)
files = list_files(workspace(), project.id)
if not files:
    st.write("Add the reviews or answers that you want to tag.")
    add_texts(project, files)
    end_page()

question_ids = [question.id for question in list_questions(workspace(), project.id)]
with st.container():
    later_files(question_ids)
top = st.container()
with st.expander("Add more texts", key=f"more texts {len(files)}"):
    add_texts(project, files)
left, right = st.columns(2, gap="large")
with left:
    questions(project, files)
with right, showing_errors():
    variables(project, files)
stored_files(project, files)
with top.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
    st.selectbox(
        "Language of the texts",
        list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        help="Any language but English uses a multilingual encoder, which is a larger download.",
        width=260,
        **stored_setting(project, "language", project.settings.language, question_ids),
    )
    st.space("stretch")
    question = current_question() or project
    if current_codebook(workspace(), question.id).topics:
        if st.button("Next: topics", type="primary", icon=":material/arrow_forward:"):
            st.switch_page(TOPICS_PAGE)
    else:
        st.page_link(TOPICS_PAGE, label="Or write your own topics")
        if st.button("Draft topics and tag the texts", type="primary", icon=":material/play_arrow:"):
            with suppress(AlreadyActiveError):
                start_discovery(workspace(), question.id, None, input=DRAFT, then_tags=True)
            st.switch_page(TOPICS_PAGE)
for note in project.settings.notes():
    top.caption(note)
show_top_after_adding()
