"""A tagged file, read back: measured against a label column, asked about, or with its shares corrected by checks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.caveats import suggestion_caveats, weighting_caveat
from seedtopics.analysis.accuracy.metrics import overall_scores, score_tags
from seedtopics.analysis.accuracy.truth import audit_truth
from seedtopics.analysis.findings.base import Base
from seedtopics.analysis.findings.shares import Audit
from seedtopics.analysis.queues import question_rows
from seedtopics.checks.answers import AUDIT, Check, answers_by_key, in_queue
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.columns import find_column, joined_texts, require_column
from seedtopics.tables.numbers import read_numbers
from seedtopics.tables.tagged import EVIDENCE_PREFIX, SCORE_PREFIX, TAUGHT_COLUMN, THRESHOLD, TOPICS_COLUMN
from seedtopics.tables.weights import read_weights
from seedtopics.text.corpus import BLANK_KEY, text_keys
from seedtopics.text.words import split_words

NOT_TAGGED = (
    "This file has no topics and score: columns; give the output of “tag” or “apply”, "
    "or the app's coded file with Scores ticked."
)


def tagged_topics(frame: pd.DataFrame) -> Codebook:
    if not (columns := _score_columns(frame)):
        raise SeedtopicsError(NOT_TAGGED)
    names = [column[len(SCORE_PREFIX) :] for column in columns]
    # A topic needs a word to go by, and a name need not be one.
    return Codebook(Topic(name, [] if split_words(name) else ["topic"]) for name in names)


def tagged_scores(frame: pd.DataFrame) -> np.ndarray:
    """As (rows, topics)."""
    return np.stack([_numbers(frame[column]) for column in _score_columns(frame)], axis=1)


def input_columns(frame: pd.DataFrame) -> list[str]:
    """Those that tagging did not add."""
    ours = find_column(frame, [TOPICS_COLUMN]), find_column(frame, [TAUGHT_COLUMN])
    columns = [c for c in frame.columns if c not in ours and not c.lower().startswith((SCORE_PREFIX, EVIDENCE_PREFIX))]
    if not columns:
        raise SeedtopicsError("This file has tags but no texts; give the whole output of “tag” or “apply”.")
    return columns


def _score_columns(frame: pd.DataFrame) -> list[str]:
    return [column for column in frame.columns if column.lower().startswith(SCORE_PREFIX)]


def _numbers(cells: pd.Series) -> np.ndarray:
    numbers = read_numbers(cells.str.strip().replace("", "0"))
    if not (valid := numbers.between(0, 1)).all():
        raise SeedtopicsError(f"“{cells[~valid].iloc[0]}” in “{cells.name}” is not a score; tag the file again.")
    return np.asarray(numbers, dtype=float)


@dataclass(frozen=True)
class Evaluation:
    scores: pd.DataFrame
    overall: dict[str, float]
    rows: int
    notes: list[str]


def evaluate_table(frame: pd.DataFrame, labels_column: str, skip_blank: bool) -> Evaluation:
    """Rows that taught the tagger are left out, and so are unlabelled ones if a blank means that."""
    codebook, tags_column = tagged_topics(frame), find_column(frame, [TOPICS_COLUMN])
    if tags_column is None:
        raise SeedtopicsError(NOT_TAGGED)
    column = require_column(frame, labels_column)
    if column == tags_column:
        raise SeedtopicsError(
            f"“{column}” holds the tagger's own guesses; name the column of labels "
            f"(an input column called {TOPICS_COLUMN} is now “original {TOPICS_COLUMN}”)."
        )
    if taught := find_column(frame, [TAUGHT_COLUMN]):
        frame = frame[read_numbers(frame[taught]) != 1]
        if frame.empty:
            raise SeedtopicsError("Every row taught the tagger, so none can measure it; leave some out of --checks.")
    if skip_blank:
        frame = frame[frame[column].str.strip() != ""]

    names, labels, tags = codebook.names, list(frame[column]), list(frame[tags_column])
    matched = match_labels(label_values(labels, codebook), codebook, {})
    if not any(matched.values()):
        raise SeedtopicsError(f"No label in “{column}” is the name of a topic; the topics are {', '.join(names)}.")
    tagged = label_matrix(tags, codebook, match_labels(names, codebook, {}))
    truth = label_matrix(labels, codebook, matched)
    scores = score_tags(truth, tagged, names)
    overall = overall_scores(truth, tagged, tagged_scores(frame))

    notes = []
    if unknown := [value for value, topic in matched.items() if topic is None]:
        notes.append(f"Ignored labels that name no topic: {', '.join(unknown[:20])}.")
    if unlabelled := list(scores["topic"][scores["labelled"] == 0]):
        notes.append(f"Left out of the averages, since no row is labelled with them: {', '.join(unlabelled)}.")
    return Evaluation(scores, overall, len(frame), notes)


def choose_questions(
    frame: pd.DataFrame, texts: list[str], codebook: Codebook, checks: Sequence[Check], per_topic: int
) -> list[tuple[str, str]]:
    """Each question's text and topic name, a topic at a time."""
    keys = text_keys(texts)
    return [
        (texts[row], topic.name)
        for topic, scores in zip(codebook, tagged_scores(frame).T, strict=True)
        for row in question_rows(scores, keys, answers_by_key(checks, topic.id), per_topic)
    ]


