"""Teaching the tagger from the checks, and correcting a text's tags while browsing."""

import streamlit as st

from seedtopics.checks.answers import TEACHING, Check, merge_checks
from seedtopics.widgets.common.layout import counted, showing_errors
from seedtopics.widgets.common.state import taught_checks, workspace
from seedtopics.workspace.checks import add_check
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.jobs.tagging import is_running, start_teaching
from seedtopics.workspace.store.schema import Run


def teaching_controls(run: Run, checks: list[Check]) -> None:
    taught = {check.key: check.answers for check in taught_checks(run)}
    present = {check.key: check.answers for check in merge_checks(checks) if check.answers}
    new = sum(taught.get(key) != present.get(key) for key in taught.keys() | present.keys())
    busy = is_running(workspace(), run.project_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        teach = st.button("Teach from the checks", icon=":material/school:", disabled=busy or not new)
        stop = bool(taught) and st.button("Tag without them", type="tertiary", disabled=busy)
        if taught:
            st.caption(
                f"This run learnt from {counted(len(taught), 'text')}, with {new or 'none'} new or changed since. "
                "Each is scored by a model that did not see it."
            )
        else:
            st.caption(f"This makes a new run that learns from both queues: {counted(new, 'text')} so far.")
    if teach or stop:
        with showing_errors():
            start_teaching(workspace(), run.project_id, teaches=teach)
            st.rerun()


@st.dialog("Correct this text's topics", width="medium")
def fix_tags(project_id: str, text: str, tagged: list[str]) -> None:
    codebook = current_codebook(workspace(), project_id).codebook
    names = dict(zip(codebook.ids, codebook.names, strict=True))
    with st.container(height=220 if len(text) > 600 else "content", border=False):
        st.text(text)
    chosen = st.multiselect(
        "It mentions", list(names), [id for id in tagged if id in names], names.__getitem__, placeholder="No topic"
    )
    st.caption("This is saved as a teaching check. Counts and downloads have it once you teach from the checks.")
    if st.button("Save", type="primary"):
        with showing_errors():
            add_check(workspace(), project_id, Check(text, {id: id in chosen for id in names}, TEACHING))
            st.rerun()
