from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score

from seedtopics import Codebook, SeedtopicsError, Tagger
from seedtopics.analysis.queues import question_rows
from seedtopics.cache import Cache
from seedtopics.checks.answers import TEACHING, UNCHECKED, Check, answers_by_key, named_check
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tagging import feature_store, model
from seedtopics.tagging import fit as fitting
from seedtopics.tagging.explaining.paths import SentencePath
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.teaching.correction import best_cut_offs
from seedtopics.tagging.teaching.teacher import FOLDS

TAUGHT = 160


@pytest.fixture(scope="module")
def checks(sample, codebook):
    return [named_check(row.review, row.labels, codebook) for row in sample[:TAUGHT].itertuples()]


@pytest.fixture(scope="module")
def labels(sample, codebook):
    return np.array([[name in cell.split("|") for name in codebook.names] for cell in sample["labels"]])


@pytest.fixture(scope="module")
def taught(codebook, reviews, checks):
    return Tagger(codebook, "fast").fit(reviews, checks=checks)


@pytest.fixture(scope="module")
def taught_tags(taught, reviews):
    return taught.tag(reviews)


def test_checks_improve_the_tags_of_other_texts(tags, taught_tags, labels):
    before, after = (
        f1_score(labels[TAUGHT:], result.tagged[TAUGHT:], average="macro") for result in (tags, taught_tags)
    )
    assert after > before + 0.01


def test_a_checked_text_keeps_its_tags_but_its_scores_can_be_wrong(taught_tags, labels):
    assert list(taught_tags.to_frame()["taught"]) == [1] * TAUGHT + [0] * (len(labels) - TAUGHT)
    assert (taught_tags.tagged[:TAUGHT] == labels[:TAUGHT]).all()
    assert (taught_tags.predicted[:TAUGHT] != labels[:TAUGHT]).any()
    assert (taught_tags.tagged[TAUGHT:] == taught_tags.predicted[TAUGHT:]).all()


def test_a_texts_own_answer_does_not_reach_its_score(codebook, reviews, checks, taught_tags):
    in_fold = np.array([check.key % FOLDS == 0 for check in checks])
    flipped = [
        replace(check, answers={id: not yes for id, yes in check.answers.items()}) if flip else check
        for check, flip in zip(checks, in_fold, strict=True)
    ]
    scores = Tagger(codebook, "fast").fit_tag(reviews, checks=flipped).scores[:TAUGHT]
    assert np.array_equal(scores[in_fold], taught_tags.scores[:TAUGHT][in_fold])
    assert abs(scores - taught_tags.scores[:TAUGHT])[~in_fold].mean() > 0.02


def answers_about(column, rows, codebook, reviews, answers, **how):
    return [Check(reviews[row], {codebook.ids[column]: bool(answers[row])}, TEACHING, **how) for row in rows]


def test_a_topics_answers_change_no_other_topic(codebook, reviews, labels, tags):
    first, second = (answers_about(column, range(40), codebook, reviews, ~labels[:, column]) for column in (0, 1))
    one, both = (Tagger(codebook, "fast").fit_tag(reviews, checks=checks) for checks in (first, first + second))
    assert (one.predicted[40:, 0] != tags.predicted[40:, 0]).sum() > 20
    np.testing.assert_array_equal(one.scores[:, 1:], tags.scores[:, 1:])
    np.testing.assert_allclose(both.scores[:, 0], one.scores[:, 0], atol=2e-4)


def test_two_rounds_of_questions_improve_the_texts_that_were_not_asked(sided_sample, sided_codebook, reviews):
    truth = np.array([[name in cell.split("|") for name in sided_codebook.names] for cell in sided_sample["labels"]])
    checks, runs = [], [Tagger(sided_codebook, "fast").fit_tag(reviews)]
    for _ in range(2):
        for column, id in enumerate(sided_codebook.ids):
            rows = question_rows(runs[-1].scores[:, column], runs[-1].keys, answers_by_key(checks, id), 10)
            checks += answers_about(column, rows, sided_codebook, reviews, truth[:, column])
        runs.append(Tagger(sided_codebook, "fast").fit_tag(reviews, checks=checks))
    unasked = runs[-1].answers == UNCHECKED
    before, after = (f1_score(truth[unasked], tags.predicted[unasked]) for tags in runs[::2])
    assert after > before + 0.03


def test_answers_in_bulk_keep_their_tags_but_do_not_swamp_the_rest(codebook, reviews, labels):
    careful, everything = answers_about(0, range(60), codebook, reviews, labels[:, 0]), np.ones(len(reviews))
    found = {}
    for in_bulk in (True, False):
        careless = answers_about(0, range(60, 200), codebook, reviews, everything, in_bulk=in_bulk)
        tags = Tagger(codebook, "fast").fit_tag(reviews, checks=careful + careless)
        assert tags.tagged[60:200, 0].all()
        found[in_bulk] = f1_score(labels[200:, 0], tags.tagged[200:, 0])
    assert found[True] > found[False] + 0.1


