"""Topics' colours, and users' text inside figures."""

import colorsys
import html
import math
import textwrap
from collections.abc import Mapping
from itertools import chain, count
from typing import Any

from seedtopics.codebook.topics import Codebook

# Neighbours differ in lightness as well as hue, which helps colour-blind readers.
_PALETTE = (
    "#2f6fae", "#e08a1e", "#1f8a70", "#c8475a", "#7a5aa6", "#5bb0d8",
    "#8a5a34", "#d981b5", "#8fa31e", "#24406b", "#d4b62c", "#7d2447",
)  # fmt: skip
NO_TOPIC_COLOUR = "#a9aca6"
# Blue and orange differ for every kind of colour blindness.
FOR_COLOUR, AGAINST_COLOUR, MIXED_COLOUR = "#2f7ec7", "#e5801a", "#98a19d"
INK, PAPER = "#22302c", "#fdfcf9"
# Plotly's tools, cut down to the one that saves a picture.
PICTURE_BUTTON = {
    "displaylogo": False,
    "modeBarButtons": [["toImage"]],
    "toImageButtonOptions": {"filename": "chart", "scale": 3},
}
_GOLDEN_TURN = 0.381966
# The places in the palette whose shades can still be told apart.
_DISTINCT_HUES = (0, 1, 2, 3, 4, 8, 7, 6)
_DARKEST, _LIGHTEST = 0.3, 0.68


def topic_colour(place: int) -> str:
    """The colour at a place in the palette, which has no end."""
    if place < len(_PALETTE):
        return _PALETTE[place]
    return _hex(place * _GOLDEN_TURN % 1, (0.38, 0.5, 0.62)[place % 3], 0.5)


def codebook_colours(codebook: Codebook, places: Mapping[str, int]) -> dict[str, str]:
    """By topic id, given their places in the palette. A group's topics are shades of a colour that no other has."""
    colours = {id: topic_colour(place) for id, place in places.items()}
    taken = {places[topic.id] for topic in codebook if not topic.group}
    free = (place for place in chain(_DISTINCT_HUES, count(len(_PALETTE))) if place not in taken)
    for columns, place in zip(codebook.groups.values(), free, strict=False):
        hue, _, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(topic_colour(place)[1:])))
        for number, column in enumerate(columns):
            lightness = _DARKEST + (_LIGHTEST - _DARKEST) * (number + 0.3) / (len(columns) - 0.4)
            colours[codebook.ids[column]] = _hex(hue, lightness, saturation)
    return colours


def _hex(hue: float, lightness: float, saturation: float) -> str:
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in colorsys.hls_to_rgb(hue, lightness, saturation))


def plain(text: str) -> str:
    """Keep Plotly from reading text as HTML or LaTeX."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def wrapped(text: str, letters: int) -> str:
    """`plain`, on as many lines as it takes: two names that were cut could look alike."""
    return "<br>".join(map(plain, textwrap.wrap(text, letters)))


def signed(points: float) -> str:
    digits = 3 if 0.0005 <= abs(points) < 0.005 else 2
    return "–" if math.isnan(points) else f"{points:+z.{digits}f}".replace("-", "−")


def percent(share: float) -> str:
    if math.isnan(share):
        return "–"
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def points_range(low: float, high: float) -> str:
    """The ends of a share's interval, such as "27 to 35"."""
    return f"{100 * low:.0f} to {100 * high:.0f}"


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(channel) for channel in bytes.fromhex(colour[1:]))}, {opacity})"


def standalone_layout(height: int) -> dict[str, Any]:
    """For a figure that must look the same in the app and outside it."""
    axis = {"gridcolor": "#e6e3da", "zerolinecolor": "#a9aca6", "automargin": True, "fixedrange": True}
    axis |= {"ticklabelstandoff": 5, "ticks": ""}
    return {
        "template": {"layout": {"xaxis": axis, "yaxis": axis}},
        "height": height,
        "margin": {"l": 10, "r": 20, "t": 36, "b": 30},
        "font": {"family": "Source Sans, system-ui, sans-serif", "size": 13, "color": INK},
        "paper_bgcolor": PAPER,
        "modebar": {"bgcolor": PAPER, "color": "#5d6965", "activecolor": "#1f6f5c"},
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "legend": {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top", "traceorder": "normal"},
    }
