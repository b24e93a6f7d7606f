"""Tags against labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn import metrics

CLUSTERING_SCORES = {
    "Homogeneity": metrics.homogeneity_score,
    "Completeness": metrics.completeness_score,
    "NMI": metrics.normalized_mutual_info_score,
    "Adjusted MI": metrics.adjusted_mutual_info_score,
    "Adjusted Rand": metrics.adjusted_rand_score,
}


def score_tags(labels: np.ndarray, tagged: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    """Precision, recall and F1 for each topic. A topic that no label names has none."""
    rows = []
    for topic, name in enumerate(names):
        truth, guess = labels[:, topic], tagged[:, topic]
        scores = (np.nan,) * 3
        if truth.any():
            scores = metrics.precision_recall_fscore_support(truth, guess, average="binary", zero_division=0)[:3]
        rows.append((name, *scores, int(truth.sum()), int(guess.sum())))
    return pd.DataFrame(rows, columns=["topic", "precision", "recall", "f1", "labelled", "tagged"])


def macro_average(scores: pd.DataFrame) -> pd.Series:
    return scores[["precision", "recall", "f1"]].mean()


def overall_scores(labels: np.ndarray, tagged: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """All of BERT-Flow-VAE's metrics, from (texts, topics) arrays. One that these labels cannot give is NaN."""
    average = macro_average(score_tags(labels, tagged, [""] * labels.shape[1]))
    # Ranking means nothing for a topic that all texts have, or none.
    varied = np.flatnonzero(labels.any(axis=0) & ~labels.all(axis=0))
    ranking = {
        name: np.mean([score(labels[:, topic], scores[:, topic]) for topic in varied]) if len(varied) else np.nan
        for name, score in (("Macro APS", metrics.average_precision_score), ("Macro AUC", metrics.roc_auc_score))
    }
    single = labels.sum(axis=1) == 1
    classes, clusters = labels[single].argmax(axis=1), scores[single].argmax(axis=1)
    can_cluster = len(set(classes)) > 1
    # As the paper's figures imply, "no topic" is a label here: leaving such a text untagged is right.
    labels, tagged = (np.c_[matrix, ~matrix.any(axis=1)] for matrix in (labels, tagged))
    overall = {
        "Accuracy": metrics.accuracy_score(labels, tagged),
        "Hamming score": metrics.jaccard_score(labels, tagged, average="samples"),
        "P@3": _mean_average_precision(labels, tagged, np.c_[scores, np.ones(len(scores))], 3),
        "Macro precision": average["precision"],
        "Macro recall": average["recall"],
        "Macro F1": average["f1"],
        **ranking,
        **{name: score(classes, clusters) if can_cluster else np.nan for name, score in CLUSTERING_SCORES.items()},
    }
    return {name: float(value) for name, value in overall.items()}


def _mean_average_precision(labels: np.ndarray, tagged: np.ndarray, scores: np.ndarray, depth: int) -> float:
    """Over each text's first `depth` tags, the surest first."""
    surest = np.argsort(np.where(tagged, -scores, np.inf), axis=1, kind="stable")[:, :depth]
    right = np.take_along_axis(labels & tagged, surest, axis=1)
    precisions = right * right.cumsum(axis=1) / np.arange(1, right.shape[1] + 1)
    return float(np.mean(precisions.sum(axis=1) / np.minimum(labels.sum(axis=1), depth)))
