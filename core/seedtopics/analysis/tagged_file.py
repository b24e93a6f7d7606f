"""Reading the topics and scores of a tagged table."""

import numpy as np
import pandas as pd

from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import SCORE_PREFIX

NOT_TAGGED = "This file has no topics and score: columns; give the output of “tag” or “apply”."


def tagged_topics(frame: pd.DataFrame) -> Codebook:
    if not (columns := _score_columns(frame)):
        raise SeedtopicsError(NOT_TAGGED)
    # Only the names matter here; the seed is there because a name need not be a word.
    return Codebook(Topic(column[len(SCORE_PREFIX) :], ["topic"]) for column in columns)


def tagged_scores(frame: pd.DataFrame) -> np.ndarray:
    """As (rows, topics)."""
    return np.stack([_numbers(frame[column]) for column in _score_columns(frame)], axis=1)


def _score_columns(frame: pd.DataFrame) -> list[str]:
    return [column for column in frame.columns if column.lower().startswith(SCORE_PREFIX)]


def _numbers(cells: pd.Series) -> np.ndarray:
    """A spreadsheet may have saved the scores with decimal commas."""
    numbers = pd.to_numeric(cells.str.strip().str.replace(",", ".").replace("", "0"), errors="coerce")
    if not (valid := numbers.between(0, 1)).all():
        raise SeedtopicsError(f"“{cells[~valid].iloc[0]}” in “{cells.name}” is not a score; tag the file again.")
    return np.asarray(numbers, dtype=float)
