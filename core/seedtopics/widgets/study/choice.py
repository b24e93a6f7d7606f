"""Choosing among a project's studies."""

import streamlit as st

from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.study.drafts import new_study_form, show_study, shown_study_key
from seedtopics.workspace.label_studies.studies import delete_study
from seedtopics.workspace.store.schema import Project, Study


def choose_study(project: Project, known: list[Study]) -> Study:
    """Return the study that the analyst picks. `known` has the latest first."""
    names = {str(study.id): f"{len(known) - place}. {study.name} ({study.state})" for place, study in enumerate(known)}
    key, own, last = f"study {project.id}", shown_study_key(project.id), project.preferences.get("study")
    # Another must never stand in unasked: the click that is on its way was meant for this one.
    if st.session_state.setdefault(own, last if last in names else next(iter(names))) not in names:
        st.warning("This study has been deleted.")
        st.button("Go on without it", type="primary", on_click=st.session_state.pop, args=[own])
        st.stop()
    st.session_state[key] = st.session_state[own]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Study",
            names,
            format_func=names.__getitem__,
            key=key,
            on_change=lambda: show_study(project, st.session_state[key]),
            width=460,
        )
        study = known[list(names).index(chosen)]
        if st.button("New study", icon=":material/add:", type="tertiary"):
            st.dialog("New study", width="large")(new_study_form)(project)
        if st.button("Delete study", icon=":material/delete:", type="tertiary"):
            _delete(study)
    return study


@st.dialog("Delete study")
def _delete(study: Study) -> None:
    st.markdown(literal(f"This removes “{study.name}” with its links and all its ratings, for good."))
    if st.button("Delete for good", type="primary"):
        delete_study(workspace(), study.id)
        del st.session_state[shown_study_key(study.project_id)]
        st.rerun()
