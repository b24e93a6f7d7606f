"""Finding columns by name, and guessing which holds the text, date, rating, group and labels."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import is_date, is_value, name_key
from seedtopics.tables.tagged import EVIDENCE_PREFIX

TEXT_NAMES = (
    "text", "texts", "review", "reviews", "review text", "comment", "comments", "feedback", "body", "content",
    "answer", "answers", "response", "responses", "verbatim", "message",
)  # fmt: skip
_SAMPLE_ROWS = 2000
_YEAR = re.compile(r"^.{0,60}\b(19|20)\d\d\b.{0,20}$")


@dataclass(frozen=True)
class ColumnRoles:
    """Which column plays which part. `day_first` settles dates like 03/04/2025, where their column does not."""

    text: str
    date: str | None = None
    rating: str | None = None
    group: str | None = None
    labels: str | None = None
    day_first: bool | None = None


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


def guess_text_column(frame: pd.DataFrame) -> str:
    """The column with the most varied words, a familiar name counting in its favour."""
    familiar = {name_key(name) for name in TEXT_NAMES}

    def wordiness(column: str) -> int:
        cells = {cell for cell in frame[column].head(_SAMPLE_ROWS) if not is_value(cell)}
        words = sum(len(cell.split()) + len(re.findall(r"[\u3040-\u9fff]", cell)) for cell in cells)
        return (words + 1) * (4 if name_key(column) in familiar else 1)

    input_columns = [column for column in frame.columns if not column.startswith(EVIDENCE_PREFIX)]
    return max(input_columns or frame.columns, key=wordiness)


def guess_roles(frame: pd.DataFrame) -> ColumnRoles:
    """A first guess for the analyst to confirm. Labels are never guessed: accuracy claims rest on them."""
    text = guess_text_column(frame)
    sample = frame.drop(columns=text).head(_SAMPLE_ROWS)

    def first(name_pattern: str, fits: Callable[[str], bool]) -> str | None:
        for column in sample.columns:
            cells = [cell for cell in sample[column] if cell.strip()]
            if re.search(name_pattern, column, re.IGNORECASE) and sum(map(fits, cells)) * 2 > len(cells):
                return str(column)
        return None

    return ColumnRoles(
        text=text,
        date=first("", is_date) or first("date|time|created|posted|submitted", lambda cell: bool(_YEAR.search(cell))),
        rating=first("rating|star|score", lambda cell: cell.lstrip()[0] in "0123456789★⭐"),
        group=first("^(group|site|branch|store|region|department|segment)$", bool),
    )
