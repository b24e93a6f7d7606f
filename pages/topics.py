"""Topics: read the latest run's results, edit the codebook, and tag the texts."""

import streamlit as st

from seedtopics.widgets.common.layout import DISCOVER_PAGE, end_page, showing_errors, title_with_glossary
from seedtopics.widgets.common.projects import project_with_texts
from seedtopics.widgets.common.state import seed_index, workspace
from seedtopics.widgets.topics.codebook_tools import codebook_tools
from seedtopics.widgets.topics.results import run_results
from seedtopics.widgets.topics.run_controls import run_controls
from seedtopics.widgets.topics.seed_help import seed_matches, seed_warnings
from seedtopics.widgets.topics.status import is_on_its_way, results_status, work_key
from seedtopics.widgets.topics.topic_editor import topic_editor
from seedtopics.widgets.topics.wording import try_wording
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.runs.stored import list_runs

title_with_glossary("Topics")
project, files = project_with_texts("There is nothing to tag yet.")
runs, version = list_runs(workspace(), project.id), current_codebook(workspace(), project.id)
first = "Results" if runs or is_on_its_way(project.id) else "Edit topics"
# Starting a run makes the tabs anew, and so shows it.
results, editing = st.tabs(["Results", "Edit topics"], default=first, key=work_key(project.id), on_change="rerun")

if results.open:
    with results:
        with st.container():
            results_status(project, runs)
        if runs:
            run_results(runs, version.codebook, seed_index(project, files))
    end_page()

with editing:
    index, codebook = seed_index(project, files), version.codebook
    # Each part has a container of its own, so that one appearing does not reset those below it.
    with st.container(), showing_errors():
        run_controls(project, codebook, index)
    with st.container():
        shared = " This question shares the first one's codebook." * project.question.shares_codebook
        st.caption(f"Name each topic, say what it claims, and give it a few words that people use for it.{shared}")
        if not version.topics:
            st.page_link(DISCOVER_PAGE, label="Or get a draft from your texts", icon=":material/lightbulb:")
    topic_editor(version, index)
    codebook_tools(version, project.id)
    if version.topics:
        with st.container(), showing_errors():
            seed_warnings(codebook, index)
        with st.container(), showing_errors():
            seed_matches(project, codebook, index)
            try_wording(project, codebook, index)
