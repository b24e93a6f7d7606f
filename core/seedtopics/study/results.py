"""A study's findings beyond the table of scores: intervals, the paper's figures, and each topic's best names."""

import numpy as np
import pandas as pd

from seedtopics.study.design import RATINGS_NEEDED
from seedtopics.study.scoring import LABEL, MEASURES, rated_rankings

# Resampling fewer topics than this gives intervals that are far too narrow.
FEWEST_FOR_AN_INTERVAL = 5
_RESAMPLES = 2000


def with_intervals(topic_scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each method and measure: its mean over `topics`, and a 95% percentile bootstrap over them."""
    from scipy.stats import bootstrap

    rows = []
    for method, by_topic in topic_scores.groupby("method", sort=False):
        for measure in MEASURES:
            values, ends = by_topic[measure].dropna().to_numpy(), np.full(2, np.nan)
            if len(values) >= FEWEST_FOR_AN_INTERVAL:
                ends = bootstrap(
                    [values], np.mean, n_resamples=_RESAMPLES, method="percentile", rng=0
                ).confidence_interval
            rows.append((method, measure, by_topic[measure].mean(), *ends, len(values)))
    return pd.DataFrame(rows, columns=["method", "measure", "value", "low", "high", "topics"])


def by_depth(labels: pd.DataFrame, means: pd.Series) -> pd.DataFrame:
    """The paper's Figures 2 to 4, by method and k, as means over topics.

    `rating` is that of the top k rated labels, `new` the share of new labels among the top k, rated or not, and
    `new_rating` the rating of the new ones among the top k rated labels.
    """
    rated, every = rated_rankings(labels, means), labels.sort_values("rank", kind="stable")
    rated = rated.assign(new_rating=rated["rating"].where(rated["new"] == 1))
    rankings = ["method", "topic_id"]

    def top(frame: pd.DataFrame, k: int, columns: list[str]) -> pd.DataFrame:
        return frame.groupby(rankings).head(k).groupby(rankings)[columns].mean().groupby("method").mean()

    deepest = every.groupby(rankings).size().max()
    curves = {k: top(rated, k, ["rating", "new_rating"]).join(top(every, k, ["new"])) for k in range(1, deepest + 1)}
    return pd.concat(curves, names=["k"]).reset_index()


def best_rated(labels: pd.DataFrame, kept: pd.DataFrame) -> pd.DataFrame:
    """Indexed by topic id, the best first: `label`, its mean `rating`, and how many `ratings` it has.

    Labels with one rating come after those with two. A tie goes to more ratings, and then to the better rank.
    """
    rated = kept.groupby(LABEL)["rating"].agg(rating="mean", ratings="size")
    ranked = labels.join(rated, LABEL, "inner").assign(enough=lambda frame: frame["ratings"] >= RATINGS_NEEDED)
    ranked = ranked.sort_values(["enough", "rating", "ratings", "rank"], ascending=[False, False, False, True])
    return ranked.drop_duplicates(LABEL).set_index("topic_id")[["label", "rating", "ratings"]]
