from dataclasses import replace

import numpy as np
import pytest
import torch

from seedtopics import SeedtopicsError, Tagger
from seedtopics.cache import Cache
from seedtopics.progress import ignore_progress
from seedtopics.tagging.backends import ZERO_SHOT
from seedtopics.tagging.backends.protocol import ZeroShotBackend
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.views import Similarity
from seedtopics.text.corpus import Corpus

TOPICS = {"Staff": "guide, rude", "Price": "expensive, ticket"}


class NearestMean(ZeroShotBackend):
    title = "Nearest mean"

    def head(self, reader):
        return replace(super().head(reader), weights={"constant": -3.0, "cosine to the hits": 12.0})

    def saves(self, topics, width):
        return {"means": (topics, width)}

    def fit(self, head, sample):
        return {"means": torch.nn.functional.normalize(sample.views["hit"].T @ sample.centred)}

    def views(self, head, saved, views, centred, ask):
        return {"cosine to the hits": centred @ saved["means"].T}


def test_a_new_backend_needs_only_its_name_to_be_chosen_taught_and_saved(reviews, monkeypatch, tmp_path):
    stages = {"zero_shot": "nearest_mean"}
    with pytest.raises(SeedtopicsError, match="no zero_shot backend “nearest_mean”; choose one of similarity"):
        Settings.checked(stages=stages)
    monkeypatch.setitem(ZERO_SHOT, "nearest_mean", NearestMean())
    tagger = Tagger(TOPICS, "fast", stages=stages).fit(reviews, checks={reviews[0]: []})
    assert tagger.predict(["The guide was rude to us.", "It rained."]).tolist() == [[True, False], [False, False]]
    tagger.save(tmp_path)
    np.testing.assert_array_equal(Tagger.load(tmp_path).predict_proba(reviews[:9]), tagger.predict_proba(reviews[:9]))


def test_a_saved_model_keeps_its_scores_when_views_and_weights_change(tagger, reviews, monkeypatch, tmp_path):
    tagger.save(tmp_path)
    expected, views = tagger.predict_proba(reviews[:9]), Similarity.views
    monkeypatch.setattr(Similarity, "views", lambda *given: {"new": given[1].usage} | views(*given))
    retuned = replace(tagger.model_.head, weights={"new": 9.0, **tagger.model_.head.weights, "hit": 0.0})
    monkeypatch.setattr(ZeroShotBackend, "head", lambda backend, reader: retuned)
    np.testing.assert_array_equal(Tagger.load(tmp_path).predict_proba(reviews[:9]), expected)


def test_without_a_zero_shot_backend_the_vae_gets_nothing_from_similarity(codebook, reviews):
    settings = Settings.checked(preset="fast", stages={"zero_shot": "none"})
    fit = Fit.of(Corpus.from_texts(reviews[:60], "en"), codebook, settings, Cache(None), ignore_progress)
    weak, zero_shot = fit.weak_labels(ignore_progress), fit.base.network.zero_shot
    with_meaning, without = ((zero_shot.weak_log_odds(weak.features, omega), weak.mixed(omega)) for omega in (0.8, 0))
    torch.testing.assert_close(with_meaning, without, atol=1e-4, rtol=0)
    assert len(with_meaning[0].round(decimals=2).unique()) == 2
