"""Checks as a file: `text`, `labels`, and optionally `queue` and `checked_topics`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from seedtopics.checks.answers import AUDIT, TEACHING, Check
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import TEXT_NAMES
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.named_columns import read_columns
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.tables.reader import existing, table_of
from seedtopics.text.corpus import is_blank

_LABEL_HEADERS = ("labels", "label")
_QUEUE, _CHECKED = "queue", "checked_topics"


@dataclass(frozen=True)
class ChecksFile:
    """A check for each row, and what the analyst should know about how they were read."""

    checks: list[Check]
    notes: list[str]


def read_checks(path: str | Path, codebook: Codebook) -> ChecksFile:
    return parse_checks(existing(path), Path(path).name, codebook)


def parse_checks(source: Source, name: str, codebook: Codebook, overrides: Overrides = NO_OVERRIDES) -> ChecksFile:
    table = read_columns(source, name, [TEXT_NAMES, _LABEL_HEADERS], [[_QUEUE], [_CHECKED]], overrides, ["labels"])
    frame = table.frame[~table.frame["text"].map(is_blank)]
    if frame.empty:
        raise SeedtopicsError(f"The column of texts in “{name}” is empty; put each checked text beside its labels.")
    given, listed = list(frame["labels"]), list(frame[_CHECKED])
    matched = match_labels(label_values(given + listed, codebook), codebook, {})
    if matched and not any(matched.values()):
        raise SeedtopicsError(f"No label in “{name}” is the name of a topic; use {', '.join(codebook.names)}.")
    present = label_matrix(given, codebook, matched)
    asked = present | label_matrix(listed, codebook, matched) | [[is_blank(cell)] for cell in listed]
    checks = [
        Check(text, {id: bool(yes) for id, yes, was in zip(codebook.ids, has, seen, strict=True) if was}, queue)
        for text, has, seen, queue in zip(frame["text"], present, asked, _queues(frame[_QUEUE], name), strict=True)
    ]
    notes = [*table.notes, *_disagreements(checks)]
    if blank := len(table.frame) - len(frame):
        notes.append(f"Checks left out because their text is blank: {blank:,}.")
    if unknown := [value for value, id in matched.items() if id is None]:
        notes.append(f"Ignored labels in “{name}” that name no topic: {', '.join(unknown[:20])}.")
    return ChecksFile([check for check in checks if check.answers], notes)


def checks_csv(checks: Sequence[Check], codebook: Codebook) -> bytes:
    """Under the topics' present names. Answers about removed topics are left out."""
    rows = []
    for check in checks:
        if asked := [topic for topic in codebook if topic.id in check.answers]:
            labels = "|".join(topic.name for topic in asked if check.answers[topic.id])
            rows.append((check.text, labels, check.queue, "|".join(topic.name for topic in asked)))
    return write_table_bytes(table_of(rows, ["text", "labels", _QUEUE, _CHECKED]), ".csv")


def describe_strangers(checks: Sequence[Check], keys: np.ndarray) -> list[str]:
    """A note about the checks whose text is not among those with these keys."""
    checked = np.array(list({check.key for check in checks}), dtype=np.int64)
    if not (strangers := np.isin(checked, keys, invert=True).sum()):
        return []
    return [f"{strangers:,} of the {len(checked):,} checked texts are not among those tagged; they can only teach."]


def _queues(cells: pd.Series, name: str) -> list[str]:
    for cell in cells:
        if name_key(cell) not in ("", AUDIT, TEACHING):
            raise SeedtopicsError(f"“{cell}” in “{name}” is not a queue; write {AUDIT} or {TEACHING}.")
    return [name_key(cell) or AUDIT for cell in cells]


def _disagreements(checks: Sequence[Check]) -> list[str]:
    said: dict[tuple[int, str], bool] = {}
    texts = {c.key for c in checks for id, yes in c.answers.items() if said.setdefault((c.key, id), yes) != yes}
    return [f"Texts checked twice with different labels, of which the later stand: {len(texts):,}."] if texts else []
