"""Which of a table's columns play which part: the analyst's choice, a first guess, and a later file's inheritance."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import TEXT_NAMES, find_column
from seedtopics.tables.dictionary.column import Column, Use
from seedtopics.tables.dictionary.description import Correction
from seedtopics.tables.reader import Table
from seedtopics.tables.tagged import EVIDENCE_PREFIX

OPTIONAL_ROLES = ("date", "rating", "group", "weight", "id", "labels")
_SAMPLE_ROWS, _MOST_OWNERS = 2000, 50
_TEXT_WORD = r"text|review|comment|feedback|verbatim|comentario|kommentar|opinion|avis|bewertung"
_NOT_TEXT = r"address|adress|direcci|url|link|agent|e?mail"
_RATING_NAME = r"rating|star(?!t)|score|satisf|\bnps\b|csat|recommend"
_RESTATES_RATING = rf"{_RATING_NAME}|sentiment|label|vote"
_SUMMARY_NAME = r"average|avg|mean|aggregate|total|count|num(?:ber)?[\W_]|helpful"
_GROUP_NAME = r"^(group|site|branch|store|region|department|segment)$"


@dataclass(frozen=True)
class ColumnRoles:
    """Which column plays which part. `more_text` are read as one text with `text`. `corrections` are by column."""

    text: str
    date: str | None = None
    rating: str | None = None
    group: str | None = None
    labels: str | None = None
    more_text: list[str] = field(default_factory=list)
    weight: str | None = None
    id: str | None = None
    corrections: dict[str, Correction] = field(default_factory=dict)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        corrections = {name: Correction(**each) for name, each in record.get("corrections", {}).items()}
        return replace(cls(**record), corrections=corrections)

    @property
    def text_columns(self) -> list[str]:
        return [self.text, *self.more_text]

    def column(self, table: Table, name: str, use: Use | None = None) -> Column:
        """Return one of the table's columns, as corrected."""
        return Column(name, table.frame[name], table.info(name), self.corrections.get(name, Correction()), use)

    def correcting(self, column: str, correction: Correction) -> Self:
        corrections = self.corrections | {column: correction}
        return replace(self, corrections={name: each for name, each in corrections.items() if each != Correction()})


def guess_text_column(frame: pd.DataFrame, taken: Collection[str] = ()) -> str:
    """Return the column with the most varied running words, a telling name counting in its favour or against it."""
    familiar, sample = {name_key(name) for name in TEXT_NAMES}, frame.iloc[:: 1 + len(frame) // _SAMPLE_ROWS]

    def wordiness(column: str) -> float:
        written, key = Column(column, sample[column]), name_key(column)
        if written.kind in ("date", "id", "number", "weight"):
            return 0
        words = sum(_running_words(cell) for cell in written.counts if not cell.startswith(("{", "[{", "http")))
        weight = 4 if key in familiar or re.search(_TEXT_WORD, key) else 1
        return (words + 1) * (0.1 if re.search(_NOT_TEXT, key) and weight == 1 else weight)

    free = [
        column for column in frame.columns if column not in taken and not re.match(f"(.* )?{EVIDENCE_PREFIX}", column)
    ]
    return max(free or frame.columns, key=wordiness)


def _running_words(cell: str) -> float:
    """Count a cell's words. Those of names and addresses, which start with a capital or a digit, count for little."""
    words = cell.lower().split() if cell.isupper() else cell.split()
    running = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    return running + 0.2 * (len(words) - running) + len(re.findall(r"[\u3040-\u9fff]", cell))


def guess_roles(table: Table) -> ColumnRoles:
    """Return a first guess for the analyst to confirm. Labels and weights are never guessed: too much rests on them."""
    text = guess_text_column(table.frame)
    # From all over the file, which may be sorted by hotel or by rating.
    sample = table.frame.iloc[:: 1 + len(table.frame) // _SAMPLE_ROWS].drop(columns=text)
    columns = [Column(name, cells, table.info(name)) for name, cells in sample.items()]

    def fitting(name_pattern: str, *kinds: str) -> Iterator[str]:
        named = (
            each for each in columns if re.search(name_pattern, f"{each.name} {each.info.label}".strip(), re.IGNORECASE)
        )
        return (each.name for each in named if each.counts and each.kind in kinds)

    ratings = fitting(_RATING_NAME, "scale", "number")
    return ColumnRoles(
        text=text,
        date=next(fitting("", "date"), None),
        rating=min(ratings, key=lambda column: _signs_of_a_summary(sample, column), default=None),
        group=guess_group(table),
        id=next((name for name in fitting("", "id") if Column(name, table.frame[name]).kind == "id"), None),
    )


def guess_group(table: Table) -> str | None:
    return next((name for name in table.frame if re.search(_GROUP_NAME, name, re.IGNORECASE)), None)


def _signs_of_a_summary(sample: pd.DataFrame, column: str) -> float:
    """A hotel's average is the same in all of its rows, and is often called so. A yes or no is a poor rating too."""
    owners = (name for name in sample.columns[:_MOST_OWNERS] if not re.search(_RESTATES_RATING, name, re.IGNORECASE))
    is_shared = sample[column].nunique() == 1 or any(
        sample[owner].nunique() * 2 <= len(sample) and sample.groupby(owner)[column].nunique().max() == 1
        for owner in owners
    )
    return is_shared + bool(re.search(_SUMMARY_NAME, column, re.IGNORECASE)) + (sample[column].nunique() == 2) / 2


def inherited_roles(table: Table, earlier: ColumnRoles, taken: Collection[str] = ()) -> ColumnRoles:
    """Return an earlier file's choices, for the columns of the same name. A lost text is guessed, but not `taken`."""

    def same(column: str | None) -> str | None:
        return find_column(table.frame, [column]) if column else None

    optional: dict[str, Any] = {role: same(getattr(earlier, role)) for role in OPTIONAL_ROLES}
    texts = list(filter(None, map(same, earlier.text_columns)))
    texts = texts or [guess_text_column(table.frame, [*taken, *filter(None, optional.values())])]
    roles = ColumnRoles(texts[0], more_text=texts[1:], **optional)
    for name, correction in earlier.corrections.items():
        if column := same(name):
            # This file's own labels say which end is best, whatever an earlier one's numbers meant.
            has_labels = correction.low_is_best is not None and roles.column(table, column, "rating").description.labels
            roles = roles.correcting(column, replace(correction, low_is_best=None) if has_labels else correction)
    return roles
