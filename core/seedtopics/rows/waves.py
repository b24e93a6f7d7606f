"""Reading the dates, ratings, weights and closed answers of several files as those of one survey."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

import numpy as np
import pandas as pd

from seedtopics.analysis.variables import Grouping
from seedtopics.rows.source_file import SourceFile
from seedtopics.tables.dictionary.column import Column, Use
from seedtopics.tables.dictionary.description import Description, Doubt

# The tops of scales that are told apart, and how many ratings show which of them a file has.
_TOPS, _ENOUGH_RATINGS = (5, 7, 11), 30
# Files whose mean weights differ by less may be parts of one weighted sample, such as regions.
_MOST_WEIGHT_RATIO = 5


@dataclass(frozen=True)
class Aligned:
    """One column's values for the rows of all files, with NaN or NaT where there is none.

    `doubts` say why a file's values are withheld, and `notes` what was done to bring the files together.
    """

    values: np.ndarray
    description: Description | None = None
    doubts: Sequence[str] = ()
    notes: Sequence[str] = field(default_factory=list)


def in_words(column: Column, doubt: Doubt, file: SourceFile) -> str:
    return f"In “{column.name}” of “{file.name}”, {doubt.words}."


def aligned_dates(files: Sequence[SourceFile]) -> Aligned:
    """Return the days. A file that leaves the order of day and month open takes the one that the others agree on."""
    columns = [file.playing("date") for file in files]
    if len(orders := {column.description.day_first for column in columns} - {None}) == 1:
        (day_first,) = orders
        columns = [_with_order(column, day_first) for column in columns]
    parts = [np.full(len(c.cells), "NaT", "datetime64[D]") if c.description.doubt else c.dates for c in columns]
    return Aligned(np.concatenate(parts), _common(columns), _doubts(files, columns))


def _with_order(column: Column, day_first: bool | None) -> Column:
    is_open = column.description.is_day_open
    return replace(column, correction=replace(column.correction, day_first=day_first)) if is_open else column


def aligned_ratings(files: Sequence[SourceFile], name: str | None = None) -> Aligned:
    """Return the ratings on the first file's scale. With a `name`, return that column's numbers in the same way."""
    own = [file.column(file.table.find(name), "rating") if name else file.playing("rating") for file in files]
    columns = [_beside(column, own) for column in own]
    given = [(file, column) for file, column in zip(files, columns, strict=True) if column.description.codes]
    # Without a rating's direction, its numbers still fall in their bands.
    if ((doubts := _doubts(files, columns)) and not name) or not given:
        return Aligned(np.full(sum(map(len, files)), np.nan), None, doubts)
    first, parts, notes = given[0][1].description, [], []
    ends = _shared_ends([column for _, column in given], given[0][1])
    for file, column in zip(files, columns, strict=True):
        found, numbers = column.description, column.numbers
        if found.codes and found.kind == first.kind == "scale":
            low, high = _shared_ends([each for _, each in given], column)
            if (low, high) != ends and not name:
                numbers = ends[0] + (numbers - low) * (ends[1] - ends[0]) / (high - low)
                notes.append(
                    f"The ratings of “{file.name}”, from {low:g} to {high:g}, are put on the first file's scale."
                )
            if found.low_is_best != first.low_is_best:
                numbers = sum(ends) - numbers
                notes.append(
                    f"The ratings of “{file.name}” run the other way, and are turned to match the first file's."
                )
        parts.append(numbers)
    is_nps = (
        any(column.description.is_nps for _, column in given) and not (np.nan_to_num(np.concatenate(parts)) % 1).any()
    )
    described = replace(_common([column for _, column in given]) or first, ends=ends, is_nps=is_nps and ends[1] == 10)
    return Aligned(np.concatenate(parts), described, doubts, notes)


def _beside(column: Column, all_files: Sequence[Column]) -> Column:
    """Return a column whose words are placed with the other files' in view, since few people may have chosen some."""
    found = column.description
    has_words = found.doubt or not all(any(map(str.isdigit, cell)) for cell in found.codes)
    others = [each for each in all_files if each is not column and each.name and not each.info.codes]
    if not column.name or column.info.codes or not has_words or not others:
        return column
    joint = replace(column, cells=pd.concat([column.cells, *(each.cells for each in others)], ignore_index=True))
    if joint.description.doubt:
        return column
    missing = {cell: column.counts.get(cell, 0) for cell in joint.description.missing}
    return column.described_as(replace(joint.description, missing=missing))


