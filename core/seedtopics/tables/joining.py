"""Putting results beside a table's own columns, and taking them off again."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import find_column
from seedtopics.tables.kinds import RESULT_TEXT, ColumnInfo, common_kind
from seedtopics.tables.reader import Table
from seedtopics.tables.tagged import (
    CODES_COLUMN,
    EVIDENCE_PREFIX,
    GROUP_PREFIX,
    HAS_PREFIX,
    INDICATOR_CODES,
    NON_ANSWER_COLUMN,
    SCORE_PREFIX,
    SENTIMENT_PREFIX,
    TAUGHT_COLUMN,
    TOPICS_COLUMN,
)

_SET_APART = "original "


def stacked(tables: Sequence[Table]) -> Table:
    """Put tables one below another. Columns of the same name are one, whatever its case and spacing."""
    if len(tables) == 1:
        return tables[0]
    names: dict[str, str] = {}
    infos: dict[str, list[ColumnInfo]] = {}
    frames = []
    for table in tables:
        own: list[str] = []
        for column, info in zip(table.frame, table.all_infos, strict=True):
            name = column if column in infos else names.setdefault(name_key(column), column)
            own.append(column if name in own or (name != column and name in table.frame) else name)
            # A column that is blank throughout has no say in the kind.
            infos.setdefault(own[-1], []).extend([info] if (table.frame[column] != "").any() else [])
        frames.append(table.frame.set_axis(own, axis=1))
    frame = pd.concat(frames, ignore_index=True).astype("str").fillna("")
    return Table(frame, list(frame.columns), infos=[_common_info(infos[name]) for name in frame])


def _common_info(infos: Sequence[ColumnInfo]) -> ColumnInfo:
    pairs = {pair for info in infos for pair in (info.codes or {}).items()}
    codes = dict(pairs) if len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())) else None
    kind = common_kind(info.kind for info in infos)
    if not infos:
        return ColumnInfo()
    # One file's definition of a variable would misdescribe the others' cells.
    if codes is None or not all(info.format and info.format[:1] == infos[0].format[:1] for info in infos):
        return ColumnInfo(kind, infos[0].name, infos[0].label, codes or None)
    labels = {code: label for info in infos for code, label in info.value_labels}
    widest = max((info.format for info in infos), key=lambda form: (len(form), form))
    return replace(infos[-1], kind=kind, codes=codes or None, value_labels=list(labels.items()), format=widest)


def with_results(table: Table, results: pd.DataFrame, prefix: str = "") -> Table:
    """Add results, each named with `prefix` and a space first. An input column that could pass for one is renamed."""
    start = f"{prefix.strip()} ".lstrip()
    added = [start + name for name in results.columns]
    taken = {name_key(name) for name in (*added, start + TAUGHT_COLUMN)}
    headers, infos = list(table.headers), table.all_infos
    for place, header in enumerate(table.headers):
        if name_key(header) in taken or header.startswith((start + SCORE_PREFIX, start + EVIDENCE_PREFIX)):
            while headers[place] in table.headers:
                headers[place] = _SET_APART + headers[place]
            infos[place] = replace(infos[place], name="", label="")
    # An earlier run's, from a format that has no value labels.
    for place, (header, (_, cells)) in enumerate(zip(headers, table.frame.items(), strict=True)):
        if (
            re.match(f"(.+ )?({HAS_PREFIX}|{GROUP_PREFIX})", header)
            and cells.dtype == "str"
            and cells.isin(["0", "1", ""]).all()
        ):
            infos[place] = replace(infos[place], codes=INDICATOR_CODES)
    infos += [_info(name, cells) for name, cells in results.items()]
    frame = pd.concat([table.frame.reset_index(drop=True), results], axis=1, ignore_index=True)
    return replace(table, frame=frame, headers=headers + added, infos=infos)


def _info(name: str, cells: pd.Series) -> ColumnInfo:
    if name.startswith((HAS_PREFIX, GROUP_PREFIX)):
        return ColumnInfo(codes=INDICATOR_CODES)
    return RESULT_TEXT if cells.dtype.kind == "O" else ColumnInfo()


def without_prefix(frame: pd.DataFrame, prefix: str | None) -> pd.DataFrame:
    """Return the input's columns, and one run's results under their plain names. With one run, `prefix` may be None."""
    found = (re.match(f"(|.+? ){SCORE_PREFIX}", column, re.IGNORECASE) for column in frame.columns)
    # An input's "Net promoter score: 0 to 10" has no topics beside it.
    starts = [
        start
        for start in dict.fromkeys(match[1] for match in found if match)
        if not start.startswith(_SET_APART) and (not start or find_column(frame, [start + TOPICS_COLUMN]))
    ]
    wanted = next((start for start in starts if name_key(start) == name_key(prefix or "")), None)
    if wanted is None and starts and (prefix or len(starts) > 1):
        raise SeedtopicsError(
            f"This file has results under {', '.join(f'“{start.strip()}”' for start in starts)}; give one as --prefix."
        )
    wanted = next(iter(starts), "") if wanted is None else wanted
    whole = (f"{name}$" for name in (TOPICS_COLUMN, TAUGHT_COLUMN, CODES_COLUMN, NON_ANSWER_COLUMN))
    ours = "|".join([*whole, SCORE_PREFIX, EVIDENCE_PREFIX, SENTIMENT_PREFIX, HAS_PREFIX])

    def is_result(column: str, start: str) -> bool:
        return re.match(f"{re.escape(start)}(?:{ours})", column, re.IGNORECASE) is not None

    others = [column for column in frame for start in {*starts, ""} - {wanted} if is_result(column, start)]
    plain = {column: column[len(wanted) :] for column in frame if is_result(column, wanted)}
    return frame.drop(columns=list(set(others) - set(plain))).rename(columns=plain)
