"""The files that labelling reads: topics, candidates and titles."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.tables.columns import find_column
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.tables.reader import TableReader
from seedtopics.text.words import WORD

ID_NAMES = ("topic_id", "id", "topic")
LABEL_NAMES = ("label", "labels", "candidate")
TERM_NAMES = ("terms", "words", "top terms", "keywords")
_WEIGHT_NAMES = ("weights", "probabilities")
_RANK_NAMES = ("pagerank", "log10_pagerank")
_AS_GENSIM_PRINTS = re.compile(r'(\d*\.\d+)\*"([^"]+)"')


def read_columns(
    source: Source,
    name: str,
    needed: Sequence[Sequence[str]],
    optional: Sequence[Sequence[str]] = (),
    overrides: Overrides = NO_OVERRIDES,
) -> pd.DataFrame:
    """Each column is given as the names that it may have, and comes back under the first. A missing one is blank."""
    expected = [spelling for names in (*needed, *optional) for spelling in names]
    frame = TableReader(source, name, expected, TERM_NAMES, overrides).read().frame
    found = {names[0]: find_column(frame, names) for names in (*needed, *optional)}
    if missing := [names[0] for names in needed if found[names[0]] is None]:
        wanted = ", ".join(names[0] for names in needed)
        raise SeedtopicsError(f"“{name}” has no column “{missing[0]}”; give it a header row with {wanted}.")
    return pd.DataFrame({role: frame[column] if column else "" for role, column in found.items()})


def tidy_id(cell: str) -> str:
    """A spreadsheet may write 7 as 7.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", cell.strip())


def parse_topics(source: Source, name: str, overrides: Overrides = NO_OVERRIDES) -> list[TopicTerms]:
    topics: dict[str, TopicTerms] = {}
    for id, listed, weights in read_columns(
        source, name, [ID_NAMES, TERM_NAMES], [_WEIGHT_NAMES], overrides
    ).to_numpy():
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
    weights = pd.to_numeric(pd.Series(pieces).str.replace(",", "."), errors="coerce")
    if len(weights) != count or not weights.between(0, 1e300).all() or not weights.sum() > 0:
        raise SeedtopicsError(
            f"Cannot read the weights of {whose}; give a number of 0 or more for each of its {count} terms."
        )
    return [float(weight) for weight in weights]


def parse_candidates(source: Source, name: str, topic_ids: Collection[str]) -> dict[str, list[str]]:
    """By topic id, as they were written. A repeated row counts once."""
    given: dict[str, list[str]] = {}
    for id, label in read_columns(source, name, [ID_NAMES, LABEL_NAMES]).to_numpy():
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
    frame = TableReader(source, name, ("title", "titles", *_RANK_NAMES)).read().frame
    titles, ranks = find_column(frame, ("title", "titles")) or frame.columns[0], find_column(frame, _RANK_NAMES)
    if not any(character.isalpha() for title in frame[titles] for character in title):
        raise SeedtopicsError(
            f"“{name}” has no titles in “{titles}”; give it a column called title, with one in each row."
        )
    numbers = (
        pd.to_numeric(frame[ranks].str.replace(",", "."), errors="coerce") if ranks else np.full(len(frame), np.nan)
    )
    return dict(zip(frame[titles], map(float, numbers), strict=True))
