"""The codebook as a table, and as a file."""

import re
from pathlib import Path

import pandas as pd

from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.columns import find_column
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.tables.reader import Table, TableReader, existing

_TOPIC_NAMES = ("topic", "topics", "topic name", "name")
_SEED_NAMES = ("seed_words", "seed word", "seeds", "keywords")
_EXCLUDE_NAMES = ("exclude", "exclusions")


def read_codebook(path: str | Path) -> Codebook:
    return parse_codebook(existing(path), Path(path).name)


def parse_codebook(source: Source, name: str, overrides: Overrides = NO_OVERRIDES) -> Codebook:
    frame = TableReader(source, name, (*_TOPIC_NAMES, *_SEED_NAMES), _SEED_NAMES, overrides).read().frame
    names, seeds = find_column(frame, _TOPIC_NAMES), find_column(frame, _SEED_NAMES)
    if names is None or seeds is None:
        raise SeedtopicsError(
            f"The codebook “{name}” has no column “{'topic' if names is None else 'seed_words'}”; "
            "give it a header row with topic and seed_words."
        )
    exclude = find_column(frame, _EXCLUDE_NAMES)
    # A list typed without quotation marks spreads over columns that have no header.
    position = list(frame.columns).index(seeds)
    spread = [seeds, *(c for c in frame.columns[position:] if re.fullmatch(r"column \d+", c))]
    return Codebook(
        Topic(row[names], ",".join(row[column] for column in spread), row[exclude] if exclude else ())
        for row in frame.to_dict("records")
    )


def codebook_frame(codebook: Codebook) -> pd.DataFrame:
    rows = [(topic.name, ", ".join(topic.seeds), ", ".join(topic.exclude)) for topic in codebook]
    return pd.DataFrame(rows, columns=["topic", "seed_words", "exclude"], dtype="str")


def codebook_csv(codebook: Codebook) -> bytes:
    frame = codebook_frame(codebook)
    return write_table_bytes(Table(frame, list(frame.columns)), ".csv")
