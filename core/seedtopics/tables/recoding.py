"""Carrying the data dictionary into another format, so that a written table gives the same figures when it is read."""

from dataclasses import replace

import numpy as np
import pandas as pd

from seedtopics.tables.cells import is_number, spell_value
from seedtopics.tables.dictionary.column import Column
from seedtopics.tables.dictionary.description import Description
from seedtopics.tables.kinds import RESULT_TEXT, Code, ColumnInfo
from seedtopics.tables.reader import Table

# SPSS takes three missing values, or one range.
_MOST_MISSING_VALUES = 3


def with_codes(table: Table) -> Table:
    """Return the table for SPSS: scales as codes with labels and missing values, and weights as numbers."""
    return _changed(table, [_coded(column) for column in _columns(table)])


def with_decimal_weights(table: Table) -> Table:
    """Return the table with weights such as "1,873", which could otherwise be either of two numbers, as numbers."""
    return _changed(table, [_weights(column) if _is_open(column, "weight") else column for column in _columns(table)])


def without_codes(table: Table) -> Table:
    """Return the table for a format that has no value labels and no missing values."""
    return _changed(table, [_spelled_out(column) for column in _columns(table)])


def _columns(table: Table) -> list[Column]:
    named = zip(table.headers, table.frame.items(), table.all_infos, strict=True)
    return [Column(header, cells, info) for header, (_, cells), info in named]


def _changed(table: Table, columns: list[Column]) -> Table:
    frame = pd.concat([column.cells for column in columns], axis=1, ignore_index=True)
    return replace(table, frame=frame, infos=[column.info for column in columns])


def _is_open(column: Column, *kinds: str) -> bool:
    """Return whether a column is of one of these kinds, and its file has left its type open or made it text."""
    is_untyped = column.cells.dtype == "str" and not (column.info.format or column.info.codes)
    is_untyped = is_untyped and column.info.kind in (None, "text") and column.info != RESULT_TEXT
    return is_untyped and column.kind in kinds and not column.description.doubt


def _weights(column: Column) -> Column:
    cells = column.cells.map({cell: spell_value(number) for cell, number in column.description.codes.items()})
    return Column(column.name, cells.astype("str").fillna(""), replace(column.info, kind="number"))


def _coded(column: Column) -> Column:
    if _is_open(column, "weight"):
        return _weights(column)
    if not _is_open(column, "scale") or (all(map(is_number, column.counts)) and not column.description.missing):
        return column
    found = column.description
    if not found.codes or (column.info.kind == "text" and all(map(is_number, column.counts))):
        return column
    unused = (code for code in range(99, 1000) if code > found.ends[1] and str(code) not in found.missing)
    missing = {cell: float(cell) if cell.lstrip("-").isdecimal() else float(next(unused)) for cell in found.missing}
    codes: dict[str, Code] = {**found.codes, **missing}
    labels = {code: cell for cell, code in reversed(codes.items()) if not is_number(cell)}
    values = sorted(set(missing.values()))
    ranges: list[tuple[Code, Code]] = [(code, code) for code in values]
    if len(values) > _MOST_MISSING_VALUES:
        above = [code for code in values if code > found.ends[1]]
        ranges = [(above[0], above[-1]), *ranges[: len(above) < len(values)]] if above else [(values[0], values[-1])]
    described = {"codes": codes, "value_labels": sorted(labels.items()), "missing": ranges, "measure": "ordinal"}
    return replace(column, info=replace(column.info, **described))  # type: ignore[arg-type]


def _spelled_out(column: Column) -> Column:
    """Blank what is declared missing. A scale keeps its labels if they read as its codes do, and else gets both."""
    if column.cells.dtype != "str" or not (column.info.missing or column.info.value_labels):
        return column
    blanked = {cell: "" for cell in column.counts if column.info.is_missing(cell)}
    spellings = [blanked]
    if column.kind in ("scale", "number") or _has_numbered_gaps(column):
        rating = column.used_as("rating")
        numbered = {
            cell: f"{rating.description.codes.get(cell, code):g} - {cell}"
            for cell, code in (column.info.codes or {}).items()
            if not isinstance(code, str) and not cell.startswith(f"{rating.description.codes.get(cell, code):g}")
        }
        dropped = dict.fromkeys(rating.description.missing, "")
        spellings = [{}, numbered, dropped, numbered | dropped]
        spellings = [each for each in spellings if _reads_alike(rating, each)][:1] or spellings[-1:]
    return replace(column, cells=column.cells.replace(spellings[0]))


def _has_numbered_gaps(column: Column) -> bool:
    """Return whether only some codes have labels, as on a scale that is labelled at its ends."""
    return bool(column.info.codes) and any(
        is_number(cell) and cell not in (column.info.codes or {}) for cell in column.counts
    )


def _reads_alike(rating: Column, spelling: dict[str, str]) -> bool:
    plain = Column(rating.name, rating.cells.replace(spelling), ColumnInfo(), use="rating")

    def gist(found: Description) -> object:
        return found.low_is_best, found.doubt is None

    is_same = np.array_equal(plain.numbers, rating.numbers, equal_nan=True)
    return is_same and gist(plain.description) == gist(rating.description)