def checked_columns(frame: pd.DataFrame, checked: list[int], named: list[str]) -> tuple[list[str], np.ndarray]:
    """Those that are `named`, or else the one that has most of the texts with these keys; and its rows' keys."""
    candidates = [named] if named else [[column] for column in input_columns(frame)]
    found_in = ((each, text_keys(joined_texts([frame[column] for column in each]))) for each in candidates)
    columns, keys = max(found_in, key=lambda pair: np.isin(checked, pair[1]).sum())
    if not np.isin(checked, keys).any():
        where = f"the column “{'” and “'.join(named)}”" if named else "the tagged file"
        raise SeedtopicsError(f"No audited text is in {where}; give checks of a random sample of its own texts.")
    return columns, keys


def share_table(
    frame: pd.DataFrame, codebook: Codebook, checks: Sequence[Check], text_columns: list[str], weight_column: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """The shares and notes on them. They rest on the scores, since a taught row's `topics` only repeat its check."""
    checked = [check.key for check in in_queue(checks, AUDIT)]
    if not checked:
        raise SeedtopicsError("Every check is for teaching, and only a random audit can correct shares; add one.")
    columns, keys = checked_columns(frame, checked, text_columns)
    column, population, scores = "” and “".join(columns), keys != BLANK_KEY, tagged_scores(frame)
    found = int(np.isin(checked, keys).sum())
    audit, truth = Audit.of(checks, codebook.ids, keys, population), audit_truth(checks, codebook.ids, keys[population])
    base = Base(population, population, np.ones(len(frame)))
    if weight_column:
        base = replace(base, weights=read_weights(frame[weight_column], population, f"The column “{weight_column}”"))
    share, low, high = base.corrected(scores, audit)

    notes = [f"Shares of the {population.sum():,} texts in “{column}”, corrected by {found:,} audit checks."]
    if weight_column:
        notes.append(f"Weighted by “{weight_column}”, for an effective sample size of {base.effective_size:,.0f}.")
    # Only the app's own export says whether there were suggestions.
    notes += [*suggestion_caveats(replace(truth, unrecorded=0)), *weighting_caveat(truth)]
    if blank := int((~population).sum()):
        notes.append(f"Blank texts left out: {blank:,}.")
    if strangers := len(checked) - found:
        notes.append(f"Audit checks left out because their text is not in the file: {strangers:,}.")
    if unchecked := [name for name, count in zip(codebook.names, audit.checks, strict=True) if not count]:
        notes.append(
            f"Uncorrected, with an interval of 0 to 1, since no check looked for them: {', '.join(unchecked)}."
        )
    share = np.where(np.isnan(share), base.counted(scores >= THRESHOLD).value, share)
    return pd.DataFrame({"topic": codebook.names, "share": share, "low": low, "high": high}).round(4), notes
