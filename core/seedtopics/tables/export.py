"""Writing tables as CSV, Excel, SPSS or Parquet, with users' text staying text."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from seedtopics.folders import writing
from seedtopics.tables.cells import guard_formula
from seedtopics.tables.excel import write_excel
from seedtopics.tables.formats.parquet import PARQUET_SUFFIXES
from seedtopics.tables.formats.spss import write_spss
from seedtopics.tables.kinds import own_values
from seedtopics.tables.reader import Table, unique_names
from seedtopics.tables.recoding import with_codes, with_decimal_weights, without_codes


def write_tables(chunks: Iterable[Table], path: Path) -> None:
    """Write the chunks of one table: as Excel, SPSS or Parquet if the name ends so, else as UTF-8 CSV."""
    with writing(path) as scratch, scratch.open("wb") as file:
        _write(chunks, file, path.suffix.lower(), {})


def write_table_bytes(table: Table, suffix: str, more_sheets: Mapping[str, Table] | None = None) -> bytes:
    """Only a workbook has room for `more_sheets`."""
    file = io.BytesIO()
    _write([table], file, suffix.lower(), more_sheets or {})
    return file.getvalue()


def _write(chunks: Iterable[Table], file: BinaryIO, suffix: str, more_sheets: Mapping[str, Table]) -> None:
    if suffix == ".sav":
        table = with_codes(_whole(chunks))
        write_spss(table.frame, unique_names(table.headers), table.all_infos, file)
        return
    parts = iter(chunks)
    parts = chain([first := next(parts)], parts)
    # An SPSS file is held whole anyway.
    if any(info.format for info in first.infos):
        parts = iter([without_codes(_whole(parts))])
    if suffix in PARQUET_SUFFIXES:
        _write_parquet(map(_typed, parts), file)
    elif suffix == ".xlsx":
        write_excel({"Data" if more_sheets else "Sheet1": with_decimal_weights(_whole(parts)), **more_sheets}, file)
    else:
        _write_csv(parts, file)


def _whole(chunks: Iterable[Table]) -> Table:
    """A column's kind follows from all of its cells."""
    tables = list(chunks)
    return replace(tables[0], frame=pd.concat([table.frame for table in tables], ignore_index=True), typed=None)


def _typed(table: Table) -> pa.Table:
    """Readers of Parquet need distinct names. In a column of numbers, a blank is a missing value."""
    columns = [] if table.typed is None else table.typed.columns
    for (_, cells), info in list(zip(table.frame.items(), table.all_infos, strict=True))[len(columns) :]:
        values = cells.mask(cells == "") if cells.dtype == object else cells
        columns.append(pa.array(own_values(cells, info.kind) if cells.dtype == "str" else values, from_pandas=True))
    return pa.table(columns, unique_names(table.headers))


def _write_parquet(chunks: Iterator[pa.Table], file: BinaryIO) -> None:
    first = next(chunks)
    with ParquetWriter(file, first.schema) as writer:
        for chunk in chain([first], chunks):
            writer.write_table(chunk)


def _write_csv(chunks: Iterable[Table], file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    writer = csv.writer(text)
    for index, chunk in enumerate(chunks):
        if index == 0:
            writer.writerow(map(guard_formula, chunk.headers))
        writer.writerows(zip(*(_guarded(cells) for _, cells in chunk.frame.items()), strict=True))
    text.detach()


def _guarded(cells: pd.Series) -> list[object]:
    values = cells.astype(object).mask(cells.isna(), "").tolist()
    return [guard_formula(v) if isinstance(v, str) else v for v in values] if cells.dtype.kind == "O" else values
