"""The paper preset, with the quick presets' small models in place of its large ones."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score

from seedtopics import Codebook, Tagger
from seedtopics.cache import Cache
from seedtopics.pretrained.defaults import ENGLISH_ENCODER, SMALL_ENTAILMENT_MODEL
from seedtopics.progress import ignore_progress
from seedtopics.tagging.backends.seed_matrix import seeded_probabilities
from seedtopics.tagging.explaining.attributions import explain
from seedtopics.tagging.explaining.paths import SentencePath
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import seed_hits
from seedtopics.tagging.vae.loss import LossWeights
from seedtopics.text.corpus import Corpus, Sentences

TEXTS = 80
NAMES = ["Price", "Staff", "Food and drink"]


class Cancelled(Exception):
    pass


@pytest.fixture(scope="module")
def paper(codebook):
    def tagger(stages=None, **settings):
        return Tagger(
            Codebook(codebook.topics[codebook.names.index(name)] for name in NAMES),
            "paper",
            encoder=ENGLISH_ENCODER,
            entailment_model=SMALL_ENTAILMENT_MODEL,
            stages={"fine_tuning_epochs": 1} | (stages or {}),
            **settings,
        )

    return tagger


@pytest.fixture(scope="module")
def fitted(paper, reviews):
    return paper().fit(reviews[:TEXTS])


def ranking(sample, scores):
    return roc_auc_score([[name in cell.split("|") for name in NAMES] for cell in sample["labels"][:TEXTS]], scores)


def test_it_finds_the_topics(fitted, sample, reviews):
    assert ranking(sample, fitted.predict_proba(reviews[:TEXTS])) > 0.8


@pytest.mark.parametrize(
    "stages",
    [
        {"calibration": "whitening", "vae": "encoder_only"},
        {"calibration": "none", "pooling": "cls", "layers": "last", "fine_tuning_epochs": 0},
        {"seeded": "guided_lda", "schedule": False},
        {"zero_shot": "none"},
    ],
)
def test_ablations_change_the_scores_and_still_beat_chance(paper, fitted, sample, reviews, stages):
    scores = paper(stages).fit_tag(reviews[:TEXTS]).scores
    assert np.abs(scores - fitted.predict_proba(reviews[:TEXTS])).mean() > 0.02
    assert ranking(sample, scores) > 0.6


@pytest.mark.parametrize("backend", ["corex", "guided_lda"])
def test_a_seeded_backend_gives_each_topic_its_own_seeds_sentences(backend, codebook, reviews):
    sentences = Sentences.index(Corpus.from_texts(reviews, "en").sentences, "en")
    probabilities = seeded_probabilities(sentences, codebook, backend, "content", 0, Cache(None))
    by_seeds_and_topic = seed_hits(sentences, codebook)[0].T @ probabilities
    assert by_seeds_and_topic.argmax(dim=1).tolist() == list(range(len(codebook)))


def test_checks_teach_the_published_vae_too(paper, sample, reviews):
    checks = {row.review: [name for name in NAMES if name in row.labels] for row in sample[:40].itertuples()}
    tagger = paper({"calibration": "whitening"})
    before, after = (tagger.fit_tag(reviews[:TEXTS], checks=given) for given in (None, checks))
    assert after.tagged[:40].tolist() == [[name in checked for name in NAMES] for checked in checks.values()]
    assert np.abs(after.scores - before.scores)[40:].max() > 0.1
    assert ranking(sample, after.scores) > 0.8


def test_reloaded_it_scores_a_lone_text_the_same(fitted, reviews, tmp_path):
    fitted.save(tmp_path)
    loaded, expected = Tagger.load(tmp_path), fitted.predict_proba(reviews[:TEXTS])
    np.testing.assert_array_equal(loaded.predict_proba(reviews[:TEXTS]), expected)
    alone = np.concatenate([loaded.predict_proba([text]) for text in reviews[:10]])
    np.testing.assert_allclose(alone, expected[:10], atol=0.02)


def test_the_vae_is_given_embeddings_of_unit_variance(fitted, reviews):
    encoder = fitted.model_.embedding.encoder(ignore_progress)
    vectors = encoder.embed(Corpus.from_texts(reviews[:TEXTS], "en").sentences, Cache(None))
    assert fitted.model_.network.calibration(vectors).var() == pytest.approx(1, abs=0.35)


def test_gradients_run_through_the_flow(fitted):
    sentence = "The tickets were far too expensive."
    path = SentencePath(fitted.model_, sentence)
    embeddings = path.token_embeddings.clone().requires_grad_()
    score = path(embeddings)[0, fitted.model_.codebook.names.index("Price")].sigmoid()
    assert score.item() == pytest.approx(fitted.predict_proba([sentence])[0, 0], abs=0.01)
    assert torch.autograd.grad(score, embeddings)[0].abs().sum(dim=2).min() > 0
    explanation = explain(fitted.model_, sentence, fitted.codebook_.ids[0])
    assert explanation.score == pytest.approx(score.item(), abs=0.01)
    assert explanation.parts["seed"] == pytest.approx(0, abs=1e-5)
    assert explanation.parts["words"] > 4 * abs(explanation.parts["remainder"])


def test_a_cancelled_run_resumes_after_its_finished_stages(paper, reviews, tmp_path):
    def cancel(progress):
        if progress.step == "Asking the reader" and progress.done > progress.total / 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        paper(cache=tmp_path, on_progress=cancel).fit(reviews[:10])
    seen = []
    paper(cache=tmp_path, on_progress=seen.append).fit(reviews[:10])
    assert not {"Fine-tuning the encoder", "Reading the sentences", "Training the flow"} & {p.step for p in seen}
    assert min(p.done / p.total for p in seen if p.step == "Asking the reader") > 1 / 3


def test_the_loss_weights_and_their_schedule_are_the_papers():
    weights = LossWeights.of_paper(gamma=4, topics=5)
    by_epoch = [weights.scheduled(epoch, 10) for epoch in (0, 1, 8, 9)]
    np.testing.assert_allclose([(w.alpha, w.eta) for w in by_epoch], [(0.02, 2), (0.2, 2), (0.2, 2), (0.2, 1)])


def test_english_only_stages_step_aside_and_say_so():
    settings = Settings.checked(preset="paper", language="de")
    assert (settings.encoder_used, settings.entailment_model_used) == ("FacebookAI/xlm-roberta-base", None)
    assert (settings.stages_used.zero_shot, settings.stages_used.seeded_words) == ("none", "content")
    assert len(settings.notes()) == 3


def test_the_tagging_modules_import_with_only_torch_transformers_and_scikit_learn():
    program = """
import importlib, pkgutil, sys
others = "alembic captum charset_normalizer corextopic distributed gensim pandas platformdirs plotly psutil pyarrow "
others += "pydantic python_calamine sentencex sqlalchemy Stemmer stopwordsiso streamlit textblob xlsxwriter"
sys.modules.update(dict.fromkeys(others.split()))
for package in ("seedtopics.tagging", "seedtopics.readers", "seedtopics.pretrained"):
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, package + "."):
        print(importlib.import_module(module.name).__name__)
"""
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert "seedtopics.tagging.tagger" in imported.stdout, imported.stderr
    assert imported.returncode == 0, imported.stderr
