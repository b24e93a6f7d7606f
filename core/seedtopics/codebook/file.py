"""The columns of a codebook file. Each holds one of `Topic`'s fields."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.named_columns import read_columns
from seedtopics.tables.overrides import Overrides

# By field. The first two are needed.
HEADERS = {
    "name": ("topic", "topics", "topic name", "name"),
    "seeds": ("seed_words", "seed word", "seeds", "keywords"),
    "exclude": ("exclude", "exclusions", "phrases to exclude"),
    "group": ("group", "net", "category", "parent"),
    "description": ("description", "statement"),
    "always": ("always",),
}


def read_fields(source: Source, name: str, overrides: Overrides) -> tuple[list[dict[str, str]], list[str]]:
    """Each row's cells, by field, and notes on how the file was read."""
    topic, seeds, *optional = HEADERS.values()
    phrases = [seeds[0], "exclude", "always"]
    table = read_columns(
        source, name, [topic, seeds], optional, overrides, [seeds[0]], seeds[0], repeated=phrases, names_unused=True
    )
    return fields_of(table.frame), table.notes


def fields_of(frame: pd.DataFrame) -> list[dict[str, str]]:
    return [{field: row[headers[0]] for field, headers in HEADERS.items()} for row in frame.to_dict("records")]


def frame_of(records: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    cells = ([record[field] for field in HEADERS] for record in records)
    rows = [[cell if isinstance(cell, str) else ", ".join(cell) for cell in row] for row in cells]
    return pd.DataFrame(rows, columns=[headers[0] for headers in HEADERS.values()], dtype="str")
