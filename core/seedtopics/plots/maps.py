"""The t-SNE maps of a model's stages, side by side."""

import textwrap
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.plots.style import NO_TOPIC_COLOUR, plain, standalone_layout, wrapped

STAGES = ("By wording (embeddings)", "Spread out (calibrated)", "By topic (latent means)")


def stage_maps(
    places: np.ndarray,
    texts: Sequence[str],
    tagged: np.ndarray,
    scores: np.ndarray,
    names: Sequence[str],
    colours: Sequence[str],
) -> go.Figure:
    """A text has the colour of its surest topic, and is a cross if it has several. Its `customdata` is its position.

    `places` is (stages, texts, 2), and may lack the later stages.
    """
    counts, surest = tagged.sum(axis=1), (scores + tagged).argmax(axis=1)
    untagged = no_topic_label(names)
    series = [(untagged, NO_TOPIC_COLOUR, counts == 0)]
    series += [(name, colours[column], (counts > 0) & (surest == column)) for column, name in enumerate(names)]
    titles = (", ".join(np.array(names)[has]) or untagged for has in tagged)
    hovers = np.array(list(map(_hover, texts, titles)), object)
    figure = make_subplots(1, len(STAGES), subplot_titles=STAGES, horizontal_spacing=0.015)
    for stage, (across, up) in enumerate(places.transpose(0, 2, 1)):
        for number, (name, colour, members) in enumerate(series):
            # Those with one topic come first, since the legend shows a series' first symbol.
            points = np.flatnonzero(members)[np.argsort(counts[members] > 1, kind="stable")]
            marker = {
                "color": colour,
                "size": np.where(counts[points] > 1, 9, 6),
                "opacity": 0.8,
                "line_width": 0,
                "symbol": np.where(counts[points] > 1, "x", "circle"),
            }
            trace = go.Scattergl(
                x=across[points],
                y=up[points],
                mode="markers",
                marker=marker,
                customdata=points.tolist(),
                hovertext=hovers[points],
                hoverinfo="text",
                name=wrapped(name, 32),
                legendgroup=str(number),
                showlegend=stage == 0,
            )
            figure.add_trace(trace, 1, stage + 1)
    figure.update_layout(standalone_layout(450), overwrite=True)
    legend = {"y": -0.01, "yanchor": "top", "yref": "paper", "itemsizing": "constant"}
    figure.update_layout(dragmode="lasso", legend=legend, hoverlabel={"align": "left", "bgcolor": "white"})
    figure.update_layout(margin_t=56)
    frame = {"showticklabels": False, "showgrid": False, "zeroline": False, "fixedrange": False}
    frame |= {"showline": True, "mirror": True}
    return figure.update_xaxes(**frame, linecolor="#dcd9cf").update_yaxes(**frame, linecolor="#dcd9cf")


def _hover(text: str, title: str) -> str:
    lines = textwrap.wrap(" ".join(text[:400].split()), 52, max_lines=5, placeholder="…")
    return "<br>".join([f"<b>{wrapped(title, 52)}</b>", *map(plain, lines)])
