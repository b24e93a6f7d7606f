"""The t-SNE maps, the texts that a lasso selects, and a new topic from them."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from seedtopics.analysis.projections import FEWEST_POINTS
from seedtopics.analysis.seeds import words_of_missed_texts
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.plots.maps import stage_maps
from seedtopics.widgets.common.layout import TOPICS_PAGE, counted, showing_errors
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.widgets.common.waiting import in_background
from seedtopics.widgets.explore.text_table import text_table
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.jobs.model_requests import TextMap, map_request, rows_to_map
from seedtopics.workspace.views.browsing import Filters, Selection
from seedtopics.workspace.views.results import RunResult

_SUGGESTED_SEEDS = 6


def text_map(selection: Selection) -> None:
    result, total = selection.metadata.result, int(selection.passed.sum())
    rows = rows_to_map(result, selection.passed)
    if len(rows) < FEWEST_POINTS:
        st.info(f"A map needs at least {FEWEST_POINTS} texts with words in them, and there are {len(rows)} here.")
        return
    request = map_request(workspace(), result.run, rows)
    which = f"a random {len(rows):,} of these {total:,} texts" if len(rows) < total else f"these {total:,} texts"
    # Each step of a filter would otherwise queue a map of its own.
    if selection.filters != Filters() and not request.answer() and st.session_state.get("mapped") != request.key:
        st.button(f"Map {which}", type="primary", on_click=st.session_state.update, args=[{"mapped": request.key}])
        return
    with st.container():
        if (answer := in_background(request, "Draw the map", f"Mapping {which}.")) is None:
            return
    st.caption(
        f"t-SNE of {which}, at three stages of the model. The first shows what texts are alike, and the last how the "
        "tagger sorts them. Distances between clusters mean little. A cross has several topics. "
        "Hover to read a text, and draw round some to list them."
    )
    chart = st.plotly_chart(
        _figure(result, TextMap(**answer)),
        theme=None,
        key=f"map {request.key}",
        on_select="rerun",
        config={"displaylogo": False, "displayModeBar": True, "modeBarButtonsToRemove": ["autoScale2d"]},
    )
    if len(chosen := np.unique(rows[[point["customdata"] for point in chart.selection.points]])):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(f"{counted(len(chosen), 'text')} selected", anchor=False)
            if st.button("Start a topic from them", icon=":material/add:"):
                _new_topic(result, chosen, rows_to_map(result, ~result.blank))
        text_table(selection, chosen, "selected")


def _figure(result: RunResult, drawn: TextMap) -> go.Figure:
    """With the run's own tags: a figure that changed with each correction would lose its selection."""
    tags, rows, colours = result.tags, drawn.rows, topic_colours(result.run.project_id)
    texts, codebook = [result.texts[row] for row in rows], tags.codebook
    in_order = [colours[id] for id in codebook.ids]
    return stage_maps(drawn.places, texts, tags.tagged[rows], tags.scores[rows], codebook.names, in_order)


@st.dialog("Start a topic", width="medium")
def _new_topic(result: RunResult, rows: np.ndarray, sample: np.ndarray) -> None:
    project_id, keys = result.run.project_id, result.tags.keys
    version = current_codebook(workspace(), project_id)
    codebook = version.codebook
    index = SeedIndex((result.texts[row] for row in np.union1d(rows, sample)), result.run.settings.language)
    others = np.setdiff1d(keys[sample], keys[rows])
    words = [
        word for word, _ in words_of_missed_texts(index, codebook, np.unique(keys[rows]), others, _SUGGESTED_SEEDS)
    ]
    with st.form("new topic", border=False):
        name = st.text_input("Name", words[0].capitalize() if words else "", max_chars=80)
        seeds = st.text_input("Seed words", ", ".join(words))
        st.caption("These words set the selected texts apart. Keep those that mean the topic by themselves.")
        if st.form_submit_button("Add the topic", type="primary"):
            with showing_errors():
                save_codebook(workspace(), project_id, Codebook([*codebook, Topic(name, seeds)]), based_on=version.id)
                st.switch_page(TOPICS_PAGE)
