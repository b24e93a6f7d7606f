"""NETL's two rankers and the default one. Each is a weighted sum of a label's features."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from seedtopics.naming.topic_terms import SHOWN_TERMS, TopicTerms
from seedtopics.text.words import split_words

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_PENALTY = 10.0


def trigram_cosines(topic: TopicTerms, labels: Sequence[str]) -> np.ndarray:
    """NETL's unsupervised ranker."""
    terms = _trigrams(topic.top(SHOWN_TERMS))
    return np.array(
        [sum(terms.get(gram, 0) * count for gram, count in _trigrams([label]).items()) for label in labels], float
    )


def _trigrams(phrases: Iterable[str]) -> dict[str, float]:
    """Counts, as a unit vector."""
    words = (word for phrase in phrases for word in split_words(phrase))
    counts = Counter(word[start : start + 3] for word in words for start in range(len(word) - 2))
    length = math.hypot(*counts.values())
    return {gram: count / length for gram, count in counts.items()}


def supervised_features(topic: TopicTerms, labels: Sequence[str], page_ranks: Mapping[str, float]) -> pd.DataFrame:
    """NETL's four, each scaled from 0 to 1 within the topic. A label with no PageRank gets the lowest."""
    terms, words = set(split_words(" ".join(topic.top(SHOWN_TERMS)))), [split_words(label) for label in labels]
    features = pd.DataFrame(
        {
            "trigram rank": pd.Series(trigram_cosines(topic, labels)).rank(),
            "pagerank": pd.Series([page_ranks.get(label.lower(), np.nan) for label in labels], dtype=float).rank(),
            "words": [len(name) for name in words],
            "shared words": [len(terms.intersection(name)) for name in words],
        }
    ).fillna(0)
    return ((features - features.min()) / (features.max() - features.min())).fillna(0)


def weighted(features: pd.DataFrame, weights: Mapping[str, float]) -> np.ndarray:
    """A feature that is not there counts for nothing."""
    return np.asarray(features @ pd.Series(weights)[features.columns], dtype=float)


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    """By ranker. `benchmarks/rankers.py --write` fits them."""
    return json.loads(WEIGHTS_FILE.read_bytes())


def fit_weights(
    features: pd.DataFrame, ratings: np.ndarray, topics: np.ndarray, raters: np.ndarray
) -> dict[str, float]:
    """Ridge regression on the differences within each topic. A mean rating weighs as many as gave it."""
    from sklearn.linear_model import Ridge

    features, target = features.reset_index(drop=True), pd.Series(ratings)
    within = features - features.groupby(topics).transform("mean")
    spread = within.std(ddof=0).where(lambda deviation: deviation > 1e-9, 1)
    model = Ridge(_PENALTY).fit(
        within / spread, target - target.groupby(topics).transform("mean"), raters / raters.mean()
    )
    return {str(name): round(float(weight), 4) for name, weight in (model.coef_ / spread).items()}
