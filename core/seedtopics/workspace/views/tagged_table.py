"""A tagged file, seen as a project's run is, so that the same code reports on both."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.sentiment import SENTIMENT_NAMES, Sentiments
from seedtopics.analysis.tagged_file import tagged_scores, tagged_topics
from seedtopics.checks.answers import UNCHECKED
from seedtopics.checks.label_column import label_matrix, match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import ColumnRoles, find_column, joined_texts
from seedtopics.tables.numbers import read_numbers
from seedtopics.tables.reader import Table
from seedtopics.tables.tagged import EVIDENCE_PREFIX, SENTIMENT_PREFIX, TAUGHT_COLUMN, THRESHOLD, TOPICS_COLUMN
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import BLANK_KEY, text_keys
from seedtopics.text.markup import readable_line
from seedtopics.workspace.files import text_sources
from seedtopics.workspace.store.schema import DataFile, Run
from seedtopics.workspace.views.results import RunResult
from seedtopics.workspace.views.row_metadata import RowMetadata


def described_topics(results: pd.DataFrame, codebook: Codebook | None) -> Codebook:
    """The tagged file's topics, with what the codebook says of those that it has."""
    known = {name_key(topic.name): topic for topic in codebook or ()}
    return Codebook(replace(known.get(name_key(each.name), each), name=each.name) for each in tagged_topics(results))


def as_run(name: str, table: Table, results: pd.DataFrame, roles: ColumnRoles, codebook: Codebook) -> RowMetadata:
    """`results` has the table's tags under their plain names."""
    file = DataFile(id=name, name=name, rows=len(results), roles_json=asdict(roles))
    tags = _tags(results, joined_texts([table.frame[column] for column in roles.text_columns]), codebook)
    run = Run(sources=text_sources([file]), settings_json=asdict(Settings()))
    return RowMetadata(RunResult(run, tags, {name: table}), [file])


def written_sentiments(results: pd.DataFrame, metadata: RowMetadata) -> Sentiments | None:
    """Those in a coded file from the app."""
    tags, signs = metadata.result.tags, {name_key(name): sign for sign, name in SENTIMENT_NAMES.items()}
    read = np.transpose(
        [cells.map(name_key).map(signs) for cells in _by_topic(results, SENTIMENT_PREFIX, tags.codebook)]
    )
    rows, columns = np.nonzero(pd.notna(read) & tags.tagged)
    return Sentiments(rows, columns, read[rows, columns].astype(float), metadata.base.weights) if len(rows) else None


def _tags(results: pd.DataFrame, texts: list[str], codebook: Codebook) -> Tags:
    """Where there is no evidence, the whole text stands for it."""
    keys, scores, answers = text_keys(texts), tagged_scores(results), None
    tagged = scores >= THRESHOLD
    if column := find_column(results, [TOPICS_COLUMN]):
        tagged = label_matrix(list(results[column]), codebook, match_labels(codebook.names, codebook, {}))
    differs = tagged != (scores >= THRESHOLD)
    if column := find_column(results, [TAUGHT_COLUMN]):
        is_taught = (read_numbers(results[column]) == 1).to_numpy()[:, None]
        answers, differs = np.where(is_taught, tagged, UNCHECKED).astype(np.int8), differs & ~is_taught
    # Any other difference is a correction that was typed into the file.
    scores = np.where(differs, tagged, scores) * (keys != BLANK_KEY)[:, None]
    whole = pd.Series(map(readable_line, texts), results.index, dtype="str")
    passages = pd.concat([cells.mask(cells == "", whole) for cells in _by_topic(results, EVIDENCE_PREFIX, codebook)])
    places, sentences = pd.factorize(passages)
    return Tags(codebook, keys, scores, places.reshape(len(codebook), -1).T, list(sentences), answers)


def _by_topic(results: pd.DataFrame, prefix: str, codebook: Codebook) -> list[pd.Series]:
    columns, blank = {name_key(column): column for column in results}, pd.Series("", results.index, dtype="str")
    found = (columns.get(name_key(prefix + name)) for name in codebook.names)
    return [results[column] if column else blank for column in found]
