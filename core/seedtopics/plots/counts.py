"""How many texts have each topic."""

from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.plots.style import NO_TOPIC_COLOUR, percent, plain, standalone_layout


class GroupBar(NamedTuple):
    """A group's bar. `texts` have any of the topics in its `columns`, which are shown if it `is_open`."""

    name: str
    texts: float
    columns: Sequence[int]
    is_open: bool


class _Bar(NamedTuple):
    label: str
    texts: float
    colour: str
    stub: int
    thickness: float = 0.8


def topic_bars(
    names: Sequence[str],
    counts: Sequence[float],
    colours: Sequence[str],
    without_topic: float,
    total: int,
    groups: Sequence[GroupBar] = (),
) -> go.Figure:
    """Draw the largest bars first, each group above its topics, and then "No topic". Shares are of `total`.

    A bar's `customdata` is its place among the topics, the groups and "No topic".
    """
    topics = dict(enumerate(map(_Bar, map(plain, names), counts, colours, range(len(names)))))
    blocks = []
    for stub, group in enumerate(groups, start=len(names)):
        members = [topics.pop(column)._replace(thickness=0.45) for column in group.columns]
        head = _Bar(f"<b>{plain(group.name)}</b>", group.texts, members[0].colour, stub)
        blocks.append([head, *sorted(members, key=lambda bar: -bar.texts)] if group.is_open else [head])
    # Beside groups, a topic that has none would otherwise look like one of the group above.
    blocks += [[bar._replace(label=f"<b>{bar.label}</b>") if groups else bar] for bar in topics.values()]
    bars = [bar for block in sorted(blocks, key=lambda block: -block[0].texts) for bar in block]
    untagged = no_topic_label([*names, *(group.name for group in groups)])
    bars.append(_Bar(untagged, without_topic, NO_TOPIC_COLOUR, len(names) + len(groups)))
    labels, sizes = [bar.label for bar in bars], [bar.texts for bar in bars]
    # Positions, not names, make the axis: a topic may be called "2024", or as its group is.
    positions = list(range(len(bars)))
    figure = go.Figure(
        go.Bar(
            x=sizes,
            y=positions,
            orientation="h",
            marker_color=[bar.colour for bar in bars],
            width=[bar.thickness for bar in bars],
            text=[f"{size:,.0f} · {plain(percent(size / total))}" for size in sizes],
            textposition="outside",
            constraintext="none",
            cliponaxis=False,
            customdata=[bar.stub for bar in bars],
            hovertext=labels,
            hovertemplate="%{hovertext}: %{x:,.0f} texts<extra></extra>",
        ),
        standalone_layout(30 + (30 if groups else 38) * len(bars)),
    )
    figure.update_yaxes(tickvals=positions, ticktext=labels, autorange="reversed", showgrid=False, zeroline=False)
    figure.update_xaxes(visible=False, range=[0, max(*sizes, 1)])
    # The right margin holds the longest bar's count.
    return figure.update_layout(margin={"l": 0, "r": 110, "t": 22, "b": 0}, dragmode=False, font_size=14)
