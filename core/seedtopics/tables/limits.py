"""How much input may be. docs/reference.md states these, and .streamlit/config.toml has the limit on uploads."""

import zipfile

from seedtopics.errors import SeedtopicsError

# For what is held in memory at once. `tag` and `apply` read other files in chunks, at any length.
MOST_BYTES = 2 * 10**9
MOST_ROWS = 2_000_000
MOST_CELLS = 100_000_000

MOST_COLUMNS = 16_384
MOST_CHARACTERS = 1_000_000
MOST_LINE_CHARACTERS = 8_000_000
MOST_TOPICS = 500


def check_bytes(size: int, subject: str = "it holds") -> None:
    if size > MOST_BYTES:
        raise SeedtopicsError(f"{subject} more than the limit of {MOST_BYTES / 1e9:g} GB; split it into smaller files")


def check_unpacked(archive: zipfile.ZipFile) -> None:
    """By the sizes that it declares, before anything is unpacked."""
    check_bytes(sum(member.file_size for member in archive.infolist()), "it unpacks to")


def check_table(rows: int, columns: int) -> None:
    for count, most, things in ((rows, MOST_ROWS, "rows"), (rows * columns, MOST_CELLS, "cells")):
        if count > most:
            raise SeedtopicsError(
                f"it has more than the limit of {most:,} {things}; use a part of it here, and “seedtopics apply” "
                "for all of it as CSV or Parquet"
            )


def check_text(length: int, place: str) -> None:
    if length > MOST_CHARACTERS:
        raise SeedtopicsError(
            f"{place} has a text of {length:,} characters, and the limit is {MOST_CHARACTERS:,}; shorten or split it"
        )
