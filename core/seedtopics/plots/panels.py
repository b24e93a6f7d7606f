"""Several plots as one figure, which a browser draws much sooner than one figure each."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

Spec = dict[str, Any]

# In pixels. Margins are fixed, since Plotly draws a figure several times over to find its own.
_PLOT, _ABOVE, _BELOW = 210, 58, 64
_BETWEEN_COLUMNS = 0.12


class Panel(NamedTuple):
    """Traces that have a name are in its legend."""

    traces: Sequence[Spec]
    xaxis: Spec
    yaxis: Spec
    shapes: Sequence[Spec] = ()


def in_rows(panels: Mapping[str, Panel]) -> go.Figure:
    """Two to a row. `panels` are by title."""
    columns = min(2, len(panels))
    rows = -(-len(panels) // columns)
    height, width = rows * (_PLOT + _ABOVE + _BELOW), (1 + _BETWEEN_COLUMNS) / columns
    margin = {"l": 60, "r": 20, "t": 0, "b": 0, "autoexpand": False}
    layout: Spec = {"height": height, "margin": margin, "dragmode": False, "shapes": [], "annotations": []}
    traces = []
    for place, (title, panel) in enumerate(panels.items()):
        row, column = divmod(place, columns)
        left, top, n = column * width, 1 - row / rows - _ABOVE / height, place + 1 if place else ""
        across, up = [left, min(1, left + width - _BETWEEN_COLUMNS)], [top - _PLOT / height, top]
        layout[f"xaxis{n}"] = panel.xaxis | {"domain": across, "anchor": f"y{n}", "automargin": False}
        layout[f"yaxis{n}"] = panel.yaxis | {"domain": up, "anchor": f"x{n}", "automargin": False}
        corner = {"x": left, "y": top, "xanchor": "left", "yanchor": "bottom", "xref": "paper", "yref": "paper"}
        layout[f"legend{n}"] = {"orientation": "h", **corner}
        heading = {"text": f"<b>{title}</b>", "font": {"size": 16, "color": "#22302c"}, "xshift": -60, "yshift": 30}
        layout["annotations"].append({"showarrow": False, **heading, **corner})
        for shape in panel.shapes:
            layout["shapes"].append(shape | {"xref": f"x{n}", "yref": shape.get("yref", "y").replace("y", f"y{n}")})
        axes = {"xaxis": f"x{n}", "yaxis": f"y{n}", "legend": f"legend{n}"}
        traces += [trace | axes | {"showlegend": "name" in trace} for trace in panel.traces]
    return go.Figure(traces, layout)
