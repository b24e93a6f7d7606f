"""A tagged file, read back: its scores, how they measure against a label column, and what to ask about them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.metrics import overall_scores, score_tags
from seedtopics.analysis.queues import question_rows
from seedtopics.checks.answers import Check, answers_by_key
from seedtopics.checks.file import strangers
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.columns import find_column, require_column
from seedtopics.tables.numbers import read_numbers
from seedtopics.tables.tagged import CODES_COLUMN, EVIDENCE_PREFIX, SCORE_PREFIX, TAUGHT_COLUMN, TOPICS_COLUMN
from seedtopics.text.corpus import text_keys
from seedtopics.text.non_answers import texts_of
from seedtopics.text.words import split_words

NOT_TAGGED = (
    "This file has no topics and score: columns; give the output of “tag” or “apply”, "
    "or the app's coded file with Scores ticked."
)


def tagged_topics(frame: pd.DataFrame) -> Codebook:
    if not (columns := _score_columns(frame)):
        raise SeedtopicsError(NOT_TAGGED)
    names = [column[len(SCORE_PREFIX) :] for column in columns]
    codes: dict[str, str] = {}
    if (named := find_column(frame, [TOPICS_COLUMN])) and (coded := find_column(frame, [CODES_COLUMN])):
        for topics, numbers in frame[[named, coded]].drop_duplicates().to_numpy():
            codes |= dict(zip(topics.split("|"), numbers.split("|"), strict=False)) | codes
    # A topic needs a word to go by, and a name need not be one.
    return Codebook(Topic(name, [] if split_words(name) else ["topic"], code=codes.get(name)) for name in names)


def unscored_rows(frame: pd.DataFrame) -> np.ndarray:
    """Return whether each row has no score at all, as in the app's coded file where a question was not tagged."""
    return np.asarray((frame[_score_columns(frame)] == "").all(axis=1))


def tagged_scores(frame: pd.DataFrame) -> np.ndarray:
    """Return the scores, as (rows, topics)."""
    return np.stack([_numbers(frame[column]) for column in _score_columns(frame)], axis=1)


def input_columns(frame: pd.DataFrame) -> list[str]:
    """Return the columns that tagging did not add."""
    ours = [find_column(frame, [name]) for name in (TOPICS_COLUMN, TAUGHT_COLUMN, CODES_COLUMN)]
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
    """Measure the tags against a label column, without the rows that taught the tagger or, on request, blank ones."""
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
    unscored = int(unscored_rows(frame).sum())
    frame = frame[~unscored_rows(frame)]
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

    notes = [f"Left out, since they have no scores: {unscored:,} rows."] if unscored else []
    if unknown := [value for value, topic in matched.items() if topic is None]:
        notes.append(f"Ignored labels that name no topic: {', '.join(unknown[:20])}.")
    if unlabelled := list(scores["topic"][scores["labelled"] == 0]):
        notes.append(f"Left out of the averages, since no row is labelled with them: {', '.join(unlabelled)}.")
    return Evaluation(scores, overall, len(frame), notes)


def choose_questions(
    frame: pd.DataFrame, texts: list[str], codebook: Codebook, checks: Sequence[Check], per_topic: int
) -> list[tuple[str, str]]:
    """Return each question's text and topic name, a topic at a time."""
    keys = text_keys(texts)
    return [
        (texts[row], topic.name)
        for topic, scores in zip(codebook, tagged_scores(frame).T, strict=True)
        for row in question_rows(scores, keys, answers_by_key(checks, topic.id), per_topic)
    ]


def checked_columns(frame: pd.DataFrame, checks: Sequence[Check], named: list[str]) -> list[str]:
    """Return the text columns: those that are `named`, or else the one that has most of the checked texts."""
    candidates = [named] if named else [[column] for column in input_columns(frame)]
    found = [len(checks) - len(strangers(checks, texts_of(frame, each))) for each in candidates]
    columns = candidates[found.index(max(found))]
    if not max(found):
        where = f"the column “{'” and “'.join(named)}”" if named else "the tagged file"
        raise SeedtopicsError(f"No audited text is in {where}; give checks of a random sample of its own texts.")
    return columns
