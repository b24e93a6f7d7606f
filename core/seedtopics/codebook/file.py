"""A codebook as a file: the columns that hold `Topic`'s fields, and code frames as people lay them out."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import is_number, name_key
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.named_columns import pick_columns, read_named
from seedtopics.tables.overrides import Overrides
from seedtopics.tables.reader import Table

Fields = dict[str, str]

# By field.
HEADERS = {
    "name": ("topic", "topics", "topic name", "name", "label", "code label", "code name", "theme"),
    "seeds": ("seed_words", "seed word", "seeds", "keywords"),
    "exclude": ("exclude", "exclusions", "phrases to exclude"),
    "group": ("group", "net", "category", "parent"),
    "description": ("description", "statement", "definition"),
    "always": ("always",),
    "code": ("code", "code number", "code no", "code no.", "code id", "number", "no", "no.", "#"),
}
_NET = re.compile(r"(?i:[(\[]\s*(sub[- ]?)?net\s*[)\]])|\b(SUB[- ]?)?NET\s*$|^\s*(?i:(sub[- ]?)?net)\s*[:–-]\s")
_NUMBERED = re.compile(r"\s*(\d+)[.):]?\s+(?:[-–] )?(\D.*)")


def read_fields(source: Source, name: str, overrides: Overrides) -> tuple[list[Fields], list[str]]:
    """Return each topic's cells, by field, and notes on how the file was read."""
    seeds = HEADERS["seeds"]
    table = _with_names(read_named(source, name, HEADERS.values(), overrides, [seeds]))
    topic, *optional = HEADERS.values()
    phrases = [seeds[0], "exclude", "always"]
    picked = pick_columns(table, name, [topic], optional, seeds[0], phrases, names_unused=True)
    # A code frame need have no seeds, but beside a column that was not understood they are probably misnamed.
    if len(picked.notes) > len(table.notes) and not any(
        name_key(h).startswith(("seed", "keyword")) for h in table.headers
    ):
        raise SeedtopicsError(f"“{name}” has no column “{seeds[0]}”; give it a header row with topic and {seeds[0]}.")
    return _numbered(_in_groups(fields_of(picked.frame))), picked.notes


def _with_names(table: Table) -> Table:
    """Return the table with its column `code` as the names, if that has words and no other column has the names."""
    code = table.find("code")
    if not code or any(map(table.find, HEADERS["name"])) or any(map(is_number, table.frame[code])):
        return table
    return table.renamed({code: "topic"})


def _numbered(rows: list[Fields]) -> list[Fields]:
    """Move the number out of names such as "101 Late", if every topic has another."""
    found = {place: _NUMBERED.fullmatch(row["name"]) for place, row in enumerate(rows)}
    numbers = {match[1] for match in found.values() if match}
    has_codes = any(row["code"].strip() for row in rows)
    # "1 star" and "2 stars" are names.
    if has_codes or len(numbers) < max(2, len(found)) or len({match[2][:4] for match in found.values() if match}) < 2:
        return rows
    named = {place: {"code": match[1], "name": match[2]} for place, match in found.items() if match}
    return [row | named.get(place, {}) for place, row in enumerate(rows)]


def _is_net(row: Fields) -> bool:
    return bool(_NET.search(row["name"])) and not row["seeds"].strip()


def _in_groups(rows: list[Fields]) -> list[Fields]:
    """Return the topics, without the rows that are only headings, and each in the group that it stands under."""
    named = [name_key(row["group"]) for row in rows if row["group"].strip()]
    # Merged cells that were saved as CSV name each group once. As they stand, all groups would have one topic.
    runs_down = 1 < len(named) == len(set(named)) < len(rows) and bool(rows[0]["group"].strip())
    topics, group, indent = [], "", -1
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        if heading := _heading(row, below):
            is_subnet = group and re.search(r"sub[- ]?net", heading, re.IGNORECASE)
            if not is_subnet:
                group = _NET.sub("", heading).strip(" :-–")
                indent = _indent(row) if below and _indent(below) > _indent(row) else -1
            continue
        if _indent(row) <= indent:
            group, indent = "", -1
        if runs_down and row["group"].strip():
            group = row["group"]
        topics.append(row | {"group": _NET.sub("", row["group"]).strip() or group})
    return topics


def _heading(row: Fields, below: Fields | None) -> str:
    """Return the name of the group that a row heads, if that is all it does."""
    if any(row[field].strip() for field in ("seeds", "description", "exclude", "always")):
        return ""
    if not row["name"].strip():
        return row["group"].strip() or ("" if is_number(row["code"]) else row["code"].strip())
    if _is_net(row):
        return row["name"]
    if below is None or row["group"].strip():
        return ""
    is_unnumbered = not row["code"].strip() and below["code"].strip()
    # Not "ATM" or "WIFI".
    is_shouted = row["name"].isupper() and len(row["name"].strip()) > 4 and not below["name"].isupper()
    is_above = _indent(below) > _indent(row) + 1
    return row["name"] if is_unnumbered or is_above or (is_shouted and below["seeds"].strip()) else ""


def _indent(row: Fields) -> int:
    name = row["name"].expandtabs()
    return len(name) - len(name.lstrip())


def fields_of(frame: pd.DataFrame) -> list[Fields]:
    return [{field: row.get(headers[0], "") for field, headers in HEADERS.items()} for row in frame.to_dict("records")]


def frame_of(records: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """Return the topics' cells. There is a column of code numbers only if some topic has one."""
    cells = ([record[field] for field in HEADERS] for record in records)
    rows = [[cell if isinstance(cell, str) else ", ".join(cell) for cell in row] for row in cells]
    frame = pd.DataFrame(rows, columns=[headers[0] for headers in HEADERS.values()], dtype="str")
    return frame if frame["code"].any() else frame.drop(columns="code")
