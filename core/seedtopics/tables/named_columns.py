"""Files whose columns are known by name: codebooks, checks, topics, their names and ratings."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import find_column
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.tables.reader import Table, TableReader

# The headers that one column may have. The first is the one that the docs give.
Spellings = Sequence[str]


def read_columns(
    source: Source,
    name: str,
    needed: Sequence[Spellings],
    optional: Sequence[Spellings] = (),
    overrides: Overrides = NO_OVERRIDES,
    lists: Collection[Spellings] = (),
) -> Table:
    return pick_columns(read_named(source, name, [*needed, *optional], overrides, lists), name, needed, optional)


def read_named(
    source: Source, name: str, columns: Iterable[Spellings], overrides: Overrides, lists: Collection[Spellings] = ()
) -> Table:
    """Read a file that should have these columns. Those in `lists` hold commas, which people leave unquoted."""
    return TableReader(source, name, [*chain(*columns)], [*chain(*lists)], overrides).read()


def pick_columns(
    table: Table,
    name: str,
    needed: Sequence[Spellings],
    optional: Sequence[Spellings] = (),
    spreads: str | None = None,
    repeated: Collection[str] = (),
    names_unused: bool = False,
) -> Table:
    """Return each column under its first spelling. A missing optional one is blank.

    The one that `spreads` may run on into later columns that have no header, and those that are `repeated` into others
    of their name.
    """
    columns = {spellings[0]: spellings for spellings in (*needed, *optional)}
    frame, notes = table.frame, list(table.notes)
    found = {}
    for column, spellings in columns.items():
        found[column] = _all_named(table, spellings) if column in repeated else _named(table, spellings, name)
        if len(found[column]) > 1:
            notes.append(f"Read {len(found[column])} columns of “{name}” together as {column}.")
        if column == spreads and found[column]:
            later = frame.columns[frame.columns.get_loc(found[column][0]) :]
            found[column] += [header for header in later if re.fullmatch(r"column \d+", header)]
    if missing := [spellings[0] for spellings in needed if not found[spellings[0]]]:
        wanted = " and ".join(spellings[0] for spellings in needed).replace(" and ", ", ", len(needed) - 2)
        raise SeedtopicsError(f"“{name}” has no column “{missing[0]}”; give it a header row with {wanted}.")
    unused = [header for header in frame.drop(columns=[*chain(*found.values())]) if frame[header].str.strip().any()]
    if names_unused and unused:
        listed = ", ".join(f"“{header}”" for header in unused[:20])
        notes.append(f"Columns of “{name}” that are not used: {listed}. Those that are read are {', '.join(columns)}.")
    cells = {column: _joined(frame, headers) if headers else "" for column, headers in found.items()}
    return Table(pd.DataFrame(cells), list(cells), notes)


def _named(table: Table, spellings: Spellings, name: str) -> list[str]:
    if (found := find_column(table.frame, spellings)) is None:
        return []
    for column, header in zip(table.frame, table.headers, strict=True):
        if name_key(header) == name_key(found) and not table.frame[column].equals(table.frame[found]):
            raise SeedtopicsError(f"“{name}” has two columns called “{found}”; remove or rename one.")
    return [found]


def _all_named(table: Table, spellings: Spellings) -> list[str]:
    """Spreadsheets and their users number a repeated header: "label 2", "label.1"."""
    keys, headers = set(map(name_key, spellings)), zip(table.frame, table.headers, strict=True)
    return [column for column, header in headers if re.sub(r"[.(]?\d+\)?$", "", name_key(header)) in keys]


def _joined(frame: pd.DataFrame, headers: list[str]) -> pd.Series:
    cells = frame[headers[0]]
    for header in headers[1:]:
        cells = (cells + "," + frame[header]).where(cells != "", frame[header]).where(frame[header] != "", cells)
    return cells
