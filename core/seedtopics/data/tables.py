"""Reading users' files as tables of text, saying what was skipped."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from seedtopics.data import formats
from seedtopics.data.cells import name_key
from seedtopics.data.columns import TEXT_NAMES
from seedtopics.data.headers import Header, Row, extent, find_header
from seedtopics.errors import SeedtopicsError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES, *JSON_SUFFIXES)
CHUNK_ROWS = 20_000


@dataclass(frozen=True)
class Table:
    """Cells as they were written. The frame's column names are unique; `headers` are the file's own."""

    frame: pd.DataFrame
    headers: list[str]
    notes: list[str] = field(default_factory=list)


def table_of(rows: Sequence[Sequence[object]], headers: list[str]) -> Table:
    return Table(pd.DataFrame(rows, columns=headers), headers)


class TableReader:
    """Finds a file's columns at once, and parses its rows as they are asked for.

    `expected` are names that the header may hold, which helps to tell it from a title. `list_columns` hold
    comma-separated lists, which people leave unquoted when the column comes last.
    """

    def __init__(
        self, data: bytes, name: str, expected: Collection[str] = (), list_columns: Collection[str] = ()
    ) -> None:
        self.name = name
        self.notes: list[str] = []
        self._separator: str | None = None
        self._first_row_number = 1
        try:
            self.headers, self._rows = self._open(data, Path(name).suffix.lower(), [*expected, *TEXT_NAMES])
        except SeedtopicsError as error:
            raise self._refusal(error) from error
        self._ends_in_list = name_key(self.headers[-1]) in map(name_key, list_columns)

    def chunks(self, size: int = CHUNK_ROWS) -> Iterator[Table]:
        """The rows, a table of at most `size` at a time. They can be read once."""
        rows = self._data_rows()
        columns = _unique_names(self.headers)
        try:
            chunk = list(islice(rows, size))
            if not chunk:
                raise SeedtopicsError("it has a header but no rows; choose a file with rows below the header")
            while chunk:
                yield Table(pd.DataFrame(chunk, columns=columns, dtype="str"), self.headers, self.notes)
                chunk = list(islice(rows, size))
        except SeedtopicsError as error:
            raise self._refusal(error) from error

    def read(self) -> Table:
        frame = pd.concat([chunk.frame for chunk in self.chunks()], ignore_index=True)
        return Table(frame, self.headers, self.notes)

    def _refusal(self, cause: SeedtopicsError) -> SeedtopicsError:
        return SeedtopicsError(f"Cannot read “{self.name}”: {cause}.")

    def _open(self, data: bytes, suffix: str, expected: Collection[str]) -> tuple[Row, Iterator[Row]]:
        if suffix in WORKBOOK_SUFFIXES:
            return self._split_header(formats.read_workbook(data), expected)
        text = formats.decode(data)
        if suffix in JSON_SUFFIXES:
            keys, rows = formats.read_json_records(text)
            if not keys:
                raise SeedtopicsError(_EMPTY)
            return keys, rows
        if suffix != ".txt":
            return self._split_header(formats.read_delimited(text, formats.find_separator(text, expected)), expected)
        # Spreadsheets save tab-separated tables as .txt; any other .txt is one text a line.
        if formats.find_separator(text, expected, "\t") and text.count("\t") * 2 > len(text.splitlines()):
            return self._split_header(formats.read_delimited(text, "\t"), expected)
        return self._split_header(formats.read_lines(text), expected, needs_name=True)

    def _split_header(
        self, grid: formats.Grid, expected: Collection[str], needs_name: bool = False
    ) -> tuple[Row, Iterator[Row]]:
        top = list(islice(grid.rows, formats.SAMPLE_ROWS))
        if not any(map(extent, top)):
            raise SeedtopicsError(_EMPTY)
        header = find_header(top, expected)
        if needs_name:
            first = next(index for index, row in enumerate(top) if row)
            named = name_key(top[first][0]) in map(name_key, expected)
            header = Header(first, first + 1) if named else Header(None, 0)
        self._separator = grid.separator
        self._first_row_number = header.first_data_row + 1
        self._note_skipped(top, header, grid.note)
        body = top[header.first_data_row :]
        if header.row is not None:
            return top[header.row], chain(body, grid.rows)
        width = max(1, len(body[0]))
        if not needs_name:
            self.notes.append("Found no header row, so the first row is read as data.")
        return ["text"] if width == 1 else [f"column {n + 1}" for n in range(width)], chain(body, grid.rows)

    def _note_skipped(self, top: Sequence[Row], header: Header, source_note: str | None) -> None:
        if source_note:
            self.notes.append(source_note)
        for index, row in enumerate(top[: header.first_data_row]):
            if index != header.row and extent(row):
                kind = "an extra header" if header.row is not None and index > header.row else "a title"
                shown = ", ".join(cell for cell in row if cell.strip())[:60]
                self.notes.append(f"Skipped row {index + 1} as {kind}: “{shown}”.")

    def _data_rows(self) -> Iterator[Row]:
        width, empty = len(self.headers), 0
        for number, row in enumerate(self._rows, start=self._first_row_number):
            # In a single column, a blank cell is a blank answer; only a line with no cell is an empty row.
            if not extent(row) and (width > 1 or not row):
                empty += 1
                continue
            if extent(row) > width:
                row = self._rejoin(row, number)
            yield row[:width] + [""] * (width - len(row))
        if empty:
            self.notes.append(f"Skipped {empty:,} empty {'row' if empty == 1 else 'rows'}.")

    def _rejoin(self, row: Row, number: int) -> Row:
        """Mend a row whose text was split at its own commas, where that can be done in one way only."""
        width, separator = len(self.headers), self._separator or ","
        if self._ends_in_list:
            return [*row[: width - 1], separator.join(row[width - 1 :])]
        joined = row[:1]
        for cell in row[1:]:
            if cell.startswith(" "):
                joined[-1] += separator + cell
            else:
                joined.append(cell)
        if len(joined) != width:
            raise SeedtopicsError(
                f"row {number} has {extent(row)} cells but the header has {width}; "
                f"put quotation marks around any cell that contains “{separator}”"
            )
        return joined


_EMPTY = "it is empty; choose a file that has texts in it"


def _unique_names(headers: Sequence[str]) -> list[str]:
    names: list[str] = []
    for position, header in enumerate(headers, start=1):
        name = header.strip() or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names.append(name)
    return names


def read_bytes(path: str | Path) -> bytes:
    """A file's content, or a plain error for a mistyped path."""
    if not Path(path).is_file():
        raise SeedtopicsError(f"There is no file “{path}”; check the path.")
    return Path(path).read_bytes()


def open_table(path: str | Path, expected: Iterable[str] = ()) -> TableReader:
    return TableReader(read_bytes(path), Path(path).name, list(expected))
