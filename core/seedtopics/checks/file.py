"""Checks as a file: `text` and `labels`, and optionally which topics were looked for, and how."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path

import numpy as np
import pandas as pd

from seedtopics.checks.answers import AUDIT, TEACHING, Check, standing
from seedtopics.checks.coded_elsewhere import CHECKED_HEADER, LABEL_HEADERS, YES_OR_NO, with_label_column
from seedtopics.checks.label_column import label_matrix, label_values, match_labels, split_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.listing import quoted
from seedtopics.tables.cells import NO_VALUE, name_key, value_key
from seedtopics.tables.columns import TEXT_NAMES
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.named_columns import pick_columns, read_named
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.tables.reader import Table, existing, table_of
from seedtopics.text.corpus import is_blank, text_key

_QUEUE, _CHECKED, _SUGGESTED, _BULK, _WEIGHT = "queue", CHECKED_HEADER, "saw_suggestions", "in_bulk", "counts_as"
# What coders write for a text that has none of the topics.
_NO_TOPIC = (
    rf"{NO_VALUE}|\(?(?:no|without) ?(?:topics?|codes?|labels?)\)?|noneof(?:these|them|theabove)|others?|nothing|0"
)
# Leaving out more of an audit than this would make the rest no random sample.
_MOST_UNKNOWN = 0.05
_PLAIN_SIGNS = str.maketrans("\u2018\u201c\u201d\u2013\u2014", '\'""--')


@dataclass(frozen=True)
class ChecksFile:
    """A check for each row, and what the analyst should know about how they were read."""

    checks: list[Check]
    notes: list[str]


def read_checks(path: str | Path, codebook: Codebook) -> ChecksFile:
    return parse_checks(existing(path), Path(path).name, codebook)


def parse_checks(source: Source, name: str, codebook: Codebook, overrides: Overrides = NO_OVERRIDES) -> ChecksFile:
    needed, optional = [TEXT_NAMES, LABEL_HEADERS], [[_QUEUE], [_CHECKED], [_SUGGESTED], [_BULK]]
    table = with_label_column(read_named(source, name, [*needed, *optional], overrides, [LABEL_HEADERS]), codebook)
    table = pick_columns(table, name, needed, optional)
    frame = table.frame[~table.frame["text"].map(is_blank)]
    if frame.empty:
        raise SeedtopicsError(f"The column of texts in “{name}” is empty; put each checked text beside its labels.")
    listed, names = list(frame[_CHECKED]), set(map(name_key, codebook.names))
    given = [_as_labels(cell, asked, names) for cell, asked in zip(frame["labels"], listed, strict=True)]
    matched = match_labels(label_values(given + listed, codebook), codebook, {})
    matched = {label: id for label, id in matched.items() if id or not re.fullmatch(_NO_TOPIC, name_key(label) or "-")}
    if matched and not any(matched.values()):
        raise SeedtopicsError(f"No label in “{name}” is the name of a topic; use {', '.join(codebook.names)}.")
    present = label_matrix(given, codebook, matched)
    asked = present | label_matrix(listed, codebook, matched) | [[is_blank(cell)] for cell in listed]
    queues = _queues(frame[_QUEUE], name)
    is_question = np.array([q == TEACHING and name_key(cell) in names for q, cell in zip(queues, listed, strict=True)])
    is_unclear = is_question & ~present.any(axis=1) & [not is_blank(cell) for cell in given]
    rows = zip(is_unclear, given, listed, strict=True)
    unknown = [[] if skips else _unknown(cell, seen, codebook, matched) for skips, cell, seen in rows]
    # An unknown label may be another name for any topic. Its text's yeses teach, but alone they would skew an audit.
    is_audited, has_unknown = np.equal(queues, AUDIT), np.array(list(map(bool, unknown)))
    asked[has_unknown] = (present & ~is_audited[:, None])[has_unknown]
    strange = quoted(list(dict.fromkeys(chain(*unknown))), 10)
    if (has_unknown & is_audited).sum() > _MOST_UNKNOWN * is_audited.sum():
        raise SeedtopicsError(
            f"Labels in “{name}” name no topic: {strange}. Rename or delete them there; the topics are "
            f"{quoted(codebook.names, 30)}."
        )
    answers = [
        {id: bool(yes) for id, yes, was in zip(codebook.ids, has, seen, strict=True) if was}
        for has, seen in zip(present, asked, strict=True)
    ]
    ways = queues, _flags(frame[_SUGGESTED], name), map(bool, _flags(frame[_BULK], name))
    checks = [Check(*row) for row in zip(frame["text"], answers, *ways, strict=True)]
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
    if strange:
        notes.append(
            f"Texts in “{name}” that are no check of the other topics, since they have an unknown label: {strange}."
        )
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


def as_in_texts(checks: Sequence[Check], texts: Iterable[str]) -> list[Check]:
    """Return the checks with their texts as these have them, where a spreadsheet has curled quotes or joined dots."""
    wanted, found = {_typed_plainly(check.text) for check in checks}, defaultdict[str, list[str]](list)
    for text in texts if checks else ():
        if (key := _typed_plainly(text)) in wanted and text not in found[key]:
            found[key].append(text)
    alike = ((check, found[_typed_plainly(check.text)]) for check in checks)
    return [c if not same or c.key in map(text_key, same) else replace(c, text=same[0]) for c, same in alike]


def strangers(checks: Sequence[Check], texts: Iterable[str]) -> list[Check]:
    """Return the checks whose text is not among these, however its quotes are typed."""
    known = set(map(_typed_plainly, set(texts)))
    return [check for check in checks if _typed_plainly(check.text) not in known]


def _typed_plainly(text: str) -> str:
    return value_key(text if text.isascii() else text.translate(_PLAIN_SIGNS))


def describe_strangers(checks: Sequence[Check], keys: np.ndarray) -> list[str]:
    """A note about the checks whose text is not among those with these keys."""
    checked = np.array(list({check.key for check in checks}), dtype=np.int64)
    if not (count := np.isin(checked, keys, invert=True).sum()):
        return []
    are, they = ("is", "it") if count == 1 else ("are", "they")
    return [f"{count:,} of the {len(checked):,} checked texts {are} not among those tagged; {they} can only teach."]


def _as_labels(cell: str, asked: str, names: set[str]) -> str:
    """A question about one topic may be answered with a plain yes or no."""
    answer = YES_OR_NO.get(name_key(cell))
    if answer is None or name_key(cell) in names or name_key(asked) not in names:
        return cell
    return asked if answer else ""


def _unknown(labels: str, listed: str, codebook: Codebook, matched: Mapping[str, str | None]) -> list[str]:
    """Return a row's labels that name no topic. One that was looked for beside the others is a topic of the past."""
    strangers = {name_key(label) for label, id in matched.items() if id is None}
    strangers -= set(map(name_key, split_labels(listed, codebook.names)))
    return [label for label in split_labels(labels, codebook.names) if name_key(label) in strangers]


