"""Finding a table's columns by name."""

from collections.abc import Collection

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import name_key

TEXT_NAMES = (
    "text", "texts", "review", "reviews", "review text", "comment", "comments", "feedback", "body", "content",
    "answer", "answers", "response", "responses", "verbatim", "message",
)  # fmt: skip


def find_column(frame: pd.DataFrame, names: Collection[str]) -> str | None:
    """The column with one of these names, whatever its case and spacing."""
    exact = [name for name in names if name in frame.columns]
    similar = [column for name in names for column in frame.columns if name_key(column) == name_key(name)]
    return next(iter(exact + similar), None)


def require_column(frame: pd.DataFrame, name: str) -> str:
    column = find_column(frame, [name])
    if column is None:
        listed = ", ".join(f"“{column}”" for column in frame.columns[:20])
        raise SeedtopicsError(f"There is no column “{name}”; choose one of {listed}.")
    return column
