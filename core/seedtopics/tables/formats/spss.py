"""SPSS's .sav files. A cell is its value's label, where it has one, and a variable is written back as it came."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import spell_value
from seedtopics.tables.formats.text_files import Source, open_binary, size_of
from seedtopics.tables.headers import Row
from seedtopics.tables.kinds import Code, ColumnInfo, Kind, typed_values
from seedtopics.tables.limits import MOST_ROWS, check_bytes, check_table
from seedtopics.tables.tagged import INDICATOR_CODES

SPSS_SUFFIXES = (".sav", ".zsav")
# The label of a file in which a variable's label may be its column's name.
_OURS = "seedtopics"
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
# In bytes. A name leaves room for a number.
_LONGEST_NAME, _LONGEST_LABEL, _LONGEST_TEXT = 58, 255, 32_767
# Both are counts of seconds, and a date's are since the Gregorian calendar began.
_DATE_FORMAT, _TIME_FORMAT = re.compile(r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS"), re.compile(r"[DM]?TIME")
_FIRST_DAY = datetime(1582, 10, 14)
_CLOCK = re.compile(r"(-?)(\d+):(\d\d):(\d\d(?:\.\d+)?)")


def read_spss(source: Source) -> tuple[Row, list[ColumnInfo], list[Row]]:
    """Return the headers, what the file says of each column, and the rows."""
    import pyreadstat

    check_bytes(size_of(source))
    try:
        with open_binary(source) as file:
            described = pyreadstat.read_sav(file, metadataonly=True)[1]
            check_table(described.number_rows or 0, described.number_columns or 0)
            file.seek(0)
            frame, about = pyreadstat.read_sav(file, user_missing=True, disable_datetime_conversion=True)
        read = [_read_variable(frame[name], about) for name in about.column_names]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise SeedtopicsError("it is not a readable SPSS file; save it again as .sav, without a password") from error
    infos = [info for info, _ in read]
    is_ours = [about.file_label == _OURS and _is_made_from_label(info, about.column_names) for info in infos]
    headers = [info.label if named else info.name for info, named in zip(infos, is_ours, strict=True)]
    return headers, infos, list(map(list, zip(*(cells for _, cells in read), strict=True)))


def _read_variable(values: pd.Series, about: Any) -> tuple[ColumnInfo, Row]:
    name = str(values.name)
    form, labels = about.original_variable_types[name] or "", about.variable_value_labels.get(name, {})
    spelled = {value: _spell(value, form) for value in values.dropna().unique().tolist() if value not in labels}
    # Two codes may have one label, and each must come back.
    uses = Counter([*labels.values(), *spelled.values()])
    shown = {
        code: label if uses[label] == 1 else f"{label} ({spell_value(code)})"
        for code, label in labels.items()
        if label.strip()
    }
    codes = {cell: code for code, cell in shown.items()}
    if codes == INDICATOR_CODES:
        shown = {}
    spelled |= {code: shown.get(code) or _spell(code, form) for code in labels}
    info = ColumnInfo(
        None if shown else _kind(values, form),
        name,
        about.column_names_to_labels[name] or "",
        codes or None,
        value_labels=list(labels.items()),
        missing=[(each["lo"], each["hi"]) for each in about.missing_ranges.get(name, [])],
        format=form,
        measure=about.variable_measure[name],
        width=about.variable_display_width[name],
    )
    return info, [spelled.get(value, "") for value in values.tolist()]


def _spell(value: Code, form: str) -> str:
    if isinstance(value, str):
        return value
    if _DATE_FORMAT.match(form):
        return spell_value(_FIRST_DAY + timedelta(seconds=value))
    if _TIME_FORMAT.match(form):
        minutes, seconds = divmod(abs(value), 60)
        clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").rstrip(".")
        return f"-{clock}" if value < 0 else clock
    return spell_value(value)


def _kind(values: pd.Series, form: str) -> Kind:
    if _DATE_FORMAT.match(form):
        return "date"
    if _is_text(values) or _TIME_FORMAT.match(form):
        return "text"
    return "integer" if ((values.dropna() % 1 == 0) & (values.dropna().abs() < 2**53)).all() else "number"


def _is_made_from_label(info: ColumnInfo, names: Sequence[str]) -> bool:
    return bool(
        info.label not in ("", *names) and re.fullmatch(rf"{re.escape(_variable_name(info.label))}(_\d+)?", info.name)
    )


def write_spss(frame: pd.DataFrame, headers: Sequence[str], infos: Sequence[ColumnInfo], file: BinaryIO) -> None:
    import pyreadstat

    check_fits_spss(frame)
    values, described = {}, dict[str, dict[str, Any]]()
    for name, header, info, (_, cells) in zip(
        _variable_names(headers, infos), headers, infos, frame.items(), strict=True
    ):
        values[name] = _values(cells, info)
        for option, setting in _definition(values[name], header, info, is_renamed=name != info.name).items():
            if setting:
                described.setdefault(option, {})[name] = setting
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path, options = Path(folder) / "table.sav", dict[str, Any](described, row_compress=True)
        try:
            pyreadstat.write_sav(pd.DataFrame(values), path, _OURS, **options)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise SeedtopicsError(f"Could not write the SPSS file ({error}); free some space, or use CSV.") from error
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def _definition(values: pd.Series, header: str, info: ColumnInfo, is_renamed: bool) -> dict[str, Any]:
    """Return what SPSS is told of one variable, under pyreadstat's options."""
    labels = dict(info.value_labels) or {code: label for label, code in reversed((info.codes or {}).items())}
    labels = {code: label for code, label in labels.items() if isinstance(code, str) == _is_text(values)}
    missing = [each for each in info.missing if isinstance(each[0], str) == _is_text(values)]
    keeps_format = info.format and info.format.startswith("A") == (_is_text(values) or info.format.startswith("AD"))
    return {
        "column_labels": _cut(info.label or (header if is_renamed or not info.format else ""), _LONGEST_LABEL),
        "variable_value_labels": labels,
        "missing_ranges": [low if low == high else {"lo": low, "hi": high} for low, high in missing],
        "variable_format": info.format if keeps_format else _format(values),
        "variable_measure": info.measure or ("nominal" if labels else ""),
        "variable_display_width": info.width,
    }


