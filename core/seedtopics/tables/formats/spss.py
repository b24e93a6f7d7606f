"""SPSS's .sav files. A cell is its value's label, where it has one."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import spell_value
from seedtopics.tables.formats.text_files import Source, open_binary, size_of
from seedtopics.tables.headers import Row
from seedtopics.tables.kinds import ColumnInfo, Kind, typed_values
from seedtopics.tables.limits import MOST_ROWS, check_bytes, check_table
from seedtopics.tables.tagged import INDICATOR_CODES

SPSS_SUFFIXES = (".sav", ".zsav")
# The label of a file whose variable labels are its columns' names.
_OURS = "seedtopics"
_MOST_NAMED = 5
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
# In bytes. A name leaves room for a number.
_LONGEST_NAME, _LONGEST_LABEL, _LONGEST_TEXT = 58, 255, 32_767


def read_spss(source: Source) -> tuple[Row, list[ColumnInfo], list[Row], list[str]]:
    """Return the headers, what is known of each column, the rows, and notes."""
    import pyreadstat

    check_bytes(size_of(source))
    try:
        with open_binary(source) as file:
            described = pyreadstat.read_sav(file, metadataonly=True, user_missing=True)[1]
            check_table(described.number_rows or 0, described.number_columns or 0)
            file.seek(0)
            frame, about = pyreadstat.read_sav(file)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise SeedtopicsError("it is not a readable SPSS file; save it again as .sav, without a password") from error
    infos, columns = [], []
    for name, label in zip(about.column_names, about.column_labels, strict=True):
        values, labels = frame[name], about.variable_value_labels.get(name, {})
        uses = Counter(labels.values())
        codes = {text: code for code, text in labels.items() if uses[text] == 1 and text.strip()}
        shown = {} if codes == INDICATOR_CODES else {code: text for text, code in codes.items()}
        columns.append(["" if pd.isna(value) else shown.get(value) or spell_value(value) for value in values.tolist()])
        infos.append(ColumnInfo(None if shown else _kind(values), name, label or "", codes or None))
    headers = [info.label or info.name if about.file_label == _OURS else info.name for info in infos]
    notes = []
    if declared := [f"“{name}”" for name in described.missing_ranges]:
        named = ", ".join(declared[:_MOST_NAMED]) + (" and more" if len(declared) > _MOST_NAMED else "")
        notes.append(f"Values that are declared missing are read as blank, in {named}.")
    return headers, infos, list(map(list, zip(*columns, strict=True))), notes


def _kind(values: pd.Series) -> Kind | None:
    kind = pd.api.types.infer_dtype(values)
    if kind == "floating":
        return "integer" if ((values.dropna() % 1 == 0) & (values.dropna().abs() < 2**53)).all() else "number"
    return "date" if kind.startswith("date") else "text"


def write_spss(frame: pd.DataFrame, headers: Sequence[str], infos: Sequence[ColumnInfo], file: BinaryIO) -> None:
    import pyreadstat

    check_fits_spss(frame)
    names = _variable_names([info.name or header for header, info in zip(headers, infos, strict=True)])
    values = {name: _values(cells, info) for name, (_, cells), info in zip(names, frame.items(), infos, strict=True)}
    described: dict[str, Any] = {
        "column_labels": [
            _cut(info.label or header, _LONGEST_LABEL) for header, info in zip(headers, infos, strict=True)
        ],
        "variable_value_labels": {
            name: {code: label for label, code in info.codes.items()}
            for name, info in zip(names, infos, strict=True)
            if info.codes and _is_text(values[name]) == isinstance(next(iter(info.codes.values())), str)
        },
        "variable_format": {name: form for name, column in values.items() if (form := _format(column))},
    }
    described["variable_measure"] = dict.fromkeys(described["variable_value_labels"], "nominal")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "table.sav"
        try:
            pyreadstat.write_sav(pd.DataFrame(values), path, _OURS, row_compress=True, **described)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise SeedtopicsError(f"Could not write the SPSS file ({error}); free some space, or use CSV.") from error
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def _values(cells: pd.Series, info: ColumnInfo) -> pd.Series:
    """Return a column as all numbers or all text, as a variable must be."""
    if info.codes and _is_text(cells):
        coded = cells.map({label: spell_value(code) for label, code in info.codes.items()}).fillna(cells)
        is_numeric = not isinstance(next(iter(info.codes.values())), str)
        numbers = pd.to_numeric(coded, errors="coerce")
        return numbers if is_numeric and numbers.count() == (cells != "").sum() else cells if is_numeric else coded
    values = typed_values(cells, info.kind)
    if values.dtype != object and not _is_text(values):
        return values if values.dtype.kind == "M" else values.astype(float)
    return cells.astype("str").fillna("")


def check_fits_spss(frame: pd.DataFrame, earlier_rows: int = 0) -> None:
    long = (cells[cells.str.len() > _LONGEST_TEXT // 4] for _, cells in frame.items() if _is_text(cells))
    if earlier_rows + len(frame) > MOST_ROWS or any(
        len(cell.encode()) > _LONGEST_TEXT for cells in long for cell in cells
    ):
        raise SeedtopicsError(
            f"An SPSS file is written with up to {MOST_ROWS:,} rows and {_LONGEST_TEXT:,} bytes a cell, "
            "which this table exceeds; use CSV."
        )


def _format(values: pd.Series) -> str | None:
    if _is_text(values):
        return None
    given = values.dropna()
    if values.dtype.kind == "M":
        return "DATE11" if (given == given.dt.normalize()).all() else None
    return f"F{max(8, len(f'{given.abs().max():.0f}') + 1)}.0" if (given % 1 == 0).all() else "F12.4"


def _is_text(values: pd.Series) -> bool:
    return bool(pd.api.types.is_string_dtype(values))


def _variable_names(wanted: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for header in wanted:
        stem = _cut(re.sub(r"[^\w.]+", "_", header).strip("_."), _LONGEST_NAME).rstrip("_.")
        name = stem = stem if stem[:1].isalpha() and stem.lower() not in _RESERVED else f"v_{stem}".rstrip("_")
        copies = 1
        while name.casefold() in names:
            name = f"{stem}_{(copies := copies + 1)}"
        names[name.casefold()] = name
    return list(names.values())


def _cut(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")
