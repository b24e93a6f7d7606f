"""Sentiment by topic, from a sample of each topic's texts."""

from dataclasses import dataclass

import numpy as np

from seedtopics.analysis.intervals import Interval, weighted_shares

NEGATIVE, NEUTRAL, POSITIVE = -1, 0, 1
SENTIMENT_NAMES = {NEGATIVE: "Negative", NEUTRAL: "Neutral or mixed", POSITIVE: "Positive"}
# In log-odds. Nearer to 0 lie plain facts, "it was okay", and praise that a complaint cancels.
_CLEAR = 1.0


@dataclass(frozen=True)
class Sentiments:
    """One entry for each mention read: its text's row, its topic's column, and its polarity in log-odds.

    `weights` are the survey's, for all rows.
    """

    rows: np.ndarray
    columns: np.ndarray
    polarities: np.ndarray
    weights: np.ndarray | None = None

    @property
    def sentiments(self) -> np.ndarray:
        return np.where(abs(self.polarities) >= _CLEAR, np.sign(self.polarities).astype(int), NEUTRAL)

    def read(self, topics: int) -> np.ndarray:
        return np.bincount(self.columns, minlength=topics)

    def counts(self, sentiment: int, topics: int) -> np.ndarray:
        return np.bincount(self.columns[self.sentiments == sentiment], minlength=topics)

    def shares(self, sentiment: int, topics: int) -> Interval:
        return self._shares(sentiment, topics, np.ones(len(self.rows), dtype=bool))

    def within(self, rows: np.ndarray) -> "Sentiments":
        kept = rows[self.rows]
        return Sentiments(self.rows[kept], self.columns[kept], self.polarities[kept], self.weights)

    def of_rows(self, column: int, rows: int) -> np.ndarray:
        """Return each row's sentiment about one topic, or NaN if it was not read."""
        found, about = np.full(rows, np.nan), self.columns == column
        found[self.rows[about]] = self.sentiments[about]
        return found

    def leaning(self, topics: int) -> np.ndarray:
        """Return each topic's sentiment that is clearly commoner than its opposite, else NEUTRAL."""
        share = self._shares(POSITIVE, topics, self.sentiments != NEUTRAL)
        return np.select([share.low > 0.5, share.high < 0.5], [POSITIVE, NEGATIVE], NEUTRAL)

    def _shares(self, sentiment: int, topics: int, among: np.ndarray) -> Interval:
        has = self.sentiments == sentiment
        weights = np.ones(len(among)) if self.weights is None else self.weights[self.rows]
        chosen = (among & (self.columns == column) for column in range(topics))
        return Interval(*np.transpose([weighted_shares(has[mentions], weights[mentions]) for mentions in chosen]))


def mentions_to_read(tagged: np.ndarray, order: np.ndarray, most: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and columns of each topic's first tagged texts, in a random order of rows."""
    chosen = tagged[order] & (tagged[order].cumsum(axis=0) <= most)
    places, columns = np.nonzero(chosen)
    return order[places], columns
