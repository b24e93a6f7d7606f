"""Text files as rows of cells: finding the separator, and splitting at it."""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import is_prose, is_value, name_key, unguard_formula
from seedtopics.tables.formats.text_files import TextFile
from seedtopics.tables.headers import SAMPLE_ROWS, RawRows, Row, extent, find_header
from seedtopics.tables.limits import MOST_LINE_CHARACTERS
from seedtopics.tables.overrides import NO_SEPARATOR

_SEPARATORS = ",;\t|"

# Only a quotation mark that is never closed makes a cell this long.
csv.field_size_limit(max(csv.field_size_limit(), 2 * MOST_LINE_CHARACTERS))


def read_lines(file: TextFile) -> RawRows:
    return RawRows(lambda: ([line.strip()] if line.strip() else [] for line in file.lines()))


def find_separator(text: str, expected: Collection[str], candidates: str = _SEPARATORS) -> str | None:
    """Return the separator that makes the most regular table, or None for a single column."""
    regularity = {separator: _regularity(text, separator, expected) for separator in candidates}
    best = max(regularity, key=lambda separator: regularity[separator])
    return best if regularity[best] > (0, 0) else None


def _regularity(text: str, separator: str, expected: Collection[str]) -> tuple[float, int]:
    rows = list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), SAMPLE_ROWS))
    filled = [row for row in rows if extent(row)]
    keys = {name_key(name) for name in expected}
    if not filled:
        return 0, 0
    header = find_header(rows, expected)
    start = header.first_data_row if header.row is None else header.row
    top, body = rows[start], [row for row in rows[start:] if extent(row)]
    named = len(top) > 1 and any(name_key(cell) in keys for cell in top)
    lone_name = any(len(row) == 1 and name_key(row[0]) in keys for row in rows[: start + 1])
    if len(top) == 1 or (lone_name and not named):
        return 0, 0
    share = sum(len(row) == len(top) for row in body) / len(body)
    # The commas of prose have a space after them, and come in no fixed number.
    spaced = all(cell.startswith(" ") for cell in top[1:])
    if spaced and not named and (share < 0.9 or is_prose(separator.join(top))):
        return 0, 0
    return share + named, len(top)


def read_delimited(file: TextFile, separator: str | None) -> RawRows:
    if separator not in (None, NO_SEPARATOR):
        return RawRows(partial(_parse, file, separator), separator)
    try:
        deque(_parse(file, NO_SEPARATOR), maxlen=0)
    except _QuotingError:
        # In a column that was typed, not exported, quotation marks belong to the texts.
        return read_lines(file)
    return RawRows(partial(_parse, file, NO_SEPARATOR))


class _QuotingError(SeedtopicsError):
    def __init__(self, line: int) -> None:
        super().__init__(
            f"the row on line {line} has a quotation mark that is not closed at the end of its cell; "
            "close it, or double it if it is part of the text"
        )


def _parse(file: TextFile, separator: str) -> Iterator[Row]:
    top = next((line for line in io.StringIO(file.head, newline=None) if separator in line), "")
    spaced = separator != " " and separator in top and top.count(separator) == top.count(f"{separator} ")
    reader = csv.reader(
        file.lines(), delimiter=separator, strict=True, skipinitialspace=spaced and f'{separator} "' in file.head
    )
    line = 1
    try:
        for row in reader:
            if reader.line_num > line and _swallows_rows(row, separator):
                raise SeedtopicsError(
                    f"the rows on lines {line} to {reader.line_num} run together, between a quotation mark that opens "
                    "a cell and one that ends a later cell; remove the first, or save the file from a spreadsheet"
                )
            yield list(map(unguard_formula, row))
            line = reader.line_num + 1
    except csv.Error as error:
        raise _QuotingError(line) from error


def _swallows_rows(row: Row, separator: str) -> bool:
    """Return whether each line of a row would be a whole row by itself, were the quotation marks part of the texts."""
    # The commas of prose have a space after them.
    between = re.compile(separator if separator == "\t" else re.escape(separator) + "(?! )")
    lines = [between.split(line) for line in re.split(r"[\r\n]+", separator.join(row))]
    if len(row) < 2 or any(len(cells) != len(row) for cells in lines):
        return False
    values = [{is_value(cell) for cell in column if cell} for column in zip(*lines, strict=True)]
    # Two lines of prose may have a comma each by chance.
    return {True} in values or (separator == "\t" and {True, False} not in values and all(map(all, lines)))
