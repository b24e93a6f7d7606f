"""Which text to check next. Both orders follow from the texts and the checks, so nothing has to be stored."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from seedtopics.text.corpus import BLANK_KEY

_CANDIDATES = 2000
# In log-odds. Texts this near the cut-off are all about as doubtful, and chance keeps them varied.
_JITTER = 1.0


def audit_order(keys: np.ndarray) -> np.ndarray:
    """The rows that have a text, in a random order that a rerun, a sort or one more file does not disturb."""
    copy_numbers = pd.Series(keys).groupby(keys).cumcount().to_numpy()
    order = np.argsort(_lots(keys + copy_numbers), kind="stable")
    return order[keys[order] != BLANK_KEY]


def doubtful_rows(scores: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each topic, rows of distinct texts, from the nearest to its cut-off outwards: (topics, rows)."""
    distinct, rows = np.unique(keys, return_index=True)
    rows = rows[distinct != BLANK_KEY]
    bounded = scores[rows].clip(1e-4, 1 - 1e-4)
    distances = abs(np.log(bounded / (1 - bounded))) + _JITTER * _lots(~keys[rows])[:, None]
    return rows[np.argsort(distances, axis=0, kind="stable")[:_CANDIDATES].T]


def first_unseen(rows: np.ndarray, keys: np.ndarray, seen: Collection[int]) -> int | None:
    return next((int(row) for row in rows if int(keys[row]) not in seen), None)


def next_to_teach(doubtful: np.ndarray, keys: np.ndarray, seen: Collection[int], positives: np.ndarray) -> int | None:
    """A doubtful text of one topic. The fewer texts are known to have a topic, the more often it gets a turn."""
    chances = 1 / np.sqrt(positives + 5)
    topics = np.random.default_rng(len(seen)).choice(len(chances), len(chances), False, chances / chances.sum())
    return first_unseen(doubtful[topics].ravel(), keys, seen)


def _lots(keys: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(keys) / 2**64
