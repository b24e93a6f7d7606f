"""A listed text beside its tags and their evidence, and the counts of a list's topics, as HTML."""

import html
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from seedtopics.checks.answers import UNCHECKED
from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.plots.style import NO_TOPIC_COLOUR
from seedtopics.text.markup import readable
from seedtopics.widgets.common.layout import chip
from seedtopics.workspace.views.browsing import Selection

_COUNTS_SHOWN = 8


def counts_html(selection: Selection, rows: np.ndarray, colours: Mapping[str, str]) -> str:
    codebook, tagged = selection.metadata.result.tags.codebook, selection.tagged[rows]
    counts = [(count, t.name, colours[t.id]) for count, t in zip(tagged.sum(axis=0).tolist(), codebook, strict=True)]
    counts.append((int((~tagged.any(axis=1)).sum()), no_topic_label(codebook.names), NO_TOPIC_COLOUR))
    ranked = sorted((each for each in counts if each[0]), key=lambda each: -each[0])
    chips = [f"<span>{chip(name, colour)}<b>{count:,}</b></span>" for count, name, colour in ranked]
    rest = chips[_COUNTS_SHOWN:]
    more = f"<details><summary>{len(rest)} more</summary>{' '.join(rest)}</details>" * bool(rest)
    return f'<div class="counts">{" ".join(chips[:_COUNTS_SHOWN])} {more}</div>'


def text_html(selection: Selection, row: int, colours: Mapping[str, str]) -> str:
    """Tags that one sentence earned stand together. The topic that it is scored for is shown even if it is missing."""
    metadata, tags = selection.metadata, selection.metadata.result.tags
    text, has = readable(metadata.result.texts[row]), selection.tagged[row]
    columns = sorted(np.flatnonzero(has).tolist(), key=lambda column: -tags.scores[row, column])
    by_evidence = defaultdict[str, list[str]](list)
    for column in dict.fromkeys([int(selection.columns[row]), *columns]):
        topic, is_checked = tags.codebook.topics[column], selection.answers[row, column] != UNCHECKED
        name = chip(topic.name, colours[topic.id]) if has[column] else f"<i>Not tagged {html.escape(topic.name)}</i> "
        score = f"<small>{tags.scores[row, column]:.2f}{', checked' * bool(is_checked)}</small>"
        by_evidence[tags.best_sentence(row, column)].append(f"<span>{name}{score}</span>")
    earned, whole = "", " ".join(text.split())
    for evidence, names in by_evidence.items():
        quoted = "" if evidence in ("", whole) else f'<q dir="auto">{html.escape(evidence)}</q>'
        earned += f"<li>{' '.join(names)}{quoted}</li>"
    context = " · ".join(f"{name}: {cell}" for name, cell in metadata.result.context(row, metadata.files).items())
    return (
        f'<div class="listed"><div><p dir="auto">{html.escape(text.strip())}</p>'
        f"<small>{html.escape(context)}</small></div><ul>{earned}</ul></div>"
    )
