"""Finding columns by name, and guessing which holds the text, date, rating, group and labels."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import is_date, is_value, name_key
from seedtopics.tables.tagged import EVIDENCE_PREFIX

TEXT_NAMES = (
    "text", "texts", "review", "reviews", "review text", "comment", "comments", "feedback", "body", "content",
    "answer", "answers", "response", "responses", "verbatim", "message",
)  # fmt: skip
OPTIONAL_ROLES = ("date", "rating", "group", "weight", "labels")
_SAMPLE_ROWS = 2000
_YEAR = re.compile(r"^.{0,60}\b(19|20)\d\d\b.{0,20}$")


@dataclass(frozen=True)
class ColumnRoles:
    """Which column plays which part. `day_first` settles dates like 03/04/2025, where their column does not.

    `more_text` are read as one text with `text`.
    """

    text: str
    date: str | None = None
    rating: str | None = None
    group: str | None = None
    labels: str | None = None
    day_first: bool | None = None
    more_text: list[str] = field(default_factory=list)
    weight: str | None = None
    low_rating_is_best: bool = False

    @property
    def text_columns(self) -> list[str]:
        return [self.text, *self.more_text]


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

    input_columns = [column for column in frame.columns if not re.match(f"(.* )?{EVIDENCE_PREFIX}", column)]
    return max(input_columns or frame.columns, key=wordiness)


def joined_texts(columns: Sequence[Iterable[str]]) -> list[str]:
    """Several columns as one text a row. No sentence runs past an empty line."""
    if len(columns) == 1:
        return list(columns[0])
    return ["\n\n".join(cell for cell in cells if cell.strip()) for cells in zip(*columns, strict=True)]


def inherited_roles(frame: pd.DataFrame, earlier: ColumnRoles) -> ColumnRoles:
    """An earlier file's choices, for the columns of the same name. Only a missing text column is guessed."""

    def same(column: str | None) -> str | None:
        return find_column(frame, [column]) if column else None

    texts = list(filter(None, map(same, earlier.text_columns))) or [guess_text_column(frame)]
    optional: dict[str, Any] = {role: same(getattr(earlier, role)) for role in OPTIONAL_ROLES}
    return replace(earlier, text=texts[0], more_text=texts[1:], **optional)


def guess_roles(frame: pd.DataFrame) -> ColumnRoles:
    """A first guess for the analyst to confirm. Labels and weights are never guessed: too much rests on them."""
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
