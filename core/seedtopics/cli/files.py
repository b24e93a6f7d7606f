"""The commands' input and output files. A place is tried before the work, and another is found if it fails after."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.breakdowns import BLANK_VALUE, Parts, by_value
from seedtopics.analysis.tagged_file import input_columns, tagged_scores
from seedtopics.cli.terminal import note
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder
from seedtopics.tables.cells import name_key, value_key
from seedtopics.tables.dictionary.column import Column
from seedtopics.tables.export import write_tables
from seedtopics.tables.formats.parquet import PARQUET_SUFFIXES
from seedtopics.tables.joining import without_prefix
from seedtopics.tables.overrides import Overrides
from seedtopics.tables.reader import (
    JSON_SUFFIXES,
    WORKBOOK_SUFFIXES,
    Table,
    TableReader,
    applicable_overrides,
    open_table,
)
from seedtopics.tables.roles import guess_text_column
from seedtopics.text.non_answers import texts_of


def open_texts(path: Path, options: Namespace, column: str | None = None) -> TableReader:
    """Open the file that the reading options are for. It should have `column`, or else the one in --text-column."""
    given = {field.name: getattr(options, field.name) for field in fields(Overrides)}
    for name in given.keys() - applicable_overrides(path.name if path.is_file() else ".parquet"):
        if given[name] is not None and path.exists():
            raise SeedtopicsError(
                f"--{name.replace('_', '-')} means nothing for a file like “{path.name}”; leave it out."
            )
    return open_table(path, [column] if column else options.text_column, Overrides(**given))


def note_namesakes(table: Table, column: str) -> None:
    named = zip(table.frame, table.headers, strict=True)
    if others := [other for other, header in named if name_key(header) == name_key(column) and other != column]:
        note(f"Several columns are called “{column}”, and one is read. The next goes by “{others[0]}”.")


def codebook_notes(codebook: Codebook) -> list[str]:
    return [f"Codebook: {message}" for message in codebook.notes]


def text_columns(table: Table, names: Sequence[str]) -> list[str]:
    if names:
        columns = list(dict.fromkeys(map(table.column, names)))
        for column in columns:
            note_namesakes(table, column)
        return columns
    column = guess_text_column(table.frame)
    if len(table.headers) > 1:
        note(f"Reading the texts in the column “{column}”; --text-column chooses another.")
    return [column]


def read_tagged(options: Namespace, column: str | None = None) -> tuple[Table, pd.DataFrame]:
    """Return the whole table, and its input's columns with one run's results under their plain names."""
    table = open_texts(options.tagged, options, column).read()
    return table, without_prefix(table.frame, options.prefix)


def tagged_text_columns(table: Table, results: pd.DataFrame, options: Namespace) -> list[str]:
    """Return the columns that were tagged: those named, or else the likeliest with a text wherever there is a score."""
    if options.text_column:
        return text_columns(table, options.text_column)
    given, is_scored = results[input_columns(results)], tagged_scores(results).any(axis=1)
    fitting = [name for name, cells in given.items() if (cells[is_scored].str.strip() != "").all()]
    fitting = [name for name in fitting if name_key(name) == name_key(options.prefix or "")] or fitting
    # With one question, a text that was emptied since is no reason to look elsewhere.
    return text_columns(Table.of(given[fitting] if fitting and options.prefix else given), [])


def declared_missing(table: Table, columns: Sequence[str]) -> list[str]:
    """Return the texts that SPSS declares missing in these columns."""
    return [text for column in columns for text in table.info(column).missing_texts]


def texts_in(table: Table, columns: Sequence[str], non_answers: Sequence[str] = ()) -> list[str]:
    return texts_of(table.frame, columns, [*non_answers, *declared_missing(table, columns)])


def wanted_values(table: Table, conditions: Sequence[str]) -> dict[str, list[str]]:
    """Return the values of each --where, by column, and spelt as in the table."""
    values: dict[str, list[str]] = {}
    for condition in conditions:
        name, equals, value = condition.partition("=")
        if not equals:
            raise SeedtopicsError(f"“{condition}” has no value; write --where COLUMN=VALUE.")
        column = table.column(name)
        known = {value_key(each): each for each in _parts(table, column).names}
        if (key := value_key(value) or BLANK_VALUE) not in known:
            others = ", ".join(list(known.values())[:20])
            raise SeedtopicsError(f"No row has “{value}” in the column “{column}”; its values include {others}.")
        values.setdefault(column, []).append(known[key])
    return values


def wanted_rows(table: Table, conditions: Sequence[str]) -> np.ndarray:
    """Return whether each row passes every --where."""
    passed = np.ones(len(table.frame), dtype=bool)
    for column, values in wanted_values(table, conditions).items():
        parts = _parts(table, column)
        passed &= parts.any_of(map(parts.names.index, values))
    if conditions and not passed.any():
        raise SeedtopicsError("No row passes every --where; leave one out.")
    return passed


def _parts(table: Table, name: str) -> Parts:
    return by_value(Column(name, table.frame[name], table.info(name), use="group").answers)


def check_output(out: Path, *inputs: Path | None) -> None:
    """Refuse a bad --out before the work, not after it. An input that was not given is None."""
    taken = {path.resolve() for path in inputs if path}
    if out.is_dir():
        raise SeedtopicsError(f"“{out}” is a folder; give --out a file's name.")
    if out.resolve() in taken:
        raise SeedtopicsError(f"“{out}” is also an input, which would be overwritten; give --out another name.")
    if out.suffix.lower() in PARQUET_SUFFIXES and set(out.resolve().parents) & taken:
        raise SeedtopicsError(f"“{out}” is in the input's folder, and would be read as input; give --out another.")
    if out.suffix.lower() in {*WORKBOOK_SUFFIXES, *JSON_SUFFIXES, ".tsv", ".zsav"} - {".xlsx"}:
        raise SeedtopicsError(f"Cannot write a {out.suffix} file; end --out in .csv, .xlsx, .sav or .parquet.")
    check_writable(out)


def check_writable(path: Path) -> None:
    """Try writing to a place, leaving nothing behind. On Windows, a file that Excel has open cannot be written."""
    try:
        if path.exists():
            path.open("rb+").close()
        TemporaryFile(dir=next(folder for folder in path.resolve().parents if folder.exists())).close()
    except OSError as error:
        raise SeedtopicsError(
            f"{_refusal(path, error)}; close it if it is open in Excel or another program, or choose another place."
        ) from error


def deliver(path: Path, write: Callable[[Path], object]) -> None:
    """Write a result. If its place has become unwritable, write beside it or in the home folder; the error says so."""
    try:
        write(path)
    except OSError as error:
        for folder in (path.parent, home_folder() / "rescued"):
            with suppress(OSError):
                names = (folder / f"{path.stem} ({number}){path.suffix}" for number in count(2))
                write(spare := next(name for name in names if not name.exists()))
                raise SeedtopicsError(f"{_refusal(path, error)}, so the result is in “{spare}” instead.") from error
        raise


def deliver_table(path: Path, table: Table) -> None:
    deliver(path, partial(write_tables, [table]))


def _refusal(path: Path, error: OSError) -> str:
    return f"Could not use “{path}” ({error.strerror or error})"
