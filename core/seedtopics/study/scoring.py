"""Scoring each method's rankings by people's ratings, and how far the raters agree."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.study.design import RATINGS_NEEDED

DEPTHS = (1, 3, 5)
MEASURES = [f"{measure}{depth}" for measure in ("top", "ndcg") for depth in DEPTHS]
_MOST_DISTRACTORS_LIKED = 0.25
LABEL = ["topic_id", "key"]


@dataclass(frozen=True)
class Screened:
    """The ratings after screening.

    `kept` are careful raters' ratings of real labels. `means` are those of the labels with two, by `LABEL`.
    """

    kept: pd.DataFrame
    means: pd.Series
    raters: int
    dropped_raters: int
    dropped_labels: int
    alpha: float

    @property
    def rated_labels(self) -> int:
        return self.dropped_labels + len(self.means)


def is_careless(distractor_ratings: Collection[int]) -> bool:
    return sum(rating >= 1 for rating in distractor_ratings) > _MOST_DISTRACTORS_LIKED * len(distractor_ratings)


def screen(ratings: pd.DataFrame) -> Screened:
    """Drop the raters who liked too many distractors, and then the labels that have one rating."""
    by_rater = ratings[ratings["distractor"]].groupby("rater")["rating"]
    careless = [rater for rater, given in by_rater if is_careless(given)]
    kept = ratings[~ratings["distractor"] & ~ratings["rater"].isin(careless)]
    by_label = kept.groupby(LABEL)["rating"]
    enough, counts = by_label.size() >= RATINGS_NEEDED, by_label.value_counts().unstack(fill_value=0).sort_index(axis=1)
    raters, alpha = ratings["rater"].nunique(), ordinal_alpha(counts.to_numpy())
    return Screened(kept, by_label.mean()[enough], raters, len(careless), int((~enough).sum()), alpha)


def rated_rankings(labels: pd.DataFrame, means: pd.Series) -> pd.DataFrame:
    """Return the labels that remain, in each method's order, with their `rating`."""
    return labels.sort_values("rank", kind="stable").drop_duplicates(["method", *LABEL]).join(means, LABEL, "inner")


def topic_scores(labels: pd.DataFrame, means: pd.Series) -> pd.DataFrame:
    """Return a row for each method and topic that has a rated label. nDCG is NaN where every label was rated 0."""
    ranked = rated_rankings(labels, means)
    if ranked.empty:
        raise SeedtopicsError(
            "No label has two ratings from careful raters; check that both files have the same ids and labels."
        )
    best = {id: np.sort(ratings)[::-1] for id, ratings in means.groupby("topic_id")}
    rows = []
    for (method, id), ratings in ranked.groupby(["method", "topic_id"])["rating"]:
        given = ratings.to_numpy()
        gains = (_gain(given[:depth]) / (_gain(best[id][:depth]) or np.nan) for depth in DEPTHS)
        rows.append((method, id, *(given[:depth].mean() for depth in DEPTHS), *gains))
    return pd.DataFrame(rows, columns=["method", "topic_id", *MEASURES])


def method_scores(labels: pd.DataFrame, means: pd.Series) -> pd.DataFrame:
    """Return means over the topics, with the methods in the labels' order. One with no rated label has none."""
    scores = topic_scores(labels, means).groupby("method")[MEASURES].mean()
    return scores.reindex(pd.Index(labels["method"].unique(), name="method")).reset_index()


def _gain(ratings: np.ndarray) -> float:
    return float((2.0**ratings - 1) @ (1 / np.log2(np.arange(len(ratings)) + 2)))


def ordinal_alpha(counts: np.ndarray) -> float:
    """Return Krippendorff's α from counts as (units, ordered values), or NaN if all values are alike."""
    counts = counts[counts.sum(axis=1) > 1]
    totals = counts.sum(axis=0)
    # The ordinal distance between two values is that between their mean ranks.
    ranks = totals.cumsum() - totals / 2
    distances = (ranks[:, None] - ranks) ** 2
    observed = (counts.T / (counts.sum(axis=1) - 1) @ counts * distances).sum()
    expected = totals @ distances @ totals
    return float(1 - (totals.sum() - 1) * observed / expected) if expected else np.nan
