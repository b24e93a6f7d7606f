"""Read users' files as tables of text, and say what was skipped."""

import io
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Self, TypeVar

import pandas as pd
import pyarrow as pa
from pyarrow.compute import utf8_length

from seedtopics.errors import SeedtopicsError
from seedtopics.tables import limits
from seedtopics.tables.cells import CODE_FENCE, name_key
from seedtopics.tables.columns import TEXT_NAMES, find_column, require_column
from seedtopics.tables.formats.delimited import find_separator, read_delimited, read_lines
from seedtopics.tables.formats.json_records import read_json_records
from seedtopics.tables.formats.parquet import PARQUET_SUFFIXES, ParquetTable, as_text, kind_of
from seedtopics.tables.formats.spss import SPSS_SUFFIXES, read_spss
from seedtopics.tables.formats.text_files import Source, TextFile, size_of
from seedtopics.tables.formats.workbooks import column_kinds, read_workbook
from seedtopics.tables.headers import (
    SAMPLE_ROWS,
    Header,
    RawRows,
    Row,
    column_names,
    extent,
    find_header,
    header_at,
    is_totals_row,
)
from seedtopics.tables.kinds import ColumnInfo, named_kind
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES, *JSON_SUFFIXES, *PARQUET_SUFFIXES, *SPSS_SUFFIXES)
CHUNK_ROWS = 20_000
# A chunk of long texts or of many columns ends sooner. A cell costs as much memory as some characters.
_CHUNK_CHARACTERS, _CHARACTERS_A_CELL = 30_000_000, 20
_MOST_SKIPPED_SHOWN = 8
_EMPTY = "it is empty; choose a file that has texts in it"

Item = TypeVar("Item")


@dataclass(frozen=True)
class Table:
    """A table of cells as they were written. The frame's column names are unique; `headers` are the file's own.

    `typed` has the first columns as a Parquet file held them, so that one that is written can keep their types.
    `infos` are for the first columns too. `aliases` lead to a column from either of the header rows that name it.
    """

    frame: pd.DataFrame
    headers: list[str]
    notes: list[str] = field(default_factory=list)
    typed: pa.Table | None = None
    infos: Sequence[ColumnInfo] = ()
    aliases: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        return cls(frame, list(frame.columns))

    @property
    def all_infos(self) -> list[ColumnInfo]:
        return [*self.infos, *(ColumnInfo(named_kind(header)) for header in self.headers[len(self.infos) :])]

    def find(self, name: str) -> str | None:
        return find_column(self.frame, [name])

    def info(self, column: str) -> ColumnInfo:
        place = self.frame.columns.get_loc(column)
        return self.infos[place] if place < len(self.infos) else ColumnInfo()

    def renamed(self, names: Mapping[str, str]) -> Self:
        """Return it with some columns under other names, and a note of that."""
        headers = [names.get(column, header) for column, header in zip(self.frame, self.headers, strict=True)]
        notes = [*self.notes, *(f"Its column “{own}” is read as “{name}”." for own, name in names.items())]
        return replace(self, frame=self.frame.rename(columns=names), headers=headers, notes=notes)

    def column(self, name: str) -> str:
        """Return the frame's column of this name, which for SPSS may be the variable's name or its label."""
        aliases = self.aliases | {
            name_key(alias): column
            for column, info in zip(self.frame.columns, self.infos, strict=False)
            for alias in (info.label, info.name)
            if alias
        }
        return self.find(name) or aliases.get(name_key(name)) or require_column(self.frame, name)


def table_of(rows: Sequence[Sequence[object]], headers: list[str]) -> Table:
    return Table(pd.DataFrame(rows, columns=headers), headers)


def applicable_overrides(name: str) -> tuple[str, ...]:
    """Return the overrides that mean something for this kind of file."""
    suffix = Path(name).suffix.lower()
    kinds = {
        WORKBOOK_SUFFIXES: ("sheet", "header_row"),
        JSON_SUFFIXES: ("encoding",),
        PARQUET_SUFFIXES + SPSS_SUFFIXES: (),
    }
    return next(
        (applicable for suffixes, applicable in kinds.items() if suffix in suffixes),
        ("header_row", "separator", "encoding"),
    )


