"""Scoring each method's rankings by people's ratings."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.study.agreement import ordinal_alpha
from seedtopics.study.design import RATINGS_NEEDED

DEPTHS = (1, 3, 5)
MEASURES = [f"{measure}{depth}" for measure in ("top", "ndcg") for depth in DEPTHS]
_MOST_DISTRACTORS_LIKED = 0.25
LABEL = ["topic_id", "key"]


@dataclass(frozen=True)
class Screened:
    """`kept` are careful raters' ratings of real labels. `means` are those of the labels with two, by `LABEL`."""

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


def careless_raters(ratings: pd.DataFrame) -> list[str]:
    return [rater for rater, given in ratings[ratings["distractor"]].groupby("rater")["rating"] if is_careless(given)]


def screen(ratings: pd.DataFrame) -> Screened:
    """Drop the raters who liked too many distractors, and then the labels that have one rating."""
    careless = careless_raters(ratings)
    kept = ratings[~ratings["distractor"] & ~ratings["rater"].isin(careless)]
    by_label = kept.groupby(LABEL)["rating"]
    enough, counts = by_label.size() >= RATINGS_NEEDED, by_label.value_counts().unstack(fill_value=0).sort_index(axis=1)
    raters, alpha = ratings["rater"].nunique(), ordinal_alpha(counts.to_numpy())
    return Screened(kept, by_label.mean()[enough], raters, len(careless), int((~enough).sum()), alpha)


def rated_rankings(labels: pd.DataFrame, means: pd.Series) -> pd.DataFrame:
    """The labels that remain, in each method's order, with their `rating`."""
    return labels.sort_values("rank", kind="stable").drop_duplicates(["method", *LABEL]).join(means, LABEL, "inner")


def topic_scores(labels: pd.DataFrame, means: pd.Series) -> pd.DataFrame:
    """A row for each method and topic that has a rated label. nDCG is NaN where every label was rated 0."""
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
    """Means over the topics, with the methods in the labels' order. One with no rated label has none."""
    scores = topic_scores(labels, means).groupby("method")[MEASURES].mean()
    return scores.reindex(pd.Index(labels["method"].unique(), name="method")).reset_index()


def _gain(ratings: np.ndarray) -> float:
    return float((2.0**ratings - 1) @ (1 / np.log2(np.arange(len(ratings)) + 2)))
