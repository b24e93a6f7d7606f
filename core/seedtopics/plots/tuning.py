"""The Tune page's figures, after the paper's Figures 3 and 4."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from seedtopics.analysis.intervals import Interval
from seedtopics.plots.panels import Panel

_INK = "#22302c"
# Each differs in its dash too, so that colour is never the only sign.
_LINES = {"Precision": ("#3d5a80", "dash"), "Recall": ("#b5651d", "dot"), "F1": ("#1f6f5c", "solid")}
_PERCENT = {"tickformat": ".0%", "zeroline": False}


def measure_curves(symbol: str, values: Sequence[float], measures: Mapping[str, Interval], shown: int) -> Panel:
    """Each measure against γ or ω, with its interval as a band."""
    traces = []
    for name, interval in measures.items():
        colour, dash = _LINES[name]
        places = np.flatnonzero(~np.isnan(interval.value))
        value, low, high = (part[places].tolist() for part in interval)
        xs = places.tolist()
        traces.append(_band([*xs, *xs[::-1]], [*high, *low[::-1]], colour))
        traces.append(
            {
                "x": xs,
                "y": value,
                "name": name,
                "mode": "lines+markers",
                "line": {"color": colour, "dash": dash},
                "customdata": list(zip(low, high, strict=True)),
                "hovertemplate": "%{y:.1%} (%{customdata[0]:.0%} to %{customdata[1]:.0%})",
            }
        )
    return Panel(traces, _steps(symbol, values), _PERCENT, [_rule(shown)])


def count_curve(symbol: str, values: Sequence[float], counts: np.ndarray, shown: int, colour: str) -> Panel:
    places = np.flatnonzero(~np.isnan(counts))
    trace = {"x": places.tolist(), "y": counts[places].tolist(), "mode": "lines+markers", "line": {"color": colour}}
    trace |= {"hovertemplate": "%{y:,} tags<extra></extra>"}
    return Panel([trace], _steps(symbol, values), {"rangemode": "tozero"}, [_rule(shown)])


def f1_heat_map(gammas: Sequence[float], omegas: Sequence[float], f1: Interval, shown: tuple[int, int]) -> Panel:
    """`f1` is (γ, ω). A point that is not fitted yet is blank."""
    percent = (100 * np.stack(f1, axis=2).transpose(1, 0, 2)).round(1)
    trace = {
        "type": "heatmap",
        "z": percent[..., 0].tolist(),
        "text": [["" if np.isnan(value) else f"{value:.0f}" for value in row] for row in percent[..., 0]],
        "customdata": percent[..., 1:].tolist(),
        "colorscale": [[0, "#f2f0e9"], [1, "#1f6f5c"]],
        "showscale": False,
        "texttemplate": "%{text}",
        "textfont": {"size": 12},
        "hovertemplate": "F1 %{z}% (%{customdata[0]} to %{customdata[1]})<extra></extra>",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
    }
    x, y = shown
    frame = {"type": "rect", "x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5, "line": {"color": _INK}}
    return Panel([trace], _steps("γ", gammas, 0.5), _steps("ω", omegas, 0.5), [frame])


def precision_recall_curve(
    thresholds: np.ndarray, precision: np.ndarray, recall: np.ndarray, shown: tuple[Interval, Interval], colour: str
) -> Panel:
    """The curve as the threshold moves. `shown` is the present precision and recall."""

    def bars(interval: Interval) -> dict[str, Any]:
        above, below = float(interval.high - interval.value), float(interval.value - interval.low)
        return {"array": [above], "arrayminus": [below], "symmetric": False, "color": _INK, "thickness": 1}

    figures = "recall %{x:.0%}, precision %{y:.0%}<extra></extra>"
    curve = {"x": recall.tolist(), "y": precision.tolist(), "mode": "lines", "line": {"color": colour}}
    curve |= {"customdata": thresholds.tolist(), "hovertemplate": "Threshold %{customdata}: " + figures}
    point: dict[str, Any] = {"x": [float(shown[1].value)], "y": [float(shown[0].value)], "mode": "markers"}
    point |= {"marker": {"size": 10, "color": _INK}, "error_x": bars(shown[1]), "error_y": bars(shown[0])}
    point |= {"hovertemplate": "Now: " + figures}
    across, up = ({"title": {"text": title}, "range": [0, 1.03], **_PERCENT} for title in ("Recall", "Precision"))
    return Panel([curve, point], across, up)


def backend_histograms(counts: np.ndarray) -> Panel:
    """`counts` is (zero-shot and seeded, bins). Most sentences score near 0, so the axis is logarithmic."""
    middles = ((np.arange(counts.shape[1]) + 0.5) / counts.shape[1]).tolist()
    backends = {"Meaning (ω = 1)": "#3d5a80", "Exact words (ω = 0)": "#d9a05b"}
    traces = [
        {"type": "bar", "x": middles, "y": bins.tolist(), "name": name, "marker": {"color": colour}}
        for bins, (name, colour) in zip(counts, backends.items(), strict=True)
    ]
    sentences = {"type": "log", "dtick": 1, "title": {"text": "Sentences"}}
    return Panel(traces, {"title": {"text": "Score"}, "range": [0, 1]}, sentences)


def _steps(symbol: str, values: Sequence[float], margin: float = 0.2) -> dict[str, Any]:
    """An axis with the slider's steps, evenly spaced."""
    ticks = {"tickvals": list(range(len(values))), "ticktext": [f"{value:g}" for value in values]}
    span = [-margin, len(values) - 1 + margin]
    return {"title": {"text": symbol}, "range": span, "showgrid": False, "zeroline": False, **ticks}


def _band(xs: list[int], ys: list[float], colour: str) -> dict[str, Any]:
    fill = {"fill": "toself", "fillcolor": colour, "opacity": 0.12, "mode": "none"}
    return {"x": xs, "y": ys, "hoverinfo": "skip", **fill}


def _rule(place: int) -> dict[str, Any]:
    ends = {"x0": place, "x1": place, "y0": 0, "y1": 1, "yref": "y domain"}
    return {"type": "line", "line": {"color": _INK, "width": 1}, **ends}
