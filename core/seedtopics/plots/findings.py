"""A report's charts as Plotly figures. A mark's `customdata` is its place among the chart's bars, labels or gaps."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from seedtopics.analysis.findings.sentiment import SENTIMENT_NAMES
from seedtopics.plots.charts import GAP_COLOURS, SIDE_COLOURS, SIDE_NAMES, Bars, Chart, Gaps, Lines, Stacks
from seedtopics.plots.style import INK, percent, plain, signed, standalone_layout, translucent, wrapped

_LABEL_LETTERS, _LINE_HEIGHT = 38, 16
_PANELS_ACROSS, _TIME_TICKS = 3, 3


def figure_of(chart: Chart) -> go.Figure:
    match chart:
        case Bars():
            figure = _bars(chart)
        case Stacks():
            figure = _stacks(chart)
        case Lines():
            figure = _lines(chart)
        case Gaps():
            figure = _gaps(chart)
    aside = " (each plot has its own scale)" if isinstance(chart, Lines) else ""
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
    figure, centres = _rows(labels, has_legend=len(sides) > 1)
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
    figure.add_scatter(x=[chart.reach], y=[0], yaxis="y2", opacity=0, hoverinfo="skip", showlegend=False)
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


def _rows(labels: Sequence[str], has_legend: bool, least_lines: int = 1) -> tuple[go.Figure, np.ndarray]:
    """Return a figure of rows, and their centres. The axis is in pixels: a name may take three lines, or be "2024"."""
    heights = np.array([6 + _LINE_HEIGHT * max(least_lines, 1 + label.count("<br>")) for label in labels])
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
    for number, line in enumerate(chart.lines):
        panel, values = {"row": number // _PANELS_ACROSS + 1, "col": number % _PANELS_ACROSS + 1}, line.values
        is_above = line.labels
        # Bars, not a filled band, which would bridge the periods that have no texts.
        band = {"color": translucent(SIDE_COLOURS[line.side], 0.16), "line_width": 0}
        figure.add_bar(x=places, y=values.width, base=values.low, width=1, marker=band, hoverinfo="skip", **panel)
        hovers = [
            plain(f"{name}: {line.shown(value)} ({line.shown(low)} to {line.shown(high)})")
            for name, value, low, high in zip(chart.periods, *values, strict=True)
        ]
        figure.add_scatter(
            x=places,
            y=values.value,
            mode="lines+markers+text",
            line_color=SIDE_COLOURS[line.side],
            marker_size=5,
            text=[plain(line.shown(values.value[place])) if place in is_above else "" for place in places],
            textposition=["top center" if is_above.get(int(place), True) else "bottom center" for place in places],
            cliponaxis=False,
            hovertext=hovers,
            hoverinfo="text",
            **panel,
        )
        form = ".1f" if line.in_points else ".0%"
        figure.update_yaxes(range=line.range, tickformat=form, nticks=4, tickfont_size=11, **panel)
    # Counted from the latest period, which the sentences are about.
    ticks = places[:: -math.ceil(len(places) / _TIME_TICKS)][::-1]
    labels = [plain(chart.periods[tick].removeprefix("week to ")) for tick in ticks]
    figure.update_xaxes(tickvals=ticks, ticktext=labels, tickangle=0, tickfont_size=11, showgrid=False, zeroline=False)
    return figure.update_annotations(font_size=13).update_layout(
        margin={"t": gap + 8, "b": 26, "r": 36}, showlegend=False
    )


def _gaps(chart: Gaps) -> go.Figure:
    labels = [wrapped(gap.label, _LABEL_LETTERS) for gap in chart.gaps]
    figure, centres = _rows(labels, has_legend=True, least_lines=2)
    for (name, colour), shift, shares in zip(
        GAP_COLOURS.items(), (-7, 7), np.array([gap[1:3] for gap in chart.gaps]).T[0], strict=True
    ):
        texts = [plain(percent(share)) for share in shares]
        figure.add_bar(
            x=shares,
            y=centres + shift,
            width=13,
            orientation="h",
            name=name,
            marker_color=colour,
            text=texts,
            textposition="outside",
            textfont_size=12,
            constraintext="none",
            cliponaxis=False,
            **_hovering(range(len(labels)), [f"{a}: {b}" for a, b in zip(labels, texts, strict=True)]),
        )
    return figure.update_layout(barmode="overlay", margin_r=44).update_xaxes(visible=False, rangemode="tozero")


def _hovering(places: Sequence[int], texts: Sequence[str]) -> dict[str, Any]:
    return {"customdata": list(places), "hovertext": texts, "hoverinfo": "text"}
