"""Files whose columns are known by name: codebooks, checks, topics, their names and ratings."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from seedtopics.errors import SeedtopicsError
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
    lists: Collection[str] = (),
    spreads: str | None = None,
) -> Table:
    """Each column comes back under its first spelling, and a missing optional one is blank.

    Those in `lists` hold commas, which people leave unquoted. The one that `spreads` may run on into later
    columns that have no header.
    """
    columns = {spellings[0]: spellings for spellings in (*needed, *optional)}
    expected, listing = ([spelling for column in kind for spelling in columns[column]] for kind in (columns, lists))
    table = TableReader(source, name, expected, listing, overrides).read()
    found = {column: find_column(table.frame, spellings) for column, spellings in columns.items()}
    if missing := [spellings[0] for spellings in needed if found[spellings[0]] is None]:
        wanted = " and ".join(spellings[0] for spellings in needed).replace(" and ", ", ", len(needed) - 2)
        raise SeedtopicsError(f"“{name}” has no column “{missing[0]}”; give it a header row with {wanted}.")
    cells = {
        column: _cells(table.frame, header, column == spreads) if header else "" for column, header in found.items()
    }
    return Table(pd.DataFrame(cells), list(cells), table.notes)


def _cells(frame: pd.DataFrame, header: str, spreads: bool) -> pd.Series:
    cells, later = frame[header], frame.columns[frame.columns.get_loc(header) + 1 :]
    for column in later if spreads else ():
        if re.fullmatch(r"column \d+", column):
            cells = cells.where(frame[column] == "", cells + "," + frame[column])
    return cells
