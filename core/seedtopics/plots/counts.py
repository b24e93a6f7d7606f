"""How many texts have each topic."""

from collections.abc import Sequence

import plotly.graph_objects as go

from seedtopics.plots.style import NO_TOPIC_COLOUR, percent, plain


def topic_bars(
    names: Sequence[str], counts: Sequence[int], colours: Sequence[str], without_topic: int, total: int
) -> go.Figure:
    """Largest first, then "No topic". Shares are of `total`."""
    bars = sorted(zip(names, counts, colours, strict=True), key=lambda bar: -bar[1])
    bars.append(("No topic", without_topic, NO_TOPIC_COLOUR))
    labels, sizes = [plain(bar[0]) for bar in bars], [bar[1] for bar in bars]
    # Positions, not names, make the axis: a topic may be called "2024" or "No topic".
    positions = list(range(len(bars)))
    figure = go.Figure(
        go.Bar(
            x=sizes,
            y=positions,
            orientation="h",
            marker_color=[bar[2] for bar in bars],
            text=[f"{size:,} · {plain(percent(size / total))}" for size in sizes],
            textposition="outside",
            cliponaxis=False,
            customdata=labels,
            hovertemplate="%{customdata}: %{x:,} texts<extra></extra>",
        )
    )
    figure.update_yaxes(tickvals=positions, ticktext=labels, autorange="reversed", showgrid=False, zeroline=False)
    figure.update_xaxes(visible=False, range=[0, max(*sizes, 1)])
    figure.update_yaxes(tickfont={"size": 14, "color": "#22302c"})
    # The right margin holds the longest bar's count.
    figure.update_layout(
        height=30 + 38 * len(bars), margin={"l": 0, "r": 110, "t": 0, "b": 0}, dragmode=False, font_size=14
    )
    return figure
