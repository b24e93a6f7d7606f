"""Checks as a file: `text` and `labels`, and optionally which topics were looked for, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from seedtopics.checks.answers import AUDIT, TEACHING, Check, standing
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import TEXT_NAMES
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.named_columns import read_columns
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.tables.reader import Table, existing, table_of
from seedtopics.text.corpus import is_blank

_LABEL_HEADERS = ("labels", "label")
_QUEUE, _CHECKED, _SUGGESTED, _BULK, _WEIGHT = "queue", "checked_topics", "saw_suggestions", "in_bulk", "counts_as"
_YES_OR_NO = dict.fromkeys(("yes", "y", "x", "true", "1", "1.0"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "0", "0.0"), False)


@dataclass(frozen=True)
class ChecksFile:
    """A check for each row, and what the analyst should know about how they were read."""

    checks: list[Check]
    notes: list[str]


def read_checks(path: str | Path, codebook: Codebook) -> ChecksFile:
    return parse_checks(existing(path), Path(path).name, codebook)


def parse_checks(source: Source, name: str, codebook: Codebook, overrides: Overrides = NO_OVERRIDES) -> ChecksFile:
    optional = [[_QUEUE], [_CHECKED], [_SUGGESTED], [_BULK]]
    table = read_columns(
        source, name, [TEXT_NAMES, _LABEL_HEADERS], optional, overrides, ["labels"], repeated=["labels"]
    )
    frame = table.frame[~table.frame["text"].map(is_blank)]
    if frame.empty:
        raise SeedtopicsError(f"The column of texts in “{name}” is empty; put each checked text beside its labels.")
    listed, names = list(frame[_CHECKED]), set(map(name_key, codebook.names))
    given = [_as_labels(cell, asked, names) for cell, asked in zip(frame["labels"], listed, strict=True)]
    matched = match_labels(label_values(given + listed, codebook), codebook, {})
    if matched and not any(matched.values()):
        raise SeedtopicsError(f"No label in “{name}” is the name of a topic; use {', '.join(codebook.names)}.")
    present = label_matrix(given, codebook, matched)
    asked = present | label_matrix(listed, codebook, matched) | [[is_blank(cell)] for cell in listed]
    answers = [
        {id: bool(yes) for id, yes, was in zip(codebook.ids, has, seen, strict=True) if was}
        for has, seen in zip(present, asked, strict=True)
    ]
    queues = _queues(frame[_QUEUE], name)
    ways = queues, _flags(frame[_SUGGESTED], name), map(bool, _flags(frame[_BULK], name))
    checks = [Check(*row) for row in zip(frame["text"], answers, *ways, strict=True)]
    is_question = np.array([q == TEACHING and name_key(cell) in names for q, cell in zip(queues, listed, strict=True)])
    is_unclear = is_question & ~present.any(axis=1) & [not is_blank(cell) for cell in given]
    checks = list(compress(checks, ~is_unclear))
    notes = [*table.notes, *_disagreements(checks), *_unclear_answers(list(compress(given, is_unclear)))]
    if not present.any():
        notes.append(f"No text in “{name}” has a label, so every answer counts as a no.")
    elif without := list(compress(codebook.names, asked[is_question & ~is_unclear].any(axis=0) & ~present.any(axis=0))):
        notes.append(
            f"No answer in “{name}” is a yes for {', '.join(without)}. "
            "An empty cell counts as a no, so delete the questions that you have not answered."
        )
    if blank := len(table.frame) - len(frame):
        notes.append(f"Checks left out because their text is blank: {blank:,}.")
    labels = label_values(compress(given + listed, np.tile(~is_unclear, 2)), codebook)
    if unknown := [value for value, id in match_labels(labels, codebook, {}).items() if id is None]:
        notes.append(f"Ignored labels in “{name}” that name no topic: {', '.join(unknown[:20])}.")
    return ChecksFile([check for check in checks if check.answers], notes)


def checks_csv(checks: Sequence[Check], codebook: Codebook, weights: Mapping[int, float]) -> bytes:
    """The answers that stand, under the topics' present names. `weights` are the audited texts', by key."""
    rows = []
    for check in standing(checks):
        if asked := [topic for topic in codebook if topic.id in check.answers]:
            labels = "|".join(topic.name for topic in asked if check.answers[topic.id])
            flags = ("" if flag is None else str(int(flag)) for flag in (check.saw_suggestions, check.in_bulk))
            weight = f"{round(weights[check.key], 2):g}" if check.queue == AUDIT and check.key in weights else ""
            rows.append((check.text, labels, check.queue, "|".join(topic.name for topic in asked), *flags, weight))
    return write_table_bytes(table_of(rows, ["text", "labels", _QUEUE, _CHECKED, _SUGGESTED, _BULK, _WEIGHT]), ".csv")


def questions_table(questions: Sequence[tuple[str, str]]) -> Table:
    """A checks file to fill in, from each question's text and topic name."""
    return table_of([(text, "", TEACHING, name) for text, name in questions], ["text", "labels", _QUEUE, _CHECKED])


def describe_strangers(checks: Sequence[Check], keys: np.ndarray) -> list[str]:
    """A note about the checks whose text is not among those with these keys."""
    checked = np.array(list({check.key for check in checks}), dtype=np.int64)
    if not (strangers := np.isin(checked, keys, invert=True).sum()):
        return []
    are, they = ("is", "it") if strangers == 1 else ("are", "they")
    return [f"{strangers:,} of the {len(checked):,} checked texts {are} not among those tagged; {they} can only teach."]


def _as_labels(cell: str, asked: str, names: set[str]) -> str:
    """A question about one topic may be answered with a plain yes or no."""
    answer = _YES_OR_NO.get(name_key(cell))
    if answer is None or name_key(cell) in names or name_key(asked) not in names:
        return cell
    return asked if answer else ""


def _unclear_answers(cells: Sequence[str]) -> list[str]:
    examples = ", ".join(f"“{cell.strip()[:40]}”" for cell in list(dict.fromkeys(cells))[:5])
    return [f"Questions left out because the answer is not yes or no ({examples}): {len(cells):,}."] if cells else []


def _flags(cells: pd.Series, name: str) -> list[bool | None]:
    for cell in cells:
        if name_key(cell) not in ("", *_YES_OR_NO):
            raise SeedtopicsError(f"“{cell}” under {cells.name} in “{name}” is not yes or no; write 1 or 0.")
    return [_YES_OR_NO.get(name_key(cell)) for cell in cells]


def _queues(cells: pd.Series, name: str) -> list[str]:
    for cell in cells:
        if name_key(cell) not in ("", AUDIT, TEACHING):
            raise SeedtopicsError(f"“{cell}” in “{name}” is not a queue; write {AUDIT} or {TEACHING}.")
    return [name_key(cell) or AUDIT for cell in cells]


def _disagreements(checks: Sequence[Check]) -> list[str]:
    said: dict[tuple[int, str], bool] = {}
    texts = {c.key for c in checks for id, yes in c.answers.items() if said.setdefault((c.key, id), yes) != yes}
    return [f"Texts checked twice with different labels, of which the later stand: {len(texts):,}."] if texts else []