def _values(cells: pd.Series, info: ColumnInfo) -> pd.Series:
    """Return a column as all numbers or all text, as a variable must be."""
    if (info.codes or info.format) and _is_text(cells):
        is_numeric = not isinstance(next(iter(info.codes.values())), str) if info.codes else info.kind != "text"
        is_numeric |= bool(_TIME_FORMAT.match(info.format))
        coded = {cell: (info.codes or {}).get(cell, cell) for cell in cells.unique()}
        if not is_numeric:
            return _widened(cells.map(coded), info.format)
        try:
            return cells.map({cell: _number(code, info.format) for cell, code in coded.items()}).astype(float)
        except ValueError:
            return cells
    values = typed_values(cells, info.kind)
    if values.dtype != object and not _is_text(values):
        return values if values.dtype.kind == "M" else values.astype(float)
    return cells.astype("str").fillna("")


def _widened(texts: pd.Series, form: str) -> pd.Series:
    """Pad the first text to its format's width, as SPSS does, since pyreadstat goes by the longest."""
    if width := re.fullmatch(r"A(\d+)", form):
        texts.iloc[0] += " " * (int(width[1]) - len(texts.iloc[0].encode()))
    return texts


def _number(cell: Code, form: str) -> float:
    """Undo `_spell`."""
    if not isinstance(cell, str):
        return cell
    if cell and _DATE_FORMAT.match(form):
        return (datetime.fromisoformat(cell) - _FIRST_DAY).total_seconds()
    if clock := _CLOCK.fullmatch(cell):
        return (-1 if clock[1] else 1) * (3600 * int(clock[2]) + 60 * int(clock[3]) + float(clock[4]))
    return float(cell.strip() or "nan")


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


def _variable_names(headers: Sequence[str], infos: Sequence[ColumnInfo]) -> list[str]:
    """Return distinct names. Variables that came from SPSS choose first, and so keep theirs."""
    names, taken = [""] * len(headers), set[str]()
    for place in sorted(range(len(headers)), key=lambda place: not infos[place].name):
        name = stem = infos[place].name or _variable_name(headers[place])
        copies = 1
        while name.casefold() in taken:
            name = f"{_cut(stem, _LONGEST_NAME)}_{(copies := copies + 1)}"
        names[place] = name
        taken.add(name.casefold())
    return names


def _variable_name(header: str) -> str:
    stem = _cut(re.sub(r"[^\w.]+", "_", header).strip("_."), _LONGEST_NAME).rstrip("_.")
    return stem if stem[:1].isalpha() and stem.lower() not in _RESERVED else f"v_{stem}".rstrip("_")


def _cut(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")
