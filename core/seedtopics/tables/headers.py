"""Finding a table's header among titles, empty rows and survey tools' extra header rows."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

from seedtopics.tables.cells import is_prose, is_value, name_key

Row = list[str]

SAMPLE_ROWS = 200
SEARCHED_ROWS = 30


@dataclass(frozen=True)
class RawRows:
    """A file's rows, before any is taken for the header. Each call of `rows` starts at the top."""

    rows: Callable[[], Iterator[Row]]
    separator: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Header:
    """Row positions, from 0. `row` is None when the table starts straight with its data."""

    row: int | None
    first_data_row: int


def extent(row: Row) -> int:
    """The number of cells up to the last filled one."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def find_header(rows: Sequence[Row], expected: Collection[str]) -> Header:
    """Locate the header in a table's first rows. `expected` are names that it may well hold."""
    keys = {name_key(name) for name in expected}
    filled = [index for index, row in enumerate(rows) if extent(row)]
    width = median_low(extent(rows[index]) for index in filled[len(filled) // 2 :])
    candidates = [index for index in filled[:SEARCHED_ROWS] if not _is_title(rows[index], width, keys)]
    first = candidates[0] if candidates else filled[0]
    # What stands above an empty row and a familiar header is a title, however wide.
    set_apart = [index for index in candidates[:5] if index == first or width == 1 or not extent(rows[index - 1])]
    if familiar := [index for index in set_apart if _names_expected(rows[index], keys)]:
        best = max(familiar, key=lambda index: (_names_expected(rows[index], keys), not _is_split_prose(rows[index])))
        return Header(best, _after_extra_headers(rows, best))
    if _is_data(rows[first]):
        return Header(None, first)
    return Header(first, _after_extra_headers(rows, first))


def header_at(rows: Sequence[Row], number: int) -> Header:
    """The analyst's choice, from 1, or 0 for none. Below it, only rows with a survey tool's mark are skipped."""
    if not number:
        return Header(None, 0)
    marked = [index + 1 for index in range(number, min(number + 2, len(rows))) if _has_tools_mark(rows[index])]
    return Header(number - 1, max(marked, default=number))


def _names_expected(row: Row, keys: set[str]) -> int:
    return sum(name_key(cell) in keys for cell in row)


def _is_split_prose(row: Row) -> bool:
    return any(cell.startswith(" ") for cell in row[1:])


def _is_title(row: Row, width: int, keys: set[str]) -> bool:
    """A title or a "Exported: today" line stops short of the table's last column."""
    cells = [cell.strip() for cell in row if cell.strip()]
    if extent(row) >= width:
        return len(cells) == 2 and cells[0].endswith(":") and not cells[1].endswith(":")
    return len(cells) == 1 or (len(cells) == 2 and not _names_expected(row, keys))


def _is_data(row: Row) -> bool:
    cells = [cell for cell in row if cell.strip()]
    has_value = any(map(is_value, cells))
    if len(cells) == 1 or (has_value and len(cells) <= 3):
        return has_value or is_prose(cells[0])
    return has_value and any(map(is_prose, cells))


def _after_extra_headers(rows: Sequence[Row], header: int) -> int:
    end = header + 1
    for index in range(header + 1, min(header + 3, len(rows))):
        if _is_extra_header(rows[index], rows[header]):
            end = index + 1
    return end


def _is_extra_header(row: Row, header: Row) -> bool:
    """Qualtrics adds the questions' wording and import ids; SurveyMonkey adds the answers' types."""
    if _has_tools_mark(row):
        return True
    if len(header) < 3 or any(map(is_value, row)):
        return False
    restated = any(cell.strip() and name_key(cell) == name_key(name) for cell, name in zip(row, header, strict=False))
    return restated or ("Response" in row and not row[0])


def _has_tools_mark(row: Row) -> bool:
    return any(cell.startswith('{"ImportId"') or cell == "Open-Ended Response" for cell in row)
