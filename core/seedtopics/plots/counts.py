"""How many texts have each topic."""

from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.plots.style import NO_TOPIC_COLOUR, percent, plain, standalone_layout


class Size(NamedTuple):
    """A share, which may be weighted, and a count of texts, which never is."""

    texts: int
    share: float


class GroupBar(NamedTuple):
    """A group's bar. Its texts have any of the topics in its `columns`, which are shown if it `is_open`."""

    name: str
    size: Size
    columns: Sequence[int]
    is_open: bool


class _Bar(NamedTuple):
    label: str
    size: Size
    colour: str
    stub: int
    thickness: float = 0.8


def topic_bars(
    names: Sequence[str],
    sizes: Sequence[Size],
    colours: Sequence[str],
    without_topic: Size,
    groups: Sequence[GroupBar] = (),
) -> go.Figure:
    """Draw the largest bars first, each group above its topics, and then "No topic".

    A bar's `customdata` is its place among the topics, the groups and "No topic".
    """
    topics = dict(enumerate(map(_Bar, map(plain, names), sizes, colours, range(len(names)))))
    blocks = []
    for stub, group in enumerate(groups, start=len(names)):
        members = [topics.pop(column)._replace(thickness=0.45) for column in group.columns]
        head = _Bar(f"<b>{plain(group.name)}</b>", group.size, members[0].colour, stub)
        blocks.append([head, *sorted(members, key=lambda bar: -bar.size.share)] if group.is_open else [head])
    # Beside groups, a topic that has none would otherwise look like one of the group above.
    blocks += [[bar._replace(label=f"<b>{bar.label}</b>") if groups else bar] for bar in topics.values()]
    bars = [bar for block in sorted(blocks, key=lambda block: -block[0].size.share) for bar in block]
    untagged = no_topic_label([*names, *(group.name for group in groups)])
    bars.append(_Bar(untagged, without_topic, NO_TOPIC_COLOUR, len(names) + len(groups)))
    labels, shares = [bar.label for bar in bars], [bar.size.share for bar in bars]
    # Positions, not names, make the axis: a topic may be called "2024", or as its group is.
    positions = list(range(len(bars)))
    figure = go.Figure(
        go.Bar(
            x=shares,
            y=positions,
            orientation="h",
            marker_color=[bar.colour for bar in bars],
            width=[bar.thickness for bar in bars],
            text=[f"{bar.size.texts:,} · {plain(percent(bar.size.share))}" for bar in bars],
            textposition="outside",
            constraintext="none",
            cliponaxis=False,
            customdata=[bar.stub for bar in bars],
            hovertext=[f"{bar.label}: {bar.size.texts:,} texts" for bar in bars],
            hovertemplate="%{hovertext}<extra></extra>",
        ),
        standalone_layout(30 + (30 if groups else 38) * len(bars)),
    )
    figure.update_yaxes(tickvals=positions, ticktext=labels, autorange="reversed", showgrid=False, zeroline=False)
    figure.update_xaxes(visible=False, range=[0, max(shares) or 1])
    # The right margin holds the longest bar's count.
    return figure.update_layout(margin={"l": 0, "r": 110, "t": 22, "b": 0}, dragmode=False, font_size=14)
