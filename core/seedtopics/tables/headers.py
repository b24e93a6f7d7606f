"""Finding a table's header among titles, empty rows and survey tools' extra header rows."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

from seedtopics.tables.cells import NO_VALUE, count_words, is_error, is_prose, is_value, name_key

Row = list[str]

SAMPLE_ROWS = 200
SEARCHED_ROWS = 30
_IDENTIFIER = re.compile(r"[a-z]+|[\w.]*[\d_][\w.]*")
_ANSWER_TYPES = ("Response", "Open-Ended Response")
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum):?", re.IGNORECASE)


@dataclass(frozen=True)
class RawRows:
    """A file's rows, before any is taken for the header. Each call of `rows` starts at the top."""

    rows: Callable[[], Iterator[Row]]
    separator: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Header:
    """Row positions, from 0. `row` is None when the table starts straight with its data.

    A header that `is_doubtful` may be the first row of data.
    """

    row: int | None
    first_data_row: int
    is_doubtful: bool = False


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
    # A question that spans the last columns stops short, as a title does.
    if first and not rows[first][0].strip() and extent(rows[first - 1]) > 1 and _is_second_header(rows, first):
        return Header(first - 1, first + 1)
    end = _after_extra_headers(rows, first)
    is_header = end > first + 1 or _is_header(rows[first], _columns_below(rows, first, len(rows[first])), keys)
    return Header(None, first) if is_header is False else Header(first, end, is_doubtful=is_header is None)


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


def _is_header(row: Row, columns: list[Row], keys: set[str]) -> bool | None:
    """Whether a first row without a familiar name differs from the columns below it. None if nothing tells."""
    pairs = [(cell.strip(), column) for cell, column in zip(row, columns, strict=True) if cell.strip()]
    over_values = [cell for cell, column in pairs if _holds_values(column) and not _is_no_value(cell)]
    if over_values and all(map(is_value, over_values)):
        return False
    if over_values and not any(map(is_value, over_values)) and not any(is_prose(cell) for cell, _ in pairs):
        return True
    if _is_data(row):
        return False
    if over_values or (len(pairs) > 1 and all(_IDENTIFIER.fullmatch(cell) for cell, _ in pairs)):
        return True
    if any(cell.endswith(("?", ":")) or (not is_prose(cell) and _has_key(cell, keys)) for cell, _ in pairs):
        return None
    text, _ = max(pairs, key=lambda pair: sum(map(len, pair[1])))
    recurs = any(cell in column for cell, column in pairs) and row not in map(list, zip(*columns, strict=True))
    return False if recurs or is_prose(text) or count_words(text) >= (3 if len(pairs) == 1 else 5) else None


def _has_key(cell: str, keys: set[str]) -> bool:
    return any(name_key(word) in keys for word in cell.split())


def _columns_below(rows: Sequence[Row], index: int, width: int) -> list[Row]:
    body = [row for row in rows[index + 1 : index + 1 + SEARCHED_ROWS] if extent(row)]
    return [[row[column].strip() if column < len(row) else "" for row in body] for column in range(width)]


def is_totals_row(row: Row) -> bool:
    """Return whether a row is the word Total and then only figures, as a spreadsheet puts below a table."""
    filled = filter(None, map(str.strip, row))
    if not _TOTAL.fullmatch(next(filled, "")):
        return False
    figures = list(filled)
    return bool(figures) and all(map(is_value, figures))


def _is_no_value(cell: str) -> bool:
    return not cell.strip() or is_error(cell) or bool(re.fullmatch(NO_VALUE, cell.strip()))


def _holds_values(column: Row) -> bool:
    given = [cell for cell in column if not _is_no_value(cell)]
    return bool(given) and all(map(is_value, given))


def _holds_ids(column: Row) -> bool:
    return all(len(cell.split()) == 1 for cell in column) and len(set(column)) == len(column) > 0


def _after_extra_headers(rows: Sequence[Row], header: int) -> int:
    end = header + 1
    for index in range(header + 1, min(header + 3, len(rows))):
        if _has_tools_mark(rows[index]) or (index == header + 1 and _is_second_header(rows, index)):
            end = index + 1
    return end


def _is_second_header(rows: Sequence[Row], index: int) -> bool:
    """A row of questions' wording, answers' types or options, in any words. One sign alone may be an odd answer."""
    width = max(len(rows[index - 1]), len(rows[index]))
    names, cells = ([cell.strip() for cell in _padded(rows[place], width)] for place in (index - 1, index))
    if not any(cells):
        return False
    # The row after it may be a third header.
    below = index + any(map(_has_tools_mark, rows[index + 1 : index + 2]))
    columns = list(zip(names, cells, _columns_below(rows, below, width), strict=True))
    lacks_id = any(not cell and _holds_ids(column) for _, cell, column in columns)
    has_options = any(cell and not name for name, cell, _ in columns[1:])
    if any(is_value(cell) for _, cell, _ in columns) and not (lacks_id and has_options and not cells[0]):
        return False
    over_values = [cell for _, cell, column in columns if _holds_values(column) and all(column)]
    signs = [
        lacks_id,
        has_options,
        lacks_id and "Response" in cells,
        lacks_id and over_values.count("") > 1 and sum(map(bool, cells)) > 1,
        bool(over_values) and any(cell.endswith("?") for cell in cells),
        *(not _is_no_value(cell) for cell in over_values),
        *(_restates(cell, name) for name, cell, _ in columns),
    ]
    return sum(signs) - any(map(is_prose, cells)) >= 2


def _restates(cell: str, name: str) -> bool:
    return bool(cell.strip()) and name_key(cell) == name_key(name)


def _has_tools_mark(row: Row) -> bool:
    return any(cell.startswith('{"ImportId"') or cell == "Open-Ended Response" for cell in row)


def _padded(row: Row, width: int) -> Row:
    return row + [""] * (width - len(row))


def column_names(rows: Sequence[Row]) -> Row:
    """From one header row or several. A question that spans columns is named with each of its options."""
    top, *lower = rows
    # Qualtrics's first row names every column, and its second only words them again.
    if not lower or any(cell.startswith('{"ImportId"') for row in lower for cell in row):
        return top
    if all(map(str.strip, top)) and any(map(_restates, lower[0], top)):
        return top
    names, question, width = [], "", max(len(top), extent(lower[0]))
    for name, option in zip(_padded(top, width), _padded(lower[0], width), strict=False):
        question = name.strip() or question
        if option.strip() in ("", *_ANSWER_TYPES) or _restates(option, name):
            names.append(name)
        else:
            names.append(" - ".join(filter(None, [question, option.strip()])))
    return names