class TableReader:
    """A reader that finds a file's columns at once, and parses its rows as they are asked for.

    `expected` are names that the header may hold, which helps to tell it from a title. `list_columns` hold
    comma-separated lists, which people leave unquoted when the column comes last.
    """

    def __init__(
        self,
        source: Source,
        name: str,
        expected: Collection[str] = (),
        list_columns: Collection[str] = (),
        overrides: Overrides = NO_OVERRIDES,
    ) -> None:
        self.name = name
        self.notes: list[str] = []
        self.infos: list[ColumnInfo] = []
        self._aliases: dict[str, str] = {}
        self._source, self._overrides = source, overrides
        self._parquet: ParquetTable | None = None
        self._separator: str | None = None
        self._first_row_number, self._empty_rows_above = 1, 0
        with self._refusing():
            self.headers, self._rows = self._open(Path(name).suffix.lower(), expected)
            if not self.headers:
                raise SeedtopicsError(_EMPTY)
            if len(self.headers) > limits.MOST_COLUMNS:
                raise SeedtopicsError(f"it has more than the limit of {limits.MOST_COLUMNS:,} columns; remove some")
        self._ends_in_list = name_key(self.headers[-1]) in map(name_key, list_columns)

    def chunks(self, size: int | None = None) -> Iterator[Table]:
        """Yield the rows from the top, about `size` at a time."""
        with self._refusing():
            yield from self._chunks(size or CHUNK_ROWS)

    def read(self) -> Table:
        """Return all the rows at once, if they are within the limits."""
        chunks, rows, size = [], 0, 0
        with self._refusing():
            limits.check_bytes(size_of(self._source))
            limits.check_table(self._parquet.rows if self._parquet else 0, len(self.headers))
            for chunk in self._chunks(CHUNK_ROWS):
                chunks.append(chunk)
                limits.check_table(rows := rows + len(chunk.frame), len(self.headers))
                limits.check_bytes(size := size + chunk.frame.memory_usage().sum(), "it unpacks to")
        typed = pa.concat_tables(chunk.typed for chunk in chunks) if self._parquet else None
        return self._table(pd.concat([chunk.frame for chunk in chunks], ignore_index=True), typed)

    def _table(self, frame: pd.DataFrame, typed: pa.Table | None = None) -> Table:
        return Table(frame, self.headers, self.notes, typed, self.infos, self._aliases)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except SeedtopicsError as error:
            raise SeedtopicsError(f"Cannot read “{self.name}”{self._overrides.described}: {error}.") from error

    def _open(self, suffix: str, expected: Collection[str]) -> tuple[Row, Callable[[], Iterator[Row]]]:
        source, overrides, names = self._source, self._overrides, [*expected, *TEXT_NAMES]
        if suffix in PARQUET_SUFFIXES or (isinstance(source, Path) and source.is_dir()):
            self._parquet = ParquetTable(source)
            self.infos = [ColumnInfo(kind_of(column)) for column in self._parquet.schema.types]
            return self._parquet.schema.names, lambda: iter([])
        if suffix in SPSS_SUFFIXES:
            headers, self.infos, cases = read_spss(source)
            return headers, lambda: iter(cases)
        if suffix in WORKBOOK_SUFFIXES:
            headers, rows = self._split_header(read_workbook(source, overrides.sheet, expected), names)
            self.infos = list(map(ColumnInfo, column_kinds(rows(), len(headers))))
            return list(map(str, headers)), rows
        file = TextFile(source, overrides.encoding)
        if not overrides.encoding and not file.encoding.startswith(("utf", "ascii")):
            guess = file.encoding.replace("cp", "Windows-")
            self.notes.append(f"Read as {guess}; if letters look wrong, name another encoding.")
        if suffix in JSON_SUFFIXES:
            headers, rows, note = read_json_records(file, names)
            self.notes += filter(None, [note])
            return headers, rows
        top = "".join(islice(io.StringIO(file.head, newline=""), (overrides.header_row or 1) - 1, None))
        if overrides.delimiter or suffix != ".txt":
            return self._split_header(read_delimited(file, overrides.delimiter or find_separator(top, names)), names)
        # Spreadsheets save tab-separated tables as .txt; any other .txt is one text a line.
        if find_separator(top, names, "\t") and top.count("\t") * 2 > len(top.splitlines()):
            return self._split_header(read_delimited(file, "\t"), names)
        return self._split_header(read_lines(file), names, needs_name=True)

    def _split_header(
        self, raw: RawRows, expected: Collection[str], needs_name: bool = False
    ) -> tuple[Row, Callable[[], Iterator[Row]]]:
        chosen = self._overrides.header_row
        top = list(islice(raw.rows(), SAMPLE_ROWS + (chosen or 0)))
        if (first := next((index for index, row in enumerate(top) if extent(row)), None)) is None:
            raise SeedtopicsError(_EMPTY)
        if chosen and (chosen > len(top) or not extent(top[chosen - 1])):
            fault = f"it ends at row {len(top):,}" if chosen > len(top) else f"its row {chosen} is empty"
            raise SeedtopicsError(f"{fault}; choose another row as the header")
        if chosen is not None:
            header = header_at(top, chosen)
        elif needs_name:
            header = Header(first, first + 1) if name_key(top[first][0]) in map(name_key, expected) else Header(None, 0)
        else:
            header = find_header(top, expected)
        self._separator, self._first_row_number = raw.separator, header.first_data_row + 1
        self._empty_rows_above = sum(not extent(row) for row in top[: header.first_data_row])
        self._note_skipped(top, header, raw.note)
        if header.row is not None:
            header_rows = top[header.row : header.first_data_row]
            names = column_names(header_rows)
            for row in header_rows[:2] if names != header_rows[0] else ():
                named = zip(map(name_key, row), unique_names(names), strict=False)
                self._aliases = dict(reversed(list(named))) | self._aliases
        else:
            width = max(map(len, top)) if chosen == 0 else len(top[max(first, header.first_data_row)])
            names = ["text"] if width == 1 else [f"column {n + 1}" for n in range(width)]
            if not needs_name and chosen is None:
                self.notes.append("Found no header row, so the first row is read as data.")
        return names, lambda: islice(raw.rows(), header.first_data_row, None)

    def _note_skipped(self, top: Sequence[Row], header: Header, source_note: str | None) -> None:
        if source_note:
            self.notes.append(source_note)
        skipped = [index for index in range(header.first_data_row) if index != header.row and extent(top[index])]
        for index in skipped[:_MOST_SKIPPED_SHOWN]:
            kind = "an extra header" if header.row is not None and index > header.row else "a title"
            self.notes.append(f"Skipped row {index + 1} as {kind}: “{_shown(top[index])}”.")
        if more := skipped[_MOST_SKIPPED_SHOWN:]:
            self.notes.append(f"Skipped {len(more):,} more, down to row {more[-1] + 1}.")
        if header.is_doubtful and header.row is not None:
            shown = _shown(top[header.row])
            self.notes.append(f"Is “{shown}” the header? If it is data, set the header row to 0, and it is kept.")

    def _chunks(self, size: int) -> Iterator[Table]:
        columns, rows = unique_names(self.headers), 0
        if self._parquet:
            for batches in _groups(((batch, len(batch), batch.nbytes) for batch in self._parquet.batches()), size):
                typed = pa.concat_tables(batches)
                texts = pa.table(list(map(as_text, typed.columns)), columns)
                for column in texts.columns:
                    lengths = utf8_length(column).to_numpy()
                    limits.check_text(lengths.max(), f"row {rows + lengths.argmax() + 1}")
                rows += len(typed)
                yield self._table(texts.to_pandas(), typed)
        for group in _groups(self._without_totals(self._data_rows()), size):
            rows += len(group)
            yield self._table(pd.DataFrame(group, columns=columns, dtype="str"))
        if not rows:
            raise SeedtopicsError("it has a header but no rows; choose a file with rows below the header")

    def _without_totals(self, rows: Iterator[tuple[Row, int, int]]) -> Iterator[tuple[Row, int, int]]:
        held = []
        for row in rows:
            held.append(row)
            if not is_totals_row(row[0]):
                yield from held
                held.clear()
        if held and (note := f"Skipped the totals below the table: “{_shown(held[-1][0])}”.") not in self.notes:
            self.notes.append(note)

    def _data_rows(self) -> Iterator[tuple[Row, int, int]]:
        width, empty = len(self.headers), self._empty_rows_above
        for number, row in enumerate(self._rows(), start=self._first_row_number):
            cells = "".join(row)
            # In a single column, a blank cell is a blank answer; only a line with no cell is an empty row.
            if cells.strip() in ("", CODE_FENCE) and (width > 1 or not row):
                empty += 1
                continue
            if len(row) > width and extent(row) > width:
                row = self._rejoin(row, number)
            if len(cells) > limits.MOST_CHARACTERS:
                limits.check_text(max(map(len, row)), f"row {number}")
            yield row[:width] + [""] * (width - len(row)), 1, len(cells) + _CHARACTERS_A_CELL * width
        if empty and (note := f"Skipped {empty:,} empty {'row' if empty == 1 else 'rows'}.") not in self.notes:
            self.notes.append(note)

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


def _shown(row: Row) -> str:
    return ", ".join(cell for cell in row if cell.strip())[:60]


def _groups(sized: Iterable[tuple[Item, int, int]], most_rows: int) -> Iterator[list[Item]]:
    """Yield the items in lists of a chunk's size. Each item comes with its rows and its characters."""
    group: list[Item] = []
    rows = characters = 0
    for item, item_rows, item_characters in sized:
        group.append(item)
        rows, characters = rows + item_rows, characters + item_characters
        if rows >= most_rows or characters >= _CHUNK_CHARACTERS:
            yield group
            group, rows, characters = [], 0, 0
    if rows:
        yield group


def unique_names(headers: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, header in enumerate(headers, start=1):
        name = header.strip() or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def existing(path: str | Path) -> Path:
    """Return the path, or raise a plain error for a mistyped one."""
    if not Path(path).is_file() and not Path(path).is_dir():
        raise SeedtopicsError(f"There is no file “{path}”; check the path.")
    return Path(path)


def open_table(path: str | Path, expected: Iterable[str] = (), overrides: Overrides = NO_OVERRIDES) -> TableReader:
    return TableReader(existing(path), Path(path).name, list(expected), overrides=overrides)
