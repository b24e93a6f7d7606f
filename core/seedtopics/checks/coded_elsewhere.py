"""Finding the labels in a table of checks, as spreadsheets, doccano and Label Studio lay them out."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from seedtopics.checks.label_column import label_values, match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import TEXT_NAMES, find_column
from seedtopics.tables.reader import Table
from seedtopics.tables.tagged import SCORE_PREFIX

LABEL_HEADERS = ("labels", "label")
CHECKED_HEADER = "checked_topics"
YES_OR_NO = dict.fromkeys(("yes", "y", "x", "true", "1", "1.0"), True)
YES_OR_NO |= dict.fromkeys(("no", "n", "false", "0", "0.0"), False)
# Label Studio's keys for what a person chose. Its "predictions" are a model's.
_CHOSEN, _NOT_CHOSEN = ("choices", "labels", "taxonomy"), ("predictions", "drafts")


def with_label_column(table: Table, codebook: Codebook) -> Table:
    """Return the table with its texts under `text`, and all its labels under `labels`, joined by bars."""
    frame = table.frame
    text = find_column(frame, TEXT_NAMES) or next((name for name in frame if _last_part(name) in TEXT_NAMES), None)
    others = {name: cells.map(_as_names) for name, cells in frame.items() if name not in (text, CHECKED_HEADER)}
    columns = [name for name in others if re.fullmatch(r"labels?(?:[.(]?\d+\)?)?|labels?\.choices", name_key(name))]
    # A tagged file's topics are the tagger's guesses, and never checks.
    if not columns and not any(SCORE_PREFIX in name for name in frame):
        columns = [name for name, cells in others.items() if _holds_labels(name, cells, codebook)]
        if marks := {} if columns else _marks(frame, codebook):
            others, columns = marks, list(marks)
            frame = frame.assign(**{CHECKED_HEADER: "|".join(marks)})
    if not columns or not text:
        return table
    labels = ["|".join(filter(None, cells)) for cells in zip(*(others[name] for name in columns), strict=True)]
    frame = frame.drop(columns=columns, errors="ignore").rename(columns={text: "text"}).assign(labels=labels)
    notes = [f"Read the labels in {', '.join(f'“{name}”' for name in columns)}."] if len(columns) > 1 else []
    return replace(table, frame=frame, headers=list(frame), notes=[*table.notes, *notes])


def _last_part(name: str) -> str:
    return name.rpartition(".")[2].casefold()


def _as_names(cell: str) -> str:
    """Return a cell's labels, which may be in JSON or a printed list, with bars between them."""
    if not cell.lstrip().startswith(("{", "[")):
        return cell
    with suppress(ValueError, RecursionError):
        return "|".join(_chosen(json.loads(cell), is_chosen=True))
    return "|".join(found[1] for found in re.findall(r"""(['"])(.*?)\1""", cell)) or cell


def _chosen(node: object, is_chosen: bool) -> Iterator[str]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield from () if key in _NOT_CHOSEN else _chosen(value, key in _CHOSEN)
    elif isinstance(node, list):
        # doccano gives a span as its start, its end and its label.
        is_span = len(node) == 3 and isinstance(node[0], int) and isinstance(node[2], str)
        for item in node[2:] if is_span else node:
            yield from _chosen(item, is_chosen)
    elif is_chosen:
        yield str(node)


def _holds_labels(name: str, cells: pd.Series, codebook: Codebook) -> bool:
    """Return whether a column is numbered as "Code 2" is, or most of its filled cells name a topic."""
    if re.fullmatch(r"(?:code|topic|theme|tag)s?[.(]?\d+\)?", name_key(name)):
        return True
    if name_key(name) in ("id", *_NOT_CHOSEN):
        return False
    filled = cells[cells.str.strip() != ""]
    # Numbers are codes only in a column that is called so.
    if not re.search("code", name, re.IGNORECASE) and filled.str.fullmatch(r"[\d.]+").all():
        return False
    naming = {
        cell: any(match_labels(label_values([cell], codebook), codebook, {}).values()) for cell in set(filled[:200])
    }
    return 2 * filled[:200].map(naming).sum() > len(filled[:200])


def _marks(frame: pd.DataFrame, codebook: Codebook) -> dict[str, pd.Series]:
    """Return the labels in columns that are named after topics and hold a yes or a no, by topic."""
    marks = {}
    for topic in codebook:
        if column := find_column(frame, [topic.name]):
            answers = frame[column].map(lambda cell: YES_OR_NO.get(name_key(cell) or "no"))
            if answers.notna().all():
                marks[topic.name] = answers.map({True: topic.name, False: ""})
    return marks
