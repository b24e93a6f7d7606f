"""Discover: draft a codebook from the texts, or find topics by LDA, and adopt the good ones."""

import streamlit as st

from seedtopics.widgets.common.discoveries import choose_discovery
from seedtopics.widgets.common.projects import project_with_texts
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.discover.controls import discovery_controls, training_controls
from seedtopics.widgets.discover.draft import drafted_codebook
from seedtopics.widgets.discover.found_topics import found_files, found_topics
from seedtopics.workspace.discoveries import list_discoveries

st.title("Discover", anchor=False)
project, files = project_with_texts("There are no texts to look in yet.")
st.write("Get a draft of a codebook, or of what your topics miss. If you know your topics already, go on to Topics.")
discovery_controls(project, files)
if known := list_discoveries(workspace(), project.id):
    st.header("What was found", anchor=False, divider="gray")
    with st.container():
        discovery = choose_discovery(known)
    if draft := discovery.found.draft:
        drafted_codebook(discovery, draft)
    else:
        found_topics(discovery)
    training_controls(discovery)
    found_files(discovery)