def _shared_ends(columns: Sequence[Column], column: Column) -> tuple[float, float]:
    """Return the ends of a column's scale, going by all the files that have that scale."""

    def size(each: Column) -> int:
        own = int(np.searchsorted(_TOPS, each.description.ends[1]))
        # A few low ratings may be on any longer scale.
        is_known = (~np.isnan(each.numbers)).sum() >= _ENOUGH_RATINGS or each.description.labels
        return own if is_known else max(int(np.searchsorted(_TOPS, other.description.ends[1])) for other in columns)

    lows, highs = zip(*(each.description.ends for each in columns if size(each) == size(column)), strict=True)
    return min(lows), max(highs)


def aligned_weights(files: Sequence[SourceFile]) -> Aligned:
    """Return the weights, with NaN for a row that has none. Without a description, nothing can be weighted."""
    columns, unweighted = [file.playing("weight") for file in files], np.ones(sum(map(len, files)))
    if not any(column.name for column in columns):
        return Aligned(unweighted)
    lacking = [f"“{file.name}” has no weight column, and other files have." for file in files if not file.roles.weight]
    if doubts := lacking or _doubts(files, columns):
        return Aligned(unweighted, None, doubts)
    parts, notes, usual = [], [], np.nanmean(columns[0].numbers)
    for file, column in zip(files, columns, strict=True):
        ratio = np.nanmean(column.numbers) / usual
        if is_other_scale := max(ratio, 1 / ratio) > _MOST_WEIGHT_RATIO:
            notes.append(
                f"The weights of “{file.name}” are {ratio:.3g} times the first file's, and are put on its scale."
            )
        parts.append(column.numbers / ratio if is_other_scale else column.numbers)
    values = np.concatenate(parts)
    return Aligned(
        values,
        replace(_common(columns) or columns[0].description, ends=(np.nanmin(values), np.nanmax(values))),
        (),
        notes,
    )


def answers_of(files: Sequence[SourceFile], name: str, grouping: Grouping | None) -> tuple[pd.Series, list[str]]:
    """Return a background variable's answers, each under its row's number, and their order as far as it is known.

    Group columns count as one, whatever their names.
    """
    is_group = name in (file.roles.group for file in files)
    columns = [file.column((is_group and file.roles.group) or file.table.find(name), "group") for file in files]
    # A small file may not show that a cell can have several answers.
    if any(column.description.separator for column in columns):
        columns = [replace(column, correction=replace(column.correction, has_several=True)) for column in columns]
    starts = accumulate(map(len, files), initial=0)
    answers = pd.concat(c.answers.set_axis(c.answers.index + start) for c, start in zip(columns, starts, strict=False))
    if grouping:
        return grouping.apply(
            answers, aligned_ratings(files, name).values if grouping.cuts else np.empty(0)
        ), grouping.names
    first = next((column for column in columns if column.name), columns[0])
    return answers, list(first.used_as("rating").description.codes if first.kind == "scale" else first.info.codes or ())


ALIGNING: dict[Use, Callable[[Sequence[SourceFile]], Aligned]] = {
    "date": aligned_dates,
    "rating": aligned_ratings,
    "weight": aligned_weights,
}


def _doubts(files: Sequence[SourceFile], columns: Sequence[Column]) -> list[str]:
    """Say what cannot be told. A column that one of several files has left empty has only no values."""
    has_any = any(column.counts for column in columns)
    asked = ((file, c) for file, c in zip(files, columns, strict=True) if c.name and (c.counts or not has_any))
    return [in_words(column, doubt, file) for file, column in asked if (doubt := column.description.doubt)]


def _common(columns: Sequence[Column]) -> Description | None:
    """Return the first description, with what all of them leave out."""
    found = [column.description for column in columns if column.name and not column.description.doubt]
    return replace(found[0], missing=sum((Counter(each.missing) for each in found), Counter())) if found else None
