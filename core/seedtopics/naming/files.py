"""The files that naming reads: topics, candidates and titles."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.tables.cells import tidy_id
from seedtopics.tables.columns import find_column
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.named_columns import read_columns
from seedtopics.tables.numbers import read_numbers
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.tables.reader import TableReader
from seedtopics.text.words import WORD

ID_HEADERS = ("topic_id", "id", "topic")
NAME_HEADERS = ("label", "labels", "candidate")
TERM_HEADERS = ("terms", "words", "top terms", "keywords")
_WEIGHT_HEADERS = ("weights", "probabilities")
_TITLE_HEADERS = ("title", "titles", "page_title")
_RANK_HEADERS = ("pagerank", "log10_pagerank")
_AS_GENSIM_PRINTS = re.compile(r'(\d*\.\d+)\*"([^"]+)"')


def parse_topics(source: Source, name: str, overrides: Overrides = NO_OVERRIDES) -> list[TopicTerms]:
    topics: dict[str, TopicTerms] = {}
    table = read_columns(source, name, [ID_HEADERS, TERM_HEADERS], [_WEIGHT_HEADERS], overrides, lists=[TERM_HEADERS])
    for id, listed, weights in table.frame.to_numpy():
        if printed := _AS_GENSIM_PRINTS.findall(listed):
            weights, listed = (", ".join(parts) for parts in zip(*printed, strict=True))
        id, terms = tidy_id(id), _split_terms(listed)
        if not id or id in topics:
            raise SeedtopicsError(f"In “{name}”, the topic id “{id}” is blank or used twice; give each topic its own.")
        if not terms:
            raise SeedtopicsError(f"The topic “{id}” in “{name}” has no terms; list them, with spaces between.")
        topics[id] = TopicTerms(id, terms, _weights(weights, len(terms), f"the topic “{id}” in “{name}”"))
    return list(topics.values())


def _split_terms(cell: str) -> list[str]:
    """Spaces separate them, unless commas, semicolons or bars do."""
    pieces = re.split(r"[,;|]" if re.search(r"[^\W\d]['\"]?\s*[,;|]", cell) else r"\s", cell)
    return ["_".join(piece.strip().strip("[]'\"").lower().split()) for piece in pieces if WORD.search(piece)]


def _weights(cell: str, count: int, whose: str) -> list[float] | None:
    if not cell.strip():
        return None
    pieces = re.split(r",?\s+|[;|]\s*", cell.strip().strip("[]"))
    pieces = pieces if len(pieces) == count else cell.strip().strip("[]").split(",")
    weights = read_numbers(pd.Series(pieces))
    if len(weights) != count or not weights.between(0, 1e300).all() or not weights.sum() > 0:
        raise SeedtopicsError(
            f"Cannot read the weights of {whose}; give a number of 0 or more for each of its {count} terms."
        )
    return [float(weight) for weight in weights]


def parse_candidates(source: Source, name: str, topic_ids: Collection[str]) -> dict[str, list[str]]:
    """By topic id, as they were written. A repeated row counts once."""
    given: dict[str, list[str]] = {}
    for id, label in read_columns(source, name, [ID_HEADERS, NAME_HEADERS]).frame.to_numpy():
        id, label = tidy_id(id), label.strip()
        if id not in topic_ids:
            raise SeedtopicsError(
                f"“{name}” has a label for the topic “{id}”, which the topics file lacks; check its id."
            )
        if label and label not in given.setdefault(id, []):
            given[id].append(label)
    if not given:
        raise SeedtopicsError(f"“{name}” has no labels; put one in each row.")
    return given


def parse_titles(source: Source, name: str) -> dict[str, float]:
    """Each title's PageRank, or NaN. Only the order of PageRanks matters, so they may be logarithms."""
    frame = TableReader(source, name, (*_TITLE_HEADERS, *_RANK_HEADERS)).read().frame
    titles, ranks = find_column(frame, _TITLE_HEADERS) or frame.columns[0], find_column(frame, _RANK_HEADERS)
    if not any(character.isalpha() for title in frame[titles] for character in title):
        raise SeedtopicsError(
            f"“{name}” has no titles in “{titles}”; give it a column called title, with one in each row."
        )
    numbers = read_numbers(frame[ranks]) if ranks else np.full(len(frame), np.nan)
    return dict(zip(frame[titles], map(float, numbers), strict=True))
