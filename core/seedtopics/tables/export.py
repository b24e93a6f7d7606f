"""Writing tables as CSV, Excel or Parquet, with users' text staying text."""

import csv
import io
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import xlsxwriter
from pyarrow.parquet import ParquetWriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.tables.cells import guard_formula
from seedtopics.tables.formats.parquet import PARQUET_SUFFIXES
from seedtopics.tables.reader import Table, unique_names

# Numbers that Excel shows exactly as written: no leading or trailing zero, and too short for an exponent.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}|-?(0|[1-9][0-9]{0,5})\.[0-9]{0,3}[1-9]")
_WIDEST_COLUMN = 100
_EXCEL_ROWS = 1_048_576
_EXCEL_CHARACTERS = 32_767
_TOO_BIG_FOR_EXCEL = (
    f"Excel holds {_EXCEL_ROWS:,} rows and {_EXCEL_CHARACTERS:,} characters a cell, which this table exceeds; use CSV."
)


def check_fits_excel(table: Table, earlier_rows: int = 0) -> None:
    longest = max(cells.str.len().max() for _, cells in table.frame.items())
    if earlier_rows + len(table.frame) >= _EXCEL_ROWS or longest > _EXCEL_CHARACTERS:
        raise SeedtopicsError(_TOO_BIG_FOR_EXCEL)


def write_tables(chunks: Iterable[Table], path: Path) -> None:
    """Write the chunks of one table: as Excel or Parquet if the name ends so, else as UTF-8 CSV."""
    with writing(path) as scratch, scratch.open("wb") as file:
        _write(chunks, file, path.suffix)


def write_table_bytes(table: Table, suffix: str) -> bytes:
    file = io.BytesIO()
    _write([table], file, suffix)
    return file.getvalue()


def _write(chunks: Iterable[Table], file: BinaryIO, suffix: str) -> None:
    if suffix.lower() in PARQUET_SUFFIXES:
        _write_parquet(map(_typed, chunks), file)
    elif suffix.lower() == ".xlsx":
        _write_excel(_rows(chunks), file)
    else:
        _write_csv(_rows(chunks), file)


def _typed(table: Table) -> pa.Table:
    """Readers of Parquet need distinct names. In a column of numbers, a blank is a missing value."""
    kept = [] if table.typed is None else table.typed.columns
    untyped = (cells for _, cells in table.frame.iloc[:, len(kept) :].items())
    added = [
        pa.array(cells.mask(cells == "") if cells.dtype == object else cells, from_pandas=True) for cells in untyped
    ]
    return pa.table(kept + added, unique_names(table.headers))


def _write_parquet(chunks: Iterator[pa.Table], file: BinaryIO) -> None:
    first = next(chunks)
    with ParquetWriter(file, first.schema) as writer:
        for chunk in chain([first], chunks):
            writer.write_table(chunk)


def _rows(chunks: Iterable[Table]) -> Iterator[Iterable[object]]:
    for index, chunk in enumerate(chunks):
        if index == 0:
            yield chunk.headers
        yield from chunk.frame.itertuples(index=False, name=None)


def _write_csv(rows: Iterable[Iterable[object]], file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    csv.writer(text).writerows([guard_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text.detach()


def _write_excel(rows: Iterable[Iterable[object]], file: BinaryIO) -> None:
    # The workbook is put together in a folder of its own, which goes even if that fails.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path, options = Path(folder) / "table.xlsx", {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
        try:
            with xlsxwriter.Workbook(path, options) as workbook:
                _fill_sheet(workbook, workbook.add_worksheet(), rows)
        except FileCreateError as error:
            raise error.args[0] from error
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def workbook_bytes(sheets: Mapping[str, pd.DataFrame], percentages: Collection[str]) -> bytes:
    """A sheet for each frame, laid out for reading. Columns named in `percentages` show their fractions so."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        percent, wrapped = (workbook.add_format(style) for style in ({"num_format": "0.0%"}, {"text_wrap": True}))
        for name, frame in sheets.items():
            sheet = workbook.add_worksheet(name)
            for column, (header, cells) in enumerate(frame.round(4).items()):
                width = min(_WIDEST_COLUMN, max(len(str(cell)) for cell in [header, *cells]) + 2)
                sheet.set_column(column, column, width, percent if header in percentages else wrapped)
            _fill_sheet(workbook, sheet, _rows([Table(frame.round(4), list(frame.columns))]))
    return file.getvalue()


def _fill_sheet(workbook: xlsxwriter.Workbook, sheet: Worksheet, rows: Iterable[Iterable[object]]) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, cell_format=workbook.add_format({"bold": True}))
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if not isinstance(cell, str) or (number and _PLAIN_NUMBER.fullmatch(cell)):
                failed = pd.notna(cell) and sheet.write_number(number, column, float(str(cell)))
            else:
                failed = cell and sheet.write_string(number, column, cell)
            if failed:
                raise SeedtopicsError(_TOO_BIG_FOR_EXCEL)
