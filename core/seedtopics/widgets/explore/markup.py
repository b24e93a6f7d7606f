"""A listed text beside its tags and their evidence, and the counts of a list's topics, as HTML."""

import html
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from seedtopics.checks.answers import UNCHECKED
from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.plots.style import NO_TOPIC_COLOUR
from seedtopics.rows.selection import Selection
from seedtopics.text.markup import readable
from seedtopics.widgets.common.layout import chip

_COUNTS_SHOWN = 8


def counts_html(selection: Selection, rows: np.ndarray, colours: Mapping[str, str]) -> str:
    codebook, tagged = selection.rows.tags.codebook, selection.tagged[rows]
    counts = [(count, t.name, colours[t.id]) for count, t in zip(tagged.sum(axis=0).tolist(), codebook, strict=True)]
    counts.append((int((~tagged.any(axis=1)).sum()), no_topic_label(codebook.names), NO_TOPIC_COLOUR))
    ranked = sorted((each for each in counts if each[0]), key=lambda each: -each[0])
    chips = [f"<span>{chip(name, colour)}<b>{count:,}</b></span>" for count, name, colour in ranked]
    rest = chips[_COUNTS_SHOWN:]
    more = f"<details><summary>{len(rest)} more</summary>{' '.join(rest)}</details>" if rest else ""
    return f'<div class="counts">{" ".join(chips[:_COUNTS_SHOWN])} {more}</div>'


def text_html(selection: Selection, row: int, colours: Mapping[str, str]) -> str:
    """Return a text beside its tags, grouped by evidence. The topic that it is scored for is shown even if missing."""
    tags = selection.rows.tags
    text, has = readable(selection.rows.texts[row]), selection.tagged[row]
    columns = sorted(np.flatnonzero(has).tolist(), key=lambda column: -tags.scores[row, column])
    by_evidence = defaultdict[str, list[str]](list)
    for column in dict.fromkeys([int(selection.columns[row]), *columns]):
        topic, is_checked = tags.codebook.topics[column], selection.answers[row, column] != UNCHECKED
        name = chip(topic.name, colours[topic.id]) if has[column] else f"<i>Not tagged {html.escape(topic.name)}</i> "
        score = f"<small>{tags.scores[row, column]:.2f}{', checked' if is_checked else ''}</small>"
        by_evidence[tags.best_sentence(row, column)].append(f"<span>{name}{score}</span>")
    earned, whole = "", " ".join(text.split())
    for evidence, names in by_evidence.items():
        quoted = "" if evidence in ("", whole) else f'<q dir="auto">{html.escape(evidence)}</q>'
        earned += f"<li>{' '.join(names)}{quoted}</li>"
    return (
        f'<div class="listed"><div><p dir="auto">{html.escape(text.strip())}</p>'
        f"<small>{html.escape(selection.rows.context(row))}</small></div><ul>{earned}</ul></div>"
    )