def test_a_fit_that_holds_its_texts_teaches_the_same(codebook, reviews, checks, monkeypatch):
    # The first 256 sentences are fitted on, and always held.
    for module in (feature_store, model):
        monkeypatch.setattr(module, "CHUNK_TEXTS", 128)
    monkeypatch.setattr(fitting, "MOST_SENTENCES", 256)
    topics = Codebook(replace(topic, exclude=("tea room", "the staff")) for topic in codebook)
    settings, given = Settings(preset="fast"), [*checks[:30], Check("From elsewhere. The staff.", checks[0].answers)]
    fit = Fit.of(settings.corpus(reviews), topics, settings, Cache(home_folder() / "cache"), ignore_progress)
    assert fit.hold(ignore_progress)
    held = fit.tag(fit.model(settings.tuning, given, ignore_progress), ignore_progress)
    np.testing.assert_allclose(held.scores, Tagger(topics, "fast").fit_tag(reviews, checks=given).scores, atol=2e-3)


def test_the_order_of_checks_rows_and_topics_changes_nothing(codebook, reviews, checks, taught_tags):
    backwards = Tagger(Codebook(codebook.topics[::-1]), "fast").fit_tag(reviews[::-1], checks=checks[::-1])
    assert np.array_equal(backwards.scores[::-1, ::-1], taught_tags.scores)


def test_teaching_does_not_cancel_gamma_or_omega(codebook, reviews, checks, taught_tags):
    for stricter in ({"gamma": 20}, {"omega": 0.2}):
        tags = Tagger(codebook, "fast", **stricter).fit_tag(reviews, checks=checks)
        assert tags.predicted.sum() < 0.95 * taught_tags.predicted.sum()


def test_a_saved_model_keeps_what_it_was_taught(taught, taught_tags, reviews, tmp_path):
    taught.save(tmp_path)
    again = Tagger.load(tmp_path).tag(reviews)
    assert again.to_frame().equals(taught_tags.to_frame())
    assert reviews[0][:40] not in (tmp_path / "model.json").read_text("utf-8")


def test_attributions_would_see_the_correction(taught):
    sentence = "The toilets were a long walk from the tea room."
    path = SentencePath(taught.model_, sentence)
    scores = path(path.token_embeddings).sigmoid()[0].detach().numpy()
    expected = taught.tag([sentence]).in_order_of(taught.model_.codebook).scores[0]
    assert scores == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("texts", [["!!!"], ["A text from another file."], ["ok", "!!!"]])
def test_a_few_odd_checks_do_no_harm(codebook, reviews, labels, tags, texts):
    checks = [Check(text, {codebook.ids[0]: True}) for text in texts]
    odd = Tagger(codebook, "fast").fit_tag([*reviews, texts[-1]], checks=checks)
    assert odd.tagged[-1, 0]
    assert f1_score(labels, odd.tagged[:-1], average="macro") > f1_score(labels, tags.tagged, average="macro") - 0.03


@pytest.mark.parametrize("count", [10, 36])
def test_checks_that_raise_other_topics_do_not_flood_an_absent_one(sample, codebook, reviews, count):
    wider = Codebook([*codebook.topics, *Codebook({"Swimming": "pool, swim"}).topics])
    checks = [named_check(row.review, row.labels, wider) for row in sample[:count].itertuples()]
    assert Tagger(wider, "fast").fit_tag(reviews, checks=checks).tagged[:, -1].sum() <= 5


def test_checks_can_be_given_by_name(codebook):
    texts = ["The staff were rude.", "It rained."]
    tagger = Tagger({"Staff": "waiter", "Price": "cost"}, "fast").fit(texts, checks={texts[0]: ["price"]})
    assert tagger.predict(texts[:1]).tolist() == [[False, True]]
    with pytest.raises(SeedtopicsError, match="“Cost”, which is no topic"):
        tagger.fit(texts, checks={texts[0]: "Cost"})


def test_the_cut_off_has_the_best_expected_f1():
    generator = np.random.default_rng(0)
    log_odds = generator.normal([-3, 0], 2, (40_000, 2))
    truth = generator.random(log_odds.shape) < 1 / (1 + np.exp(-log_odds))
    cut_offs = best_cut_offs(torch.from_numpy(log_odds)).numpy()
    f1 = {shift: f1_score(truth, log_odds >= cut_offs + shift, average=None) for shift in (-0.5, 0, 0.5)}
    assert (f1[0] > np.maximum(f1[-0.5], f1[0.5])).all()


def test_a_threshold_moves_one_topic_and_scores_still_cross_at_a_half(codebook, reviews, tags):
    moved = Tagger(codebook, "fast", thresholds={codebook.names[1].upper(): 0.2}).fit_tag(reviews)
    assert np.array_equal(moved.scores[:, 1] >= 0.5, tags.scores[:, 1] >= 0.2)
    assert moved.tagged[:, 1].sum() > tags.tagged[:, 1].sum()
    assert np.array_equal(np.delete(moved.scores, 1, axis=1), np.delete(tags.scores, 1, axis=1))


@pytest.mark.parametrize(("thresholds", "message"), [({"Zebras": 0.3}, "no topic"), ({"Price": 30}, "out of range")])
def test_a_bad_threshold_is_explained(thresholds, message):
    with pytest.raises(SeedtopicsError, match=message):
        Tagger({"Price": "cost"}, "fast", thresholds=thresholds).fit(["It cost a lot."])
