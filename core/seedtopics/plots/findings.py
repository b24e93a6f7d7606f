"""A report's charts as Plotly figures. A mark's `customdata` is its place among the chart's bars, labels or dots."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from seedtopics.analysis.findings.sentiment import SENTIMENT_NAMES
from seedtopics.plots.charts import SIDE_COLOURS, SIDE_NAMES, Bars, Chart, Dots, Lines, Stacks
from seedtopics.plots.style import INK, percent, plain, points_range, signed, standalone_layout, translucent, wrapped

_LABEL_LETTERS, _LINE_HEIGHT = 38, 16
_PANELS_ACROSS, _TIME_TICKS = 3, 3
_TEXT_POSITIONS = {"right": "middle right", "left": "middle left", "top": "top center", "bottom": "bottom center"}
_TEXT_POSITIONS |= {place: place for place in ("top right", "bottom right")}


def figure_of(chart: Chart) -> go.Figure:
    match chart:
        case Bars():
            figure = _bars(chart)
        case Stacks():
            figure = _stacks(chart)
        case Lines():
            figure = _lines(chart)
        case Dots():
            figure = _dots(chart)
    aside = " (the fit is dotted, and each plot has its own scale)" if isinstance(chart, Lines) else ""
    title = {
        "text": f"<b>{plain(chart.title)}</b>{aside}",
        "font_size": 13,
        "x": 0,
        "y": 1,
        "yanchor": "top",
        "pad_t": 6,
    }
    return figure.update_layout(title=title, legend={"y": 0, "yanchor": "bottom", "itemclick": False}, dragmode=False)


def _bars(chart: Bars) -> go.Figure:
    labels = [wrapped(bar.label, _LABEL_LETTERS) for bar in chart.bars]
    labels = [f"<b>{label}</b>" if bar.is_heading else label for bar, label in zip(chart.bars, labels, strict=True)]
    sides = sorted({bar.side for bar in chart.bars})
    figure, centres = _rows(labels, has_legend=any(sides))
    has_headings = any(bar.is_heading for bar in chart.bars)
    texts = [f"{signed(b.value) if chart.in_points else plain(percent(b.value))} {plain(b.aside)}" for b in chart.bars]
    for side in sides:
        places = [place for place, bar in enumerate(chart.bars) if bar.side == side]
        value, low, high = np.array([chart.bars[place].interval for place in places]).T
        figure.add_bar(
            x=value,
            y=centres[places],
            width=[10 if has_headings and not chart.bars[place].is_heading else 15 for place in places],
            orientation="h",
            error_x={"array": high - value, "arrayminus": value - low, "color": INK, "width": 0, "thickness": 1.2},
            marker_color=SIDE_COLOURS[side],
            name=SIDE_NAMES[side],
            **_hovering(places, [f"{labels[place]}: {texts[place]}" for place in places]),
        )
    # The figures stand in a column of their own, where no interval runs through them.
    beside = {"overlaying": "y", "side": "right", "tickvals": centres, "ticktext": texts}
    figure.update_layout(yaxis2=figure.layout.yaxis.to_plotly_json() | beside, barmode="overlay")
    figure.add_scatter(x=[0], y=[0], yaxis="y2", opacity=0, hoverinfo="skip", showlegend=False)
    return figure.update_xaxes(showticklabels=False, showgrid=False, rangemode="tozero")


def _stacks(chart: Stacks) -> go.Figure:
    labels = [wrapped(label, _LABEL_LETTERS) for label in chart.labels]
    figure, centres = _rows(labels, has_legend=True)
    for sentiment, shares in chart.shares.items():
        figure.add_bar(
            x=shares,
            y=centres,
            width=18,
            orientation="h",
            name=SENTIMENT_NAMES[sentiment],
            marker_color=translucent(SIDE_COLOURS[sentiment], 0.6),
            text=[percent(share) if share >= 0.08 else "" for share in shares],
            textposition="inside",
            insidetextanchor="middle",
            textfont={"color": INK, "size": 12},
            constraintext="none",
            **_hovering(range(len(labels)), [f"{a}: {plain(percent(b))}" for a, b in zip(labels, shares, strict=True)]),
        )
    return figure.update_layout(barmode="stack").update_xaxes(visible=False, range=[0, 1])


def _rows(labels: Sequence[str], has_legend: bool) -> tuple[go.Figure, np.ndarray]:
    """Return a figure of rows, and their centres. The axis is in pixels: a name may take three lines, or be "2024"."""
    heights = np.array([6 + _LINE_HEIGHT * (1 + label.count("<br>")) for label in labels])
    centres, margin = heights.cumsum() - heights / 2, {"t": 28, "b": 32 if has_legend else 4, "l": 4, "r": 4}
    figure = go.Figure(layout=standalone_layout(int(heights.sum()) + margin["t"] + margin["b"]))
    axis = {"tickvals": centres, "ticktext": labels, "range": [heights.sum(), 0], "zeroline": False, "showgrid": False}
    return figure.update_layout(yaxis=axis, margin=margin, showlegend=has_legend), centres


def _lines(chart: Lines) -> go.Figure:
    rows, places = math.ceil(len(chart.lines) / _PANELS_ACROSS), np.arange(len(chart.periods))
    titles = [wrapped(line.label, 30) for line in chart.lines]
    gap = 44 + _LINE_HEIGHT * max(title.count("<br>") for title in titles)
    height = rows * (90 + gap) - gap
    spacing = {"vertical_spacing": (gap + 8) / height if rows > 1 else 0, "horizontal_spacing": 0.08}
    figure = make_subplots(rows, min(_PANELS_ACROSS, len(titles)), subplot_titles=titles, **spacing)
    figure.update_layout(standalone_layout(height + gap + 34), overwrite=True)
    for number, (_, side, shares, fitted) in enumerate(chart.lines):
        panel = {"row": number // _PANELS_ACROSS + 1, "col": number % _PANELS_ACROSS + 1}
        # Bars, not a filled band, which would bridge the periods that have no texts.
        band = {"color": translucent(SIDE_COLOURS[side], 0.16), "line_width": 0}
        figure.add_bar(x=places, y=shares.width, base=shares.low, width=1, marker=band, hoverinfo="skip", **panel)
        hovers = [
            f"{name}: {v:.0%} ({points_range(*ends)})" for name, v, *ends in zip(chart.periods, *shares, strict=True)
        ]
        look = {"mode": "lines+markers", "line_color": SIDE_COLOURS[side], "marker_size": 5}
        figure.add_scatter(x=places, y=shares.value, hovertext=hovers, hoverinfo="text", **look, **panel)
        dashes = {"color": INK, "dash": "dot", "width": 1.2}
        figure.add_scatter(x=fitted[:, 0], y=fitted[:, 1], mode="lines", line=dashes, hoverinfo="skip", **panel)
        top = 1.25 * max(0.04, np.nanmax(shares.value), fitted[:, 1].max(initial=0))
        figure.update_yaxes(range=[0, min(1.02, top)], tickformat=".0%", nticks=4, tickfont_size=11, **panel)
    ticks = places[len(places) // (2 * _TIME_TICKS) :: math.ceil(len(places) / _TIME_TICKS)]
    labels = [chart.periods[tick].removeprefix("week to ") for tick in ticks]
    figure.update_xaxes(tickvals=ticks, ticktext=labels, tickangle=0, tickfont_size=11, showgrid=False, zeroline=False)
    return figure.update_annotations(font_size=13).update_layout(margin={"t": gap + 8, "b": 26}, showlegend=False)


def _dots(chart: Dots) -> go.Figure:
    figure, label_places = go.Figure(layout=standalone_layout(340)), chart.label_places
    for side in sorted({dot.side for dot in chart.dots}):
        places = [place for place, dot in enumerate(chart.dots) if dot.side == side]
        dots = [chart.dots[place] for place in places]
        figure.add_scatter(
            x=[dot.share for dot in dots],
            y=[dot.effect for dot in dots],
            mode="markers+text",
            marker={"color": SIDE_COLOURS[side], "size": 9},
            text=[plain(chart.dots[place].label) if label_places[place] else "" for place in places],
            textposition=[_TEXT_POSITIONS[label_places[place] or "right"] for place in places],
            textfont_size=12,
            **_hovering(places, [f"{plain(dot.label)}: {signed(dot.effect)} in {dot.share:.0%}" for dot in dots]),
        )
    across, up = chart.ranges
    figure.update_xaxes(range=across, tickformat=".0%", title={"text": "Share of texts", "font_size": 12})
    figure.update_yaxes(range=up, title={"text": "Effect on a text’s rating", "font_size": 12})
    return figure.update_layout(showlegend=False, margin_t=28)


def _hovering(places: Sequence[int], texts: Sequence[str]) -> dict[str, Any]:
    return {"customdata": list(places), "hovertext": texts, "hoverinfo": "text"}