def _unclear_answers(cells: Sequence[str]) -> list[str]:
    examples = ", ".join(f"“{cell.strip()[:40]}”" for cell in list(dict.fromkeys(cells))[:5])
    return [f"Questions left out because the answer is not yes or no ({examples}): {len(cells):,}."] if cells else []


def _flags(cells: pd.Series, name: str) -> list[bool | None]:
    for cell in cells:
        if name_key(cell) not in ("", *YES_OR_NO):
            raise SeedtopicsError(f"“{cell}” under {cells.name} in “{name}” is not yes or no; write 1 or 0.")
    return [YES_OR_NO.get(name_key(cell)) for cell in cells]


def _queues(cells: pd.Series, name: str) -> list[str]:
    for cell in cells:
        if name_key(cell) not in ("", AUDIT, TEACHING):
            raise SeedtopicsError(f"“{cell}” in “{name}” is not a queue; write {AUDIT} or {TEACHING}.")
    return [name_key(cell) or AUDIT for cell in cells]


def _disagreements(checks: Sequence[Check]) -> list[str]:
    said: dict[tuple[int, str], bool] = {}
    texts = {c.key for c in checks for id, yes in c.answers.items() if said.setdefault((c.key, id), yes) != yes}
    return [f"Texts checked twice with different labels, of which the later stand: {len(texts):,}."] if texts else []
