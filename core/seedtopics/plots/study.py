"""A label study's curves, by the number of top labels that are taken."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from seedtopics.plots.style import standalone_layout, topic_colour, wrapped

# Rankings of the same labels often coincide, and would hide each other.
_SYMBOLS = ("circle", "square-open", "diamond-open", "triangle-up", "x-thin-open", "star-open", "cross-thin-open")


def depth_curves(curves: pd.DataFrame, column: str, methods: Sequence[str], is_share: bool = False) -> go.Figure:
    """`curves` has `method`, `k` and the column. A method has the same colour in every figure."""
    figure = go.Figure(layout=standalone_layout(max(300, 60 + 21 * len(methods))))
    for place, method in enumerate(methods):
        curve = curves[curves["method"] == method]
        if curve[column].notna().any():
            marker = {"symbol": _SYMBOLS[place % len(_SYMBOLS)], "size": 8, "color": topic_colour(place)}
            figure.add_scatter(
                x=curve["k"], y=curve[column], mode="lines+markers", marker=marker, name=wrapped(method, 32)
            )
    shape = ".0%" if is_share else ".2f"
    figure.update_xaxes(title="The top k labels", dtick=1 if curves["k"].max() <= 20 else None, showgrid=False)
    figure.update_yaxes(tickformat=shape, hoverformat=shape, rangemode="tozero" if is_share else "normal")
    legend = {"orientation": "v", "x": 1.02, "yref": "paper"}
    return figure.update_layout(showlegend=True, legend=legend, margin={"t": 10, "b": 50})
