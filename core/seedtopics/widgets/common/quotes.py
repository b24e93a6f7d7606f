"""A text with its evidence marked."""

import html
from collections.abc import Sequence

from seedtopics.codebook.topics import Topic
from seedtopics.plots.style import NO_TOPIC_COLOUR
from seedtopics.text.markup import readable_line
from seedtopics.widgets.common.layout import chip
from seedtopics.workspace.runs.results import RunResult

_CONTEXT_CHARACTERS = 140


def quote(
    result: RunResult,
    row: int,
    column: int | None,
    colours: dict[str, str],
    topics: Sequence[Topic],
    details: list[str],
) -> str:
    """Return HTML for a text, with its best sentence for one topic marked, and topics and details below."""
    tags, text = result.tags, readable_line(result.texts[row])
    evidence = "" if column is None else tags.best_sentence(row, column)
    colour = NO_TOPIC_COLOUR if column is None else colours[tags.codebook.ids[column]]
    chips = "".join(chip(topic.name, colours[topic.id]) for topic in topics)
    footer = f"<footer>{chips} {html.escape(' · '.join(details))}</footer>"
    before, marked, after = map(html.escape, excerpt(text, evidence, _CONTEXT_CHARACTERS, 2 * _CONTEXT_CHARACTERS))
    return f'<div class="quote" style="--topic:{colour}">{before}<mark>{marked}</mark>{after}{footer}</div>'


def excerpt(text: str, evidence: str, most_before: int, most_after: int) -> tuple[str, str, str]:
    """Return what comes before the evidence, the evidence and what follows, with each side cut to a length."""
    before, marked, after = text.partition(evidence) if evidence and evidence in text else ("", "", text)
    if len(before) > most_before:
        before = "…" + before[-most_before:]
    if len(after) > most_after:
        after = after[:most_after] + "…"
    return before, marked, after
