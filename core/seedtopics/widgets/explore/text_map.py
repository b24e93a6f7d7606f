"""The t-SNE maps, the texts that a lasso selects, and a new topic from them."""

from dataclasses import dataclass, field

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from seedtopics.analysis.projections import FEWEST_POINTS
from seedtopics.analysis.seeds import words_of_missed_texts
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.hashing import content_hash
from seedtopics.plots.maps import STAGES, stage_maps
from seedtopics.plots.style import PICTURE_BUTTON
from seedtopics.rows.selection import Selection
from seedtopics.widgets.common.layout import TOPICS_PAGE, counted, showing_errors
from seedtopics.widgets.common.state import kept_until, topic_colours, workspace
from seedtopics.widgets.common.waiting import in_background
from seedtopics.widgets.explore.text_list import text_list
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.jobs.model_requests import map_request, rows_to_map
from seedtopics.workspace.runs.results import RunResult

_SUGGESTED_SEEDS = 6


@dataclass
class _Mapped:
    """The rows on a map, which stay when a correction takes one out of the filter. `cleared` counts lassos let go."""

    rows: np.ndarray
    total: int
    is_wanted: bool
    chosen: list[int] = field(default_factory=list)
    cleared: int = 0

    def clear(self) -> None:
        self.chosen, self.cleared = [], self.cleared + 1


def text_map(result: RunResult, selection: Selection) -> None:
    version = content_hash(result.run.id, selection.described)
    fresh = _Mapped(rows_to_map(result, selection.passed), int(selection.passed.sum()), not selection.filters)
    mapped = kept_until("mapped", version, fresh)
    rows, total = mapped.rows, mapped.total
    if len(rows) < FEWEST_POINTS:
        st.info(f"A map needs at least {FEWEST_POINTS} texts with words in them, and there are {len(rows)} here.")
        return
    requests = [map_request(workspace(), result.run, rows, stage) for stage in range(len(STAGES))]
    which = f"a random {len(rows):,} of these {total:,} texts" if len(rows) < total else f"these {total:,} texts"
    # Each step of a filter would otherwise queue a map of its own.
    if not mapped.is_wanted and not requests[0].answer():
        st.button(f"Map {which}", type="primary", on_click=setattr, args=[mapped, "is_wanted", True])
        return
    box, places = st.container(), []
    with st.container():
        for request in requests:
            if (answer := in_background(request, "Draw the map", f"Mapping {which}.")) is None:
                break
            places.append(answer["places"])
    if places:
        box.caption(
            f"A point for each of {which}, with alike ones close together (t-SNE), at three stages of the model. "
            "Distances between clusters mean little. A cross has several topics. "
            "Hover to read a text, and draw round some to list them."
        )
        with box:
            _lasso(_figure(result, rows, places), mapped, f"map {version} {len(places)} {mapped.cleared}")
    if len(chosen := np.array(mapped.chosen)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(f"{counted(len(chosen), 'text')} selected", anchor=False)
            st.button("Clear the selection", on_click=mapped.clear)
            if st.button("Start a topic from them", icon=":material/add:"):
                _new_topic(result, chosen, rows_to_map(result, ~result.blank))
        text_list(result, selection, chosen, "selected", content_hash(chosen))


def _lasso(figure: go.Figure, mapped: _Mapped, key: str) -> None:
    def choose() -> None:
        places = [point["customdata"] for point in st.session_state[key].selection.points]
        mapped.chosen = np.unique(mapped.rows[places]).tolist()

    tools = {"displayModeBar": True, "modeBarButtons": [["toImage", "lasso2d", "pan2d", "zoom2d", "resetScale2d"]]}
    st.plotly_chart(figure, theme=None, key=key, on_select=choose, config=PICTURE_BUTTON | tools)


def _figure(result: RunResult, rows: np.ndarray, places: list[np.ndarray]) -> go.Figure:
    """Return the maps, with the run's own tags: a figure that changed with each correction would lose its lasso."""
    tags, colours = result.tags, topic_colours(result.run.project_id)
    texts, codebook = [result.texts[row] for row in rows], tags.codebook
    in_order = [colours[id] for id in codebook.ids]
    return stage_maps(np.array(places), texts, tags.tagged[rows], tags.scores[rows], codebook.names, in_order)


@st.dialog("Start a topic", width="medium")
def _new_topic(result: RunResult, rows: np.ndarray, sample: np.ndarray) -> None:
    project_id, keys = result.run.project_id, result.tags.keys
    version = current_codebook(workspace(), project_id)
    codebook = version.codebook
    index = SeedIndex((result.texts[row] for row in np.union1d(rows, sample)), result.language)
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
