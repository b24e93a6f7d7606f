"""Charts that can be saved as pictures, and whose bars open their texts."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from seedtopics.plots.style import PICTURE_BUTTON
from seedtopics.rows.filters import Address, Filters
from seedtopics.widgets.common.filter_bar import set_filters
from seedtopics.widgets.common.layout import EXPLORE_PAGE


def show_chart(figure: go.Figure, key: str, question_id: str = "", opens: Sequence[Address] = ()) -> None:
    """Draw a chart. A mark's `customdata` is its place in `opens`, the addresses of filters that list its texts."""
    if not opens:
        st.plotly_chart(figure, theme=None, key=key, config=PICTURE_BUTTON)
        return
    chart = st.plotly_chart(
        figure, theme=None, key=key, config=PICTURE_BUTTON, on_select="rerun", selection_mode="points"
    )
    if places := [point["customdata"] for point in chart.selection.points if "customdata" in point]:
        set_filters(question_id, Filters.from_address(opens[places[0]]))
        st.switch_page(EXPLORE_PAGE)
