"""Which text to check next. Each order follows from the texts and the checks, so nothing has to be stored."""

from collections.abc import Collection
from itertools import zip_longest

import numpy as np
import pandas as pd

from seedtopics.tables.tagged import THRESHOLD
from seedtopics.text.corpus import BLANK_KEY

# Questions about one topic aim at log-odds between these. Steps of the golden ratio fill a range evenly at any count.
_LOWEST_AIM, _HIGHEST_AIM, _GOLDEN_RATIO = -2.7, 1.45, 0.618034


def audit_order(keys: np.ndarray, salt: int = 0) -> np.ndarray:
    """The rows that have a text, in a random order that a rerun, a sort or one more file does not disturb."""
    copy_numbers = pd.Series(keys).groupby(keys).cumcount().to_numpy()
    order = np.argsort(_lots((keys ^ salt) + copy_numbers), kind="stable")
    return order[keys[order] != BLANK_KEY]


def question_rows(scores: np.ndarray, keys: np.ndarray, answered: Collection[int], count: int) -> list[int]:
    """The rows to ask about, from one topic's scores. Any few in a row are spread on both sides of the cut-off.

    Texts at the cut-off alone would never show a kind of mention that the seeds miss, or a seed that misleads.
    """
    rows = _distinct_rows(keys)
    rows = rows[np.isin(keys[rows], list(answered), invert=True)]
    log_odds, chosen = _log_odds(scores[rows]), []
    for turn in range(min(count, len(rows))):
        aim = _LOWEST_AIM + (_HIGHEST_AIM - _LOWEST_AIM) * ((0.5 + turn * _GOLDEN_RATIO) % 1)
        chosen.append(int(rows[nearest := np.argmin(abs(log_odds - aim))]))
        log_odds[nearest] = np.inf
    return chosen


def disputed_rows(scores: np.ndarray, others: np.ndarray, keys: np.ndarray, answered: Collection[int]) -> list[int]:
    """The rows on which two taggers' scores for one topic disagree, those that one or the other tags by turns.

    Where `others` is surest comes first. It is NaN where it has no opinion.
    """
    rows = _distinct_rows(keys)
    rows = rows[np.isin(keys[rows], list(answered), invert=True) & ~np.isnan(others[rows])]
    rows = rows[np.argsort(-abs(others[rows] - THRESHOLD), kind="stable")]
    is_tagged, others_tag = scores[rows] >= THRESHOLD, others[rows] >= THRESHOLD
    turns = zip_longest(rows[is_tagged & ~others_tag].tolist(), rows[others_tag & ~is_tagged].tolist())
    return [row for turn in turns for row in turn if row is not None]


def first_unseen(rows: np.ndarray, keys: np.ndarray, seen: Collection[int]) -> int | None:
    return next((int(row) for row in rows if int(keys[row]) not in seen), None)


def _distinct_rows(keys: np.ndarray) -> np.ndarray:
    """In the order of their keys, which is as good as random."""
    distinct, rows = np.unique(keys, return_index=True)
    return rows[distinct != BLANK_KEY]


def _log_odds(scores: np.ndarray) -> np.ndarray:
    bounded = scores.clip(1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))


def _lots(keys: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(keys) / 2**64
