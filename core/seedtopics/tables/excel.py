"""Writing workbooks. Text is never taken for a formula or a link."""

import shutil
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.kinds import typed_values
from seedtopics.tables.reader import Table

_ROWS, _COLUMNS, _CHARACTERS = 1_048_576, 16_384, 32_767
_FIRST_DAY = datetime(1900, 3, 1)


def check_fits_excel(table: Table, earlier_rows: int = 0) -> None:
    texts = (cells for _, cells in table.frame.items() if pd.api.types.is_string_dtype(cells))
    too_long = any((cells.str.len() > _CHARACTERS).any() for cells in texts)
    if earlier_rows + len(table.frame) >= _ROWS or len(table.headers) > _COLUMNS or too_long:
        raise SeedtopicsError(
            f"Excel holds {_ROWS:,} rows, {_COLUMNS:,} columns and {_CHARACTERS:,} characters a cell, "
            "which this table exceeds; use CSV."
        )


def write_excel(sheets: Mapping[str, Table], file: BinaryIO) -> None:
    # The workbook is put together in a folder of its own, which goes even if that fails.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path, options = Path(folder) / "table.xlsx", {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
        try:
            with xlsxwriter.Workbook(path, options) as workbook:
                for name, table in sheets.items():
                    _fill_sheet(workbook, workbook.add_worksheet(name), table)
        except FileCreateError as error:
            raise error.args[0] from error
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def _fill_sheet(workbook: xlsxwriter.Workbook, sheet: Worksheet, table: Table) -> None:
    check_fits_excel(table)
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, cell_format=workbook.add_format({"bold": True}))
    columns = []
    for column, ((_, cells), header, info) in enumerate(
        zip(table.frame.items(), table.headers, table.all_infos, strict=True)
    ):
        values = typed_values(cells, info.kind)
        if values.dtype.kind == "M" and values.min() < _FIRST_DAY:
            values = cells
        if shown_as := _number_format(values):
            sheet.set_column(column, column, len(shown_as) + 2, workbook.add_format({"num_format": shown_as}))
        if header:
            sheet.write_string(0, column, header)
        is_blank = values.isna() | values.isin(["", float("inf"), -float("inf")] if values.dtype.kind in "Of" else [])
        columns.append(values.astype(object).mask(is_blank, None).tolist())
    writers: dict[type, Callable[..., Any]] = {str: sheet.write_string, bool: sheet.write_boolean}
    writers[pd.Timestamp] = sheet.write_datetime
    for number, row in enumerate(zip(*columns, strict=True), start=1):
        for column, value in enumerate(row):
            if value is not None:
                writers.get(type(value), sheet.write_number)(number, column, value)


def _number_format(values: pd.Series) -> str | None:
    if values.dtype.kind == "M":
        return "yyyy-mm-dd" if (values.dropna() == values.dropna().dt.normalize()).all() else "yyyy-mm-dd hh:mm:ss"
    # Excel would show a long whole number with an exponent.
    return "#" * 14 + "0" if values.dtype.kind == "i" and (values.abs() >= 10**11).any() else None
