"""Topics' colours, and users' text inside figures."""

import colorsys
import html

# Neighbours differ in lightness as well as hue, which helps colour-blind readers.
_PALETTE = (
    "#2f6fae", "#e08a1e", "#1f8a70", "#c8475a", "#7a5aa6", "#5bb0d8",
    "#8a5a34", "#d981b5", "#8fa31e", "#24406b", "#d4b62c", "#7d2447",
)  # fmt: skip
NO_TOPIC_COLOUR = "#a9aca6"
_GOLDEN_TURN = 0.381966


def topic_colour(place: int) -> str:
    """The colour at a place in the palette, which has no end."""
    if place < len(_PALETTE):
        return _PALETTE[place]
    channels = colorsys.hls_to_rgb(place * _GOLDEN_TURN % 1, (0.38, 0.5, 0.62)[place % 3], 0.5)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def plain(text: str) -> str:
    """Keep Plotly from reading text as HTML or LaTeX."""
    return html.escape(text, quote=False).replace("$", "&#36;")
