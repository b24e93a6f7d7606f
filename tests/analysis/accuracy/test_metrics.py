import numpy as np
import pytest

from seedtopics.analysis.accuracy.metrics import CLUSTERING_SCORES, overall_scores

LABELS = np.array([[1, 0], [0, 1], [1, 1], [0, 0]], dtype=bool)


def test_figures_worked_out_on_paper():
    scores = np.array([[0.6, 0.9], [0.1, 0.8], [0.7, 0.2], [0.3, 0.1]])
    found = overall_scores(LABELS, scores >= 0.5, scores)
    expected = {
        "Accuracy": 2 / 4,
        "Hamming score": (1 / 2 + 1 + 1 / 2 + 1) / 4,
        "P@3": (1 / 2 + 1 + 1 / 2 + 1) / 4,
        "Macro precision": (1 + 1 / 2) / 2,
        "Macro recall": (1 + 1 / 2) / 2,
        "Macro F1": (1 + 1 / 2) / 2,
        "Macro APS": (1 + (1 / 2 + 2 / 3) / 2) / 2,
        "Macro AUC": (1 + 1 / 2) / 2,
        "Homogeneity": 0,
        "Completeness": 1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_the_labels_themselves_score_one_on_everything(seed):
    labels = np.random.default_rng(seed).random((60, 5)) < 0.3
    assert list(overall_scores(labels, labels, labels.astype(float)).values()) == pytest.approx([1] * 13)


def test_what_the_labels_cannot_show_is_nan():
    labels = np.ones((3, 2), dtype=bool)
    found = overall_scores(labels, labels, np.ones((3, 2)))
    assert {name for name, value in found.items() if np.isnan(value)} == {"Macro APS", "Macro AUC", *CLUSTERING_SCORES}
