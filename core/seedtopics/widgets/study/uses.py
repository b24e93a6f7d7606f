"""Putting a study's ratings to use: the best names for the codebook, and new weights for the supervised ranker."""

import json
from dataclasses import asdict

import streamlit as st

from seedtopics.codebook.topics import Codebook
from seedtopics.hashing import content_hash
from seedtopics.naming.candidates import usable_titles
from seedtopics.naming.refitting import Refit, refit
from seedtopics.study.design import StudyTopic
from seedtopics.study.files import names_frame
from seedtopics.study.results import best_rated
from seedtopics.study.scoring import Screened
from seedtopics.tables.cells import name_key
from seedtopics.widgets.common.layout import counted, download_button, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.discoveries import load_titles, use_ranker
from seedtopics.workspace.label_studies.adoption import adopt_name, likely_twin, rename_twin
from seedtopics.workspace.store.schema import Project, Study

_SHOWN_TERMS = 8


def best_names(study: Study, screened: Screened) -> None:
    best = best_rated(names_frame(study.design.asked_labels), screened.kept)
    if best.empty:
        st.info("No label has a rating from a careful rater yet. Results says how many raters were dropped, and why.")
        return
    codebook = current_codebook(workspace(), study.project_id).codebook
    st.caption(
        "Each topic's labels, the best rated first; those with a single rating come last. "
        "Adopting one renames the topic in your codebook, or adds the topic there."
    )
    for id, topic in study.design.asked_topics.items():
        if id not in best.index:
            continue
        rated = {
            label: f"{label} · {rating:.1f} of 3, from {counted(ratings, 'rating')}"
            for label, rating, ratings in best.loc[[id]].to_numpy()
        }
        terms, choice, action = st.columns([4, 5, 3], vertical_alignment="center")
        terms.markdown(literal(", ".join(topic.top(_SHOWN_TERMS))))
        adopted = next((known for known in codebook if known.id == topic.codebook_id), None)
        place = next((n for n, label in enumerate(rated) if adopted and name_key(label) == name_key(adopted.name)), 0)
        label = choice.selectbox(
            literal(f"Name for topic {id}"), list(rated), place, rated.__getitem__, label_visibility="collapsed"
        )
        if adopted:
            seeds = f", with the seed words {', '.join(adopted.seeds)}" if adopted.seeds else ""
            choice.caption(":material/check: " + literal(f"In your topics as “{adopted.name}”{seeds}."))
        with action, showing_errors():
            _adoption(study, topic, label, codebook)


def _adoption(study: Study, topic: StudyTopic, label: str, codebook: Codebook) -> None:
    names = codebook.names_by_id
    current = names.get(topic.codebook_id)
    twin = None if current else likely_twin(study.design, topic, codebook)
    if namesake := next((id for id, name in names.items() if name_key(name) == name_key(label)), None):
        if twin and twin.id == namesake:
            st.caption("Your topic with these terms has this name already.")
        elif namesake != topic.codebook_id:
            st.caption("Another topic has this name; choose a runner-up.")
        return
    about_twin = "It has some of these terms. It keeps its seed words and checks."
    if twin and st.button(literal(f"Rename “{twin.name}”"), f"rename {topic.id}", about_twin):
        rename_twin(workspace(), study, topic, twin, label)
        st.rerun()
    adding = "Add as a new topic" if twin else "Add to my topics"
    if st.button(literal(f"Use in place of “{current}”") if current else adding, f"adopt {topic.id}"):
        adopt_name(workspace(), study.project_id, topic, label)
        st.rerun()


def ranker_refit(project: Project, study: Study, screened: Screened) -> None:
    st.write(
        "NETL's supervised ranker weighs four features of a label. These ratings can fit its weights anew, "
        "for the supervised methods in this project's later searches. The default ranker stays as it is."
    )
    key = f"refit {study.id} {content_hash(screened.means.tolist())}"
    if st.button("Refit the ranker"):
        with showing_errors(), st.spinner("Fitting…"):
            rated = screened.kept.groupby(["topic_id", "key"]).agg(
                label=("label", "first"), mean=("rating", "mean"), n=("rating", "size")
            )
            page_ranks = usable_titles(load_titles(workspace(), project.id))
            st.session_state[key] = asdict(
                refit(study.design.topics, rated.loc[screened.means.index].reset_index(), page_ranks)
            )
    if key in st.session_state:
        _offer(project, Refit(**st.session_state[key]))
    if project.ranker_weights:
        st.success("This project uses refitted weights.", icon=":material/check:")
        st.button("Go back to the shipped weights", on_click=use_ranker, args=[workspace(), project.id, None])


def _offer(project: Project, fitted: Refit) -> None:
    gain = fitted.refitted_rating - fitted.shipped_rating
    st.write(
        f"Over {fitted.topics} topics, the top label is rated **{fitted.shipped_rating:.2f}** with the shipped "
        f"weights, and **{fitted.refitted_rating:.2f}** with weights fitted on the other topics. "
        f"The difference of {gain:+.2f} has a standard error of {fitted.standard_error:.2f}"
        + (", so the refit is better." if gain > 2 * fitted.standard_error else ", so it shows no sure gain.")
    )
    with st.container(horizontal=True):
        if project.ranker_weights != fitted.weights:
            st.button("Use these weights", on_click=use_ranker, args=[workspace(), project.id, fitted.weights])
        data = json.dumps(fitted.weights, indent=2)
        download_button("Weights (JSON)", data, "ranker.json")
