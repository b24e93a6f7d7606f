"""A small plot for each topic, of its share in groups or over time."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from seedtopics.analysis.findings.breakdowns import Breakdown
from seedtopics.analysis.intervals import Interval
from seedtopics.plots.by_topic import error_bars
from seedtopics.plots.style import percent, plain, points_range, short, standalone_layout, translucent

_COLUMNS = 3
_GAP = 70
_TIME_TICKS = 4


def group_panels(breakdown: Breakdown, names: Sequence[str], colours: Sequence[str]) -> go.Figure:
    places = np.arange(len(breakdown.names))
    apart = 0 if np.isnan(breakdown.corrected.value).all() else 0.17
    figure = _panels(names, 16 + (30 if apart else 22) * len(places), shared_yaxes=True)
    for column, colour in enumerate(colours):
        for corrected, shift in ((False, -apart), (True, apart)):
            shares, style = _series(breakdown, column, colour, corrected)
            bars = error_bars(shares, colour if corrected else translucent(colour, 0.45))
            figure.add_scatter(x=shares.value, y=places + shift, error_x=bars, mode="markers", **style)
    ticks = [short(name, 22) for name in breakdown.names]
    figure.update_yaxes(
        tickvals=places, ticktext=ticks, range=[len(places) - 0.5, -0.5], zeroline=False, showgrid=False
    )
    return figure.update_xaxes(tickformat=".0%", rangemode="tozero", nticks=5)


def time_panels(breakdown: Breakdown, names: Sequence[str], colours: Sequence[str]) -> go.Figure:
    places, figure = np.arange(len(breakdown.names)), _panels(names, 130)
    for column, colour in enumerate(colours):
        counted, style = _series(breakdown, column, colour, corrected=False)
        # Bars, not a filled band, which would bridge the periods that have no texts.
        band = {"base": counted.low, "width": 1, "marker": {"color": translucent(colour, 0.14), "line_width": 0}}
        where = {"row": style["row"], "col": style["col"], "showlegend": False, "hoverinfo": "skip"}
        figure.add_bar(x=places, y=np.where(breakdown.texts > 0, counted.width, np.nan), **band, **where)
        figure.add_scatter(x=places, y=counted.value, mode="lines+markers", line_color=colour, **style)
        corrected, style = _series(breakdown, column, colour, corrected=True)
        figure.add_scatter(x=places, y=corrected.value, error_y=error_bars(corrected, colour), mode="markers", **style)
    ticks = places[len(places) // (2 * _TIME_TICKS) :: math.ceil(len(places) / (_TIME_TICKS - 1))]
    labels = [breakdown.names[tick].removeprefix("week to ") for tick in ticks]
    figure.update_xaxes(tickvals=ticks, ticktext=labels, tickangle=0, tickfont_size=11, showgrid=False, zeroline=False)
    return figure.update_yaxes(tickformat=".0%", rangemode="tozero", nticks=5)


def _panels(names: Sequence[str], height: int, **options: Any) -> go.Figure:
    rows, titles = math.ceil(len(names) / _COLUMNS), [f"<b>{short(name, 26)}</b>" for name in names]
    total = rows * (height + _GAP) - _GAP
    spacing = {"vertical_spacing": _GAP / total if rows > 1 else 0, "horizontal_spacing": 0.06}
    figure = make_subplots(rows, min(_COLUMNS, len(names)), subplot_titles=titles, **spacing, **options)
    figure.update_layout(standalone_layout(total + 100), overwrite=True).update_layout(margin_t=66, margin_b=30)
    return figure.update_annotations(font_size=13)


def _series(breakdown: Breakdown, column: int, colour: str, corrected: bool) -> tuple[Interval, dict[str, Any]]:
    shares = (breakdown.corrected if corrected else breakdown.counted).at(..., column)
    row, place = divmod(column, _COLUMNS)
    return shares, {
        "name": "Corrected by the audit" if corrected else "Tags counted",
        "legendgroup": str(corrected),
        "showlegend": column == 0 and not np.isnan(shares.value).all(),
        "marker": {"color": colour, "size": 8} if corrected else {"color": colour, "size": 6, "symbol": "circle-open"},
        "hovertext": [
            f"{plain(name)}: {plain(percent(value))} ({points_range(low, high)}) of {texts:,} texts"
            for name, texts, value, low, high in zip(breakdown.names, breakdown.texts, *shares, strict=True)
        ],
        "hoverinfo": "text",
        "row": row + 1,
        "col": place + 1,
    }
