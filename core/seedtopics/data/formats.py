"""Turning a file's bytes into rows of text cells."""

import csv
import datetime
import io
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from seedtopics.data.cells import is_prose, name_key, unguard_formula
from seedtopics.data.headers import Row, extent, find_header
from seedtopics.errors import SeedtopicsError

SAMPLE_ROWS = 200
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"

csv.field_size_limit(2**31 - 1)


@dataclass
class Grid:
    """A file's rows, before any is taken for the header."""

    rows: Iterator[Row]
    separator: str | None = None
    note: str | None = None


def decode(data: bytes) -> str:
    matches = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Bytes are never valid UTF-8 by accident, however unusual their characters.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    # A stray NUL is padding left by an export; many mean that this is not text at all.
    if match is None or str(match).count("\0") > len(data) / 20:
        raise SeedtopicsError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as “CSV UTF-8” or as Excel")
    return str(match).replace("\0", "")


def read_workbook(data: bytes) -> Grid:
    """The sheet that holds the most text, since workbooks often open with a cover or a summary."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: [
                [_spell_cell(cell) for cell in row]
                for row in workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            ]
            for name in workbook.sheet_names
        }
    except CalamineError as error:
        raise SeedtopicsError(
            "it is not a readable workbook; open it in a spreadsheet program and save it without a password"
        ) from error
    name = max(sheets, key=lambda name: sum(len(cell) for row in sheets[name] for cell in row))
    rows = sheets[name]
    used = [column for column, cells in enumerate(zip(*rows, strict=True)) if any(cells)]
    return Grid(
        (row[used[0] : used[-1] + 1] if any(row) else [] for row in rows),
        note=f"Read the sheet “{name}”, the fullest of {len(sheets)}." if len(sheets) > 1 else None,
    )


def _spell_cell(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def read_json_records(text: str) -> tuple[Row, Iterator[Row]]:
    """The keys and rows of JSON Lines, or of one JSON array."""
    lines = [text] if text.lstrip().startswith("[") else list(io.StringIO(text, newline=None))
    records: list[object] = []
    for number, line in enumerate(lines, start=1):
        try:
            value = json.loads(line) if line.strip() else []
        except json.JSONDecodeError as error:
            place = error.lineno if len(lines) == 1 else number
            raise SeedtopicsError(f"line {place} is not valid JSON ({error.msg}); mend or remove it") from error
        records += value if isinstance(value, list) else [value]
    objects = [record if isinstance(record, dict) else {"text": record} for record in records]
    keys = list(dict.fromkeys(key for record in objects for key in record))
    return keys, ([_spell_json(record.get(key)) for key in keys] for record in objects)


def _spell_json(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "|".join(value)
    spelled = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can hold half an emoji, which no output file could.
    return spelled.encode(errors="replace").decode()


def read_lines(text: str) -> Grid:
    return Grid([line.strip()] if line.strip() else [] for line in io.StringIO(text, newline=None))


def find_separator(text: str, expected: Collection[str], candidates: str = _SEPARATORS) -> str | None:
    """The separator that makes the most regular table, or None for a single column."""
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


def read_delimited(text: str, separator: str | None) -> Grid:
    if separator is not None:
        return Grid(_parse(text, separator), separator)
    try:
        return Grid(iter(list(_parse(text, _NO_SEPARATOR))))
    except SeedtopicsError:
        # In a column that was typed, not exported, quotation marks belong to the texts.
        return read_lines(text)


def _parse(text: str, separator: str) -> Iterator[Row]:
    top = next((line for line in io.StringIO(text, newline=None) if separator in line), "")
    spaced = separator in top and top.count(separator) == top.count(f"{separator} ")
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        strict=True,
        skipinitialspace=spaced and f'{separator} "' in text,
    )
    line = 1
    try:
        for row in reader:
            yield [unguard_formula(cell) for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise SeedtopicsError(
            f"the row on line {line} has a quotation mark that is not closed at the end of its cell; "
            "close it, or double it if it is part of the text"
        ) from error
