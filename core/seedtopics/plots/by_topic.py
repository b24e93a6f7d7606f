"""Figures with a row for each topic."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from seedtopics.analysis.findings.associations import Pairs
from seedtopics.analysis.intervals import Interval
from seedtopics.plots.style import AGAINST_COLOUR, FOR_COLOUR, NO_TOPIC_COLOUR, percent, plain, short, standalone_layout

_NAME_LENGTH = 28


def error_bars(interval: Interval, colour: str) -> dict[str, Any]:
    above, below = interval.high - interval.value, interval.value - interval.low
    return {"array": above, "arrayminus": below, "color": colour, "width": 0, "thickness": 2}


def share_dots(names: Sequence[str], colours: Sequence[str], corrected: Interval, counted: np.ndarray) -> go.Figure:
    """A topic whose corrected share is NaN shows its count alone."""
    figure = _figure(names)
    ring = {"symbol": "circle-open", "size": 10, "color": list(colours), "line_width": 2}
    figure.add_scatter(x=counted, mode="markers", marker=ring, name="Tags counted", hovertemplate="%{x:.1%}")
    if not np.isnan(corrected.value).all():
        figure.add_trace(_dots(corrected, colours, "Corrected, with its 95% interval", "%{x:.1%}"))
    return figure.update_xaxes(tickformat=".0%", rangemode="tozero").update_layout(showlegend=True)


def gap_dots(names: Sequence[str], colours: Sequence[str], gaps: Interval) -> go.Figure:
    figure = _figure(names).add_trace(_dots(gaps, colours, "Gap", "%{x:+.2f}"))
    title = {"text": "Mean rating with the topic, less the mean without it", "font_size": 13}
    return figure.update_xaxes(rangemode="tozero", title=title).update_layout(margin={"t": 6, "b": 60})


def sentiment_bars(names: Sequence[str], shares: Mapping[str, np.ndarray]) -> go.Figure:
    """`shares` are the negative, the neutral and the positive ones, by their names."""
    figure = _figure(names)
    for (name, values), colour in zip(shares.items(), (AGAINST_COLOUR, NO_TOPIC_COLOUR, FOR_COLOUR), strict=True):
        figure.add_bar(x=values, orientation="h", name=name, marker_color=colour, hovertemplate="%{x:.0%}")
    return figure.update_layout(barmode="stack").update_xaxes(tickformat=".0%", range=[0, 1])


def pair_map(names: Sequence[str], pairs: Pairs) -> go.Figure:
    """Each cell says how many of its row's texts have its column's topic. Its colour compares that with chance."""
    off_diagonal = np.where(np.eye(len(names)), np.nan, 1)
    share = off_diagonal * pairs.both / pairs.both.diagonal().clip(min=1)[:, None]
    # A count is added to each side, so that a rare pair's luck does not get the strongest colour.
    excess = off_diagonal * np.log2((pairs.both + 3) / (pairs.by_chance + 3))
    heatmap = go.Heatmap(
        z=excess,
        zmin=-2,
        zmax=2,
        text=[["" if np.isnan(cell) else plain(percent(cell)) for cell in row] for row in share],
        texttemplate="%{text}",
        customdata=pairs.both.round(),
        hovertemplate="%{customdata:,} texts have both<extra></extra>",
        hoverongaps=False,
        colorscale=[AGAINST_COLOUR, "#f7f5ef", FOR_COLOUR],
        colorbar={"tickvals": [-2, 0, 2], "ticktext": ["¼ of chance", "As by chance", "4 times"], "thickness": 10},
        xgap=2,
        ygap=2,
    )
    figure = _figure(names).add_trace(heatmap).update_layout(height=130 + 34 * len(names))
    return figure.update_xaxes(**_named(names), side="top").update_yaxes(showgrid=False)


def _dots(interval: Interval, colours: Sequence[str], name: str, hover: str) -> go.Scatter:
    marker, bars = {"size": 11, "color": list(colours)}, error_bars(interval, "#5d6965")
    return go.Scatter(x=interval.value, mode="markers", marker=marker, error_x=bars, name=name, hovertemplate=hover)


def _figure(names: Sequence[str]) -> go.Figure:
    figure = go.Figure(layout=standalone_layout(76 + 30 * len(names)))
    return figure.update_yaxes(**_named(names), range=[len(names) - 0.5, -0.5])


def _named(names: Sequence[str]) -> dict[str, Any]:
    """Positions, not names, make the axis: a topic may be called "2024"."""
    ticks = [short(name, _NAME_LENGTH) for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": ticks, "zeroline": False, "showgrid": False}
