"""Measuring a tagged file against one of its own columns."""

from dataclasses import dataclass

import pandas as pd

from seedtopics.analysis.accuracy.metrics import overall_scores, score_tags
from seedtopics.analysis.tagged_file import NOT_TAGGED, tagged_scores, tagged_topics
from seedtopics.checks.label_column import label_matrix, label_values, match_labels
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import TAUGHT_COLUMN, TOPICS_COLUMN
from seedtopics.tables.columns import find_column, require_column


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
        frame = frame[pd.to_numeric(frame[taught], errors="coerce") != 1]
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
