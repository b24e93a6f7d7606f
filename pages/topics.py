"""Topics: edit the codebook, see what its seeds match, run the tagger, and read the result."""

import streamlit as st

from seedtopics.codebook.topics import Codebook
from seedtopics.report.origin import SYNTHETIC_NOTE
from seedtopics.widgets.common.layout import DISCOVER_PAGE, TEACH_PAGE, next_step, title_with_glossary
from seedtopics.widgets.common.projects import project_with_texts
from seedtopics.widgets.common.state import seed_index, workspace
from seedtopics.widgets.topics.codebook_editor import codebook_editor, codebook_tools
from seedtopics.widgets.topics.results import run_results
from seedtopics.widgets.topics.run_controls import run_controls
from seedtopics.widgets.topics.seed_help import seed_matches, seed_warnings
from seedtopics.widgets.topics.wording import try_wording
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.stored import list_runs, untagged_files

title_with_glossary("Topics")
project, files = project_with_texts("There is nothing to tag yet.")
runs = list_runs(workspace(), project.id)

st.write(
    "Name each topic, and give it a few words that people use for it. If it takes a side, describe it too. "
    "Double-click a cell to edit it."
)
with st.container():
    if not current_codebook(workspace(), project.id).topics:
        st.page_link(DISCOVER_PAGE, label="Or get a draft from your texts", icon=":material/lightbulb:")
if project.question.shares_codebook:
    st.caption("This question shares the first one's codebook, so an edit here is an edit there.")
if any(file.synthetic for file in files):
    st.caption(SYNTHETIC_NOTE)
index = seed_index(project, files)
version = codebook_editor(project.codebook_owner_id, index)
codebook_tools(project.codebook_owner_id, project.id)

# Each part has a container of its own, so that one appearing does not reset those below it.
warnings, controls, matches = st.container(), st.container(), st.container()
with controls:
    run_controls(project, version.codebook if version else Codebook([]), index)
if version and version.topics:
    with warnings:
        seed_warnings(project, version.codebook, index)
    with matches:
        seed_matches(project, version.codebook, index, expanded=not runs)
        try_wording(project, version.codebook, index)
if runs:
    st.header("Results", anchor=False, divider="gray")
    with st.container():
        if is_outdated(workspace(), runs[0]) and not untagged_files(workspace(), runs[0]):
            st.info("The topics, settings or texts have changed since this run. Tag the texts again to see the effect.")
    run_results(runs, version.codebook if version else None, index)
    next_step(TEACH_PAGE, "teach the tagger with yes-or-no answers")
