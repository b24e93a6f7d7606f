"""Reading the output of `tag` or `apply`, or the app's coded file, as tagged rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.sentiment import SENTIMENT_NAMES, Sentiments
from seedtopics.analysis.tagged_file import tagged_scores, tagged_topics, unscored_rows
from seedtopics.checks.answers import UNCHECKED
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.listing import quoted
from seedtopics.rows.source_file import SourceFile
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import find_column
from seedtopics.tables.numbers import read_numbers
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tables.tagged import (
    EVIDENCE_PREFIX,
    HAS_PREFIX,
    NON_ANSWER_COLUMN,
    SENTIMENT_PREFIX,
    TAUGHT_COLUMN,
    THRESHOLD,
    TOPICS_COLUMN,
)
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import BLANK_KEY, is_blank, text_keys
from seedtopics.text.markup import readable_line
from seedtopics.text.non_answers import texts_of


def described_topics(results: pd.DataFrame, codebook: Codebook | None) -> Codebook:
    """Return the tagged file's topics, with what the codebook says of those that it has."""
    known = {name_key(topic.name): topic for topic in codebook or ()}
    return Codebook(replace(known.get(name_key(each.name), each), name=each.name) for each in tagged_topics(results))


def tagged_source(
    name: str, table: Table, roles: ColumnRoles, results: pd.DataFrame, non_answers: Sequence[str]
) -> SourceFile:
    """Return a tagged file, whose own columns say which rows are non-answers and which were never tagged.

    `results` has its tags under their plain names.
    """
    is_non_answer, is_unscored = _non_answers(results), unscored_rows(results)
    written = np.array([not is_blank(text) for text in texts_of(table.frame, roles.text_columns)])
    marked, untagged = (
        np.flatnonzero(rows).tolist() for rows in (is_non_answer, is_unscored & written & ~is_non_answer)
    )
    return SourceFile(name, table, roles, non_answers, non_answer_rows=marked, left_out_rows=untagged)


def _non_answers(results: pd.DataFrame) -> np.ndarray:
    column = find_column(results, [NON_ANSWER_COLUMN])
    return np.asarray(read_numbers(results[column]) == 1) if column else np.zeros(len(results), dtype=bool)


def _rows(tags: Tags, file: SourceFile, results: pd.DataFrame) -> TaggedRows:
    """Return the rows. The app's coded file has a 0 under each topic for a non-answer if those are in its base."""
    marks = results.loc[_non_answers(results), [column for column in results if column.startswith(HAS_PREFIX)]]
    return TaggedRows(tags, [file], counts_non_answers=bool((marks != "").any(axis=None)))


def scored_rows(file: SourceFile, results: pd.DataFrame, codebook: Codebook) -> TaggedRows:
    """Return a tagged file's rows, with tags from the scores alone."""
    scores = tagged_scores(results) * ~file.is_blank[:, None]
    return _rows(Tags(codebook, text_keys(file.texts), scores, np.broadcast_to(-1, scores.shape), []), file, results)


def reported_rows(file: SourceFile, results: pd.DataFrame, codebook: Codebook) -> TaggedRows:
    """Return a tagged file's rows, with the tags that were left under `topics`. Evidence defaults to the whole text."""
    keys, scores, answers = text_keys(file.texts), tagged_scores(results), None
    tagged = scores >= THRESHOLD
    if column := find_column(results, [TOPICS_COLUMN]):
        matched = match_labels(label_values(results[column], codebook), codebook, {})
        if unknown := [label for label, id in matched.items() if id is None]:
            raise SeedtopicsError(
                f"Under “{column}” is {quoted(unknown, 5)}, which no score: column is named after; "
                f"correct it to one of {quoted(codebook.names, 30)}."
            )
        tagged = label_matrix(list(results[column]), codebook, matched) & ~file.is_blank[:, None]
    differs = tagged != (scores >= THRESHOLD)
    if column := find_column(results, [TAUGHT_COLUMN]):
        is_taught = (read_numbers(results[column]) == 1).to_numpy()[:, None]
        answers, differs = np.where(is_taught, tagged, UNCHECKED).astype(np.int8), differs & ~is_taught
    # Any other difference is a correction that was typed into the file.
    scores = np.where(differs, tagged, scores) * (keys != BLANK_KEY)[:, None]
    whole = pd.Series(map(readable_line, file.texts), results.index, dtype="str")
    passages = pd.concat([cells.mask(cells == "", whole) for cells in _by_topic(results, EVIDENCE_PREFIX, codebook)])
    places, sentences = pd.factorize(passages)
    tags = Tags(codebook, keys, scores, places.reshape(len(codebook), -1).T, list(sentences), answers)
    return _rows(tags, file, results)


def written_sentiments(results: pd.DataFrame, rows: TaggedRows) -> Sentiments | None:
    """Return the sentiments in a coded file from the app, if it has any."""
    tags, signs = rows.tags, {name_key(name): sign for sign, name in SENTIMENT_NAMES.items()}
    read = np.transpose(
        [cells.map(name_key).map(signs) for cells in _by_topic(results, SENTIMENT_PREFIX, tags.codebook)]
    )
    places, columns = np.nonzero(pd.notna(read) & tags.tagged)
    return Sentiments(places, columns, read[places, columns].astype(float), rows.base.weights) if len(places) else None


def _by_topic(results: pd.DataFrame, prefix: str, codebook: Codebook) -> list[pd.Series]:
    columns, blank = {name_key(column): column for column in results}, pd.Series("", results.index, dtype="str")
    found = (columns.get(name_key(prefix + name)) for name in codebook.names)
    return [results[column] if column else blank for column in found]
