"""Excel and OpenDocument workbooks as rows of cells."""

import datetime
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import count_words, name_key, spell_value
from seedtopics.tables.formats.text_files import Source, open_binary, size_of
from seedtopics.tables.headers import SEARCHED_ROWS, RawRows, Row
from seedtopics.tables.kinds import Kind, common_kind
from seedtopics.tables.limits import MOST_CELLS, check_bytes, check_table, check_unpacked

_LONGEST_CATEGORY = 6
_KINDS: dict[type, Kind] = {
    int: "number",
    float: "number",
    bool: "boolean",
    datetime.date: "date",
    datetime.datetime: "date",
}


class _Spelled(str):
    """A cell that the workbook held as a value of some kind. Which rows are data is not known until later."""

    __slots__ = ("kind",)
    kind: Kind


def column_kinds(rows: Iterable[Row], width: int) -> list[Kind | None]:
    """From a workbook's data rows."""
    found: list[set[Kind]] = [set() for _ in range(width)]
    for row in rows:
        for kinds, cell in zip(found, row, strict=False):
            if cell:
                kinds.add(cell.kind if isinstance(cell, _Spelled) else "text")
    return list(map(common_kind, found))


def _spell(value: object) -> str:
    if (kind := _KINDS.get(type(value))) is None:
        return spell_value(value)
    cell = _Spelled(spell_value(value))
    cell.kind = "integer" if kind == "number" and len(cell) <= 15 and cell.lstrip("-").isdecimal() else kind
    return cell


def sheet_names(source: Source) -> list[str]:
    with _opened(source) as workbook:
        return workbook.sheet_names


def read_workbook(source: Source, sheet: str | None, expected: Collection[str]) -> RawRows:
    """Unless a sheet is named, the one with the most expected columns, and then the most text.

    Workbooks often open with a cover or a summary, or keep the codebook beside the texts.
    """
    keys = set(map(name_key, expected))

    def merit(named_rows: tuple[str, list[Row]]) -> tuple[int, int]:
        named = max((len(keys & set(map(name_key, row))) for row in named_rows[1][:SEARCHED_ROWS]), default=0)
        return named, sum(len(cell) for row in named_rows[1] for cell in row)

    with _opened(source) as workbook:
        names = workbook.sheet_names if sheet is None else [_find_sheet(workbook.sheet_names, sheet)]
        name, rows = max(((name, _rows(workbook, name)) for name in names), key=merit, default=("", []))
    note = f"Read the sheet “{name}”, the likeliest of {len(names)}." if len(names) > 1 else None
    return RawRows(partial(iter, rows), note=note)


@contextmanager
def _opened(source: Source) -> Iterator[CalamineWorkbook]:
    check_bytes(size_of(source))
    try:
        with open_binary(source) as file:
            if zipfile.is_zipfile(file):
                check_unpacked(zipfile.ZipFile(file))
            file.seek(0)
            yield CalamineWorkbook.from_filelike(file)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        if "limit exceeded" in str(error):
            raise SeedtopicsError(
                f"a sheet spans more than the limit of {MOST_CELLS:,} cells; delete any stray cell far from the table"
            ) from error
        raise SeedtopicsError(
            "it is not a readable workbook; open it in a spreadsheet program and save it without a password"
        ) from error


def _find_sheet(names: list[str], wanted: str) -> str:
    spellings = {str(number): name for number, name in enumerate(names, start=1)} | {
        name_key(name): name for name in names
    }
    if wanted not in names and name_key(wanted) not in spellings:
        raise SeedtopicsError(f"it has no sheet “{wanted}”; choose one of {', '.join(f'“{name}”' for name in names)}")
    return wanted if wanted in names else spellings[name_key(wanted)]


def _rows(workbook: CalamineWorkbook, name: str) -> list[Row]:
    """From the sheet's first row, without the empty columns on either side."""
    sheet = workbook.get_sheet_by_name(name)
    check_table(sheet.height, sheet.width)
    if not sheet.height:
        return []
    rows = [list(map(_spell, row)) if row.count("") < len(row) else [] for row in sheet.iter_rows()]
    _fill_merged_cells(rows, sheet)
    used = [column for column, cells in enumerate(zip(*filter(None, rows), strict=True)) if any(cells)]
    return [row[used[0] : used[-1] + 1] for row in rows] if used else []


def _fill_merged_cells(rows: list[Row], sheet: CalamineSheet) -> None:
    """Repeat a cell in each row that it spans. Not a text, which would then count several times."""
    first_column = (sheet.start or (0, 0))[1]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        column = left - first_column
        cell = rows[top][column] if top < len(rows) and 0 <= column < len(rows[top]) else ""
        for row in rows[top + 1 : bottom + 1] if count_words(cell) <= _LONGEST_CATEGORY else ():
            if row:
                row[column] = cell
