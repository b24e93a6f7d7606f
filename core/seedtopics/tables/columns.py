"""Finding columns by name, and guessing which holds the text, date, rating, group and labels."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import is_date, is_error, is_value, name_key
from seedtopics.tables.dates import is_count_of_time
from seedtopics.tables.tagged import EVIDENCE_PREFIX

TEXT_NAMES = (
    "text", "texts", "review", "reviews", "review text", "comment", "comments", "feedback", "body", "content",
    "answer", "answers", "response", "responses", "verbatim", "message",
)  # fmt: skip
OPTIONAL_ROLES = ("date", "rating", "group", "weight", "labels")
_SAMPLE_ROWS, _MOST_OWNERS = 2000, 50
_DATE_NAME = r"date|time(?![ _]?(?:spent|taken))|created|posted|submitted|published|datum|fecha|^(?:data|day|when|at)$"
_RATING_NAME = r"rating|star(?!t)|score"
_RESTATES_RATING = rf"{_RATING_NAME}|sentiment|label|recommend|nps|vote"
_SUMMARY_NAME = r"average|avg|mean|aggregate|total|count|num(?:ber)?[\W_]|helpful"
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
    # From all over the file, which may be sorted by hotel or by rating.
    sample = frame.iloc[:: 1 + len(frame) // _SAMPLE_ROWS].drop(columns=text)

    def fitting(name_pattern: str, fits: Callable[[str], bool]) -> Iterator[str]:
        for column in sample.columns:
            if re.search(name_pattern, column, re.IGNORECASE):
                cells = [cell for cell in sample[column] if cell.strip() and not is_error(cell)]
                if sum(map(fits, cells)) * 2 > len(cells):
                    yield str(column)

    dates = chain(
        fitting("", is_date),
        fitting(_DATE_NAME, lambda cell: bool(_YEAR.search(cell)) or is_count_of_time(cell)),
    )
    ratings = fitting(_RATING_NAME, lambda cell: cell.lstrip()[0] in "0123456789★⭐" and not is_date(cell))
    return ColumnRoles(
        text=text,
        date=next(dates, None),
        rating=min(ratings, key=lambda column: _signs_of_a_summary(sample, column), default=None),
        group=next(fitting("^(group|site|branch|store|region|department|segment)$", bool), None),
    )


def _signs_of_a_summary(sample: pd.DataFrame, column: str) -> int:
    """A hotel's average is the same in all of its rows, and is often called so."""
    owners = (name for name in sample.columns[:_MOST_OWNERS] if not re.search(_RESTATES_RATING, name, re.IGNORECASE))
    is_shared = sample[column].nunique() == 1 or any(
        sample[owner].nunique() * 2 <= len(sample) and sample.groupby(owner)[column].nunique().max() == 1
        for owner in owners
    )
    return int(is_shared) + bool(re.search(_SUMMARY_NAME, column, re.IGNORECASE))
