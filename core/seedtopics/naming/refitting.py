"""Fitting NETL's supervised ranker to a study's ratings, and the file that holds its weights."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.naming.names import SUPERVISED
from seedtopics.naming.rankers import fit_weights, shipped_weights, supervised_features, weighted
from seedtopics.naming.topic_terms import TopicTerms

FEWEST_TOPICS = 5
_FOLDS = 10


@dataclass(frozen=True)
class Refit:
    """The mean rating of each topic's top label: by the shipped weights, and by weights fitted on other topics."""

    weights: dict[str, float]
    topics: int
    shipped_rating: float
    refitted_rating: float
    standard_error: float


def refit(topics: Sequence[TopicTerms], rated: pd.DataFrame, page_ranks: Mapping[str, float]) -> Refit:
    """`rated` has a row for each label: `topic_id`, `label`, its `mean` rating, and `n`, how many gave it."""
    rated = rated[rated.duplicated("topic_id", keep=False)].sort_values("topic_id", kind="stable", ignore_index=True)
    labels, by_id = rated.groupby("topic_id")["label"].agg(list), {topic.id: topic for topic in topics}
    if len(labels) < FEWEST_TOPICS:
        raise SeedtopicsError(
            f"Refitting needs {FEWEST_TOPICS} topics with two rated labels each; collect more ratings."
        )
    features = pd.concat([supervised_features(by_id[id], names, page_ranks) for id, names in labels.items()])
    features, shipped = features.reset_index(drop=True), shipped_weights()[SUPERVISED]
    # A feature that never varies here, as PageRank without a titles file, teaches nothing about its weight.
    constant = {name: shipped[name] for name in features if not features[name].any()}
    weights = fit_to(features, rated) | constant
    before, after = (top_ratings(scores, rated) for scores in (weighted(features, shipped), held_out(features, rated)))
    return Refit(weights, len(labels), before.mean(), after.mean(), (after - before).sem())


def fit_to(features: pd.DataFrame, rated: pd.DataFrame) -> dict[str, float]:
    return fit_weights(features, *(rated[column].to_numpy() for column in ("mean", "topic_id", "n")))


def held_out(features: pd.DataFrame, rated: pd.DataFrame, seed: int = 0) -> np.ndarray:
    """Each label's score by weights that were fitted without its topic."""
    topics, ids = pd.factorize(rated["topic_id"])
    folds, scores = (np.random.default_rng(seed).permutation(len(ids)) % _FOLDS)[topics], np.zeros(len(topics))
    for fold in np.unique(folds):
        scores[folds == fold] = weighted(features[folds == fold], fit_to(features[folds != fold], rated[folds != fold]))
    return scores


def top_ratings(scores: np.ndarray, rated: pd.DataFrame) -> pd.Series:
    """By topic, the rating of the label that scores highest. Ties share it."""
    best = scores == pd.Series(scores, rated.index).groupby(rated["topic_id"]).transform("max")
    return rated[best].groupby("topic_id")["mean"].mean()


def parse_weights(data: bytes, name: str) -> dict[str, float]:
    features = shipped_weights()[SUPERVISED]
    try:
        given = json.loads(data)
        if all(math.isfinite(given[feature]) for feature in features):
            return {feature: given[feature] for feature in features}
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise SeedtopicsError(f"“{name}” does not hold a ranker's weights; download them again from the Label study page.")
