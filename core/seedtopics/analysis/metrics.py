"""Tags against labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support


def score_tags(labels: np.ndarray, tagged: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    """Precision, recall and F1 for each topic. A topic that no label names has none."""
    rows = []
    for topic, name in enumerate(names):
        truth, guess = labels[:, topic], tagged[:, topic]
        scores = (np.nan,) * 3
        if truth.any():
            scores = precision_recall_fscore_support(truth, guess, average="binary", zero_division=0)[:3]
        rows.append((name, *scores, int(truth.sum()), int(guess.sum())))
    return pd.DataFrame(rows, columns=["topic", "precision", "recall", "f1", "labelled", "tagged"])


def macro_average(scores: pd.DataFrame) -> pd.Series:
    return scores[["precision", "recall", "f1"]].mean()
