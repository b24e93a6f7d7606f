import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score

from seedtopics import Codebook, Tagger, Topic
from seedtopics.pretrained.entailment import EntailmentModel
from seedtopics.tagging.backends import protocol, shortlist
from seedtopics.tagging.explaining.attributions import explain
from seedtopics.text.words import WORD


@pytest.fixture(scope="module")
def sided_sample(sided_sample):
    """Reading takes most of these tests' time, so they have part of the sample."""
    return sided_sample[:160]


@pytest.fixture(scope="module")
def reviews(sided_sample):
    return list(sided_sample["review"])


@pytest.fixture(scope="module")
def reader(sided_codebook, reviews):
    return Tagger(sided_codebook).fit(reviews)


@pytest.fixture
def pairs_read(monkeypatch):
    pairs, log_odds = [], EntailmentModel.log_odds

    def counting(model, premises, hypotheses, on_batch):
        pairs.extend(zip(premises, hypotheses, strict=True))
        return log_odds(model, premises, hypotheses, on_batch)

    monkeypatch.setattr(EntailmentModel, "log_odds", counting)
    return pairs


def topics_of(tagger, text):
    return set(filter(None, tagger.tag([text]).to_frame()["topics"][0].split("|")))


def edited(codebook, name, **changes):
    return Codebook(replace(topic, **changes) if topic.name == name else topic for topic in codebook)


def test_reading_makes_far_fewer_wrong_tags_than_similarity(reader, sided_codebook, sided_sample, reviews):
    labels = [[name in cell.split("|") for name in sided_codebook.names] for cell in sided_sample["labels"]]
    fast, read = Tagger(sided_codebook, "fast").fit_tag(reviews).tagged, reader.predict(reviews)
    assert precision_score(labels, read, average="macro") > precision_score(labels, fast, average="macro") + 0.1
    assert f1_score(labels, read, average="micro") > f1_score(labels, fast, average="micro")


@pytest.mark.parametrize(
    ("text", "has", "lacks"),
    [
        ("The staff were horrible to us.", "Rude staff", "Helpful staff"),
        ("The staff were lovely to us.", "Helpful staff", "Rude staff"),
        ("The tickets cost far too much.", "Too expensive", "Good value"),
        ("It was not expensive at all, a real bargain.", "Good value", "Too expensive"),
        ("The cake and coffee were disgusting.", "Poor food", "Good food"),
    ],
)
def test_a_text_gets_its_own_side_only(reader, text, has, lacks):
    assert topics_of(reader, text) & {has, lacks} == {has}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I had to size up, it was so tight.", "Runs small"),
        ("It does not run small at all.", ""),
        ("Even the small was far too big on me.", "Runs large"),
    ],
)
def test_fine_opposites_and_denials_are_told_apart(reviews, text, expected):
    topics = [Topic("Runs small", "small, tight", description="The garment runs small.")]
    topics += [Topic("Runs large", "large, big", description="The garment runs large.")]
    assert Tagger(Codebook(topics)).fit_tag([text, *reviews[:30]]).to_frame()["topics"][0] == expected


def test_thorough_finds_mentions_that_balanced_leaves_unread(sided_codebook, sided_sample, reviews, pairs_read):
    labels = np.array([[name in cell.split("|") for name in sided_codebook.names] for cell in sided_sample["labels"]])
    balanced, thorough = (Tagger(sided_codebook, preset).fit_tag(reviews[:50]) for preset in ("balanced", "thorough"))
    assert thorough.tagged[labels[:50]].sum() > balanced.tagged[labels[:50]].sum()
    assert len(set(pairs_read)) == len(pairs_read)


@pytest.mark.parametrize(
    ("topic", "said", "is_spared"),
    [
        (Topic("Parking", "car park"), "The car park had {} spaces.", True),
        (Topic("Parking", "park"), "We saw {} swans on the lake in the park.", False),
        (
            Topic("Easy parking", "car park", description="It was easy to park."),
            "The car park had {} free bays.",
            False,
        ),
    ],
)
def test_sure_pairs_go_unread_only_for_a_plain_subject_whose_trial_agrees(
    topic, said, is_spared, reviews, pairs_read, monkeypatch, tmp_path
):
    monkeypatch.setattr(shortlist, "_TRIAL_PAIRS", 8)
    texts = [said.format(number) for number in range(20, 50)]
    tagger = Tagger(Codebook([topic]), cache=tmp_path)
    tags = tagger.fit_tag([*texts, *reviews[:20]])
    assert (len(set(texts) - {premise for premise, _ in pairs_read}) >= 20) == is_spared
    if is_spared:
        assert tags.tagged[:30].all()
        assert explain(tagger.model_, texts[0], topic.id).converged


def test_a_sided_name_is_read_as_a_statement(reviews):
    tagger = Tagger({"Too expensive": "price, ticket"}).fit(reviews[:60])
    texts = ["The ticket price is outrageous.", "The ticket price is very reasonable."]
    assert tagger.predict(texts)[:, 0].tolist() == [True, False]


def test_a_text_scores_the_same_alone_and_after_saving(reader, reviews, tmp_path):
    reader.save(tmp_path)
    # A loaded model has no cache, so it reads anew.
    loaded = Tagger.load(tmp_path)
    alone = np.concatenate([loaded.predict_proba([text]) for text in reviews[:12]])
    np.testing.assert_allclose(alone, reader.predict_proba(reviews)[:12], atol=0.02)
    assert loaded.codebook_ == reader.codebook_


def test_an_edit_reads_no_pair_twice_and_little_but_its_topic(reader, sided_codebook, reviews, pairs_read):
    Tagger(edited(sided_codebook, "Children", group="Visitors", always="my son"), gamma=3).fit_tag(reviews)
    assert pairs_read == []
    wording = "The writer has children with them."
    Tagger(edited(sided_codebook, "Children", description=wording)).fit_tag(reviews)
    assert len(set(pairs_read)) == len(pairs_read)
    assert np.mean([hypothesis.endswith(wording) for _, hypothesis in pairs_read]) > 0.7


def test_a_saved_model_keeps_its_scores_when_every_number_in_the_code_and_the_heads_changes(
    reader, reviews, monkeypatch, tmp_path
):
    reader.save(tmp_path)
    texts = [*reviews[:6], "Expensive"]
    expected = Tagger.load(tmp_path).predict_proba(texts)
    # A row's marker, the size of a batch, and the half that scores are written around are no part of the method.
    spared, changed = {"_NOTHING_LEFT", "CHUNK_TEXTS", "FORMAT_VERSION", "THRESHOLD"}, 0
    for module in [module for name, module in sys.modules.items() if name.startswith("seedtopics.tagging")]:
        for name, value in list(vars(module).items()):
            if name.isupper() and type(value) in (int, float) and name not in spared:
                monkeypatch.setattr(module, name, 2 * value + 1)
                changed += 1
    for module in (protocol, shortlist):
        monkeypatch.setattr(module, "shipped_head", None)
    assert changed > 30
    np.testing.assert_array_equal(Tagger.load(tmp_path).predict_proba(texts), expected)


def test_a_sentence_is_read_for_a_few_topics_only(reader, reviews, pairs_read, tmp_path):
    reader.save(tmp_path)
    sentences = len(Tagger.load(tmp_path).tag(reviews[:20]).sentences)
    model = reader.model_
    assert len(pairs_read) == pytest.approx(
        model.network.zero_shot.backend.pairs(model.head, sentences, model.codebook), rel=0.5
    )


def test_gradients_run_through_the_reader_and_shade_the_not(reader):
    topic = reader.codebook_.topics[reader.codebook_.names.index("Too crowded")]
    text = "The museum was not crowded."
    found = explain(reader.model_, text, topic.id)
    by_word = dict(zip(WORD.findall(text), found.sentences[0].words, strict=True))
    assert (min(by_word, key=by_word.get), found.converged) == ("not", True)
    assert by_word["not"] < -1
    assert found.score == pytest.approx(reader.tag([text]).to_frame()["score:Too crowded"][0], abs=0.001)
    assert found.score < 0.5


def test_checks_teach_a_model_that_reads(reader, sided_codebook, sided_sample, reviews):
    checks = dict(zip(reviews[:80], sided_sample["labels"], strict=False))
    labels = [[name in cell.split("|") for name in sided_codebook.names] for cell in sided_sample["labels"][80:]]
    taught = Tagger(sided_codebook).fit(reviews, checks=checks)
    before, after = (f1_score(labels, each.predict(reviews[80:]), average="micro") for each in (reader, taught))
    assert after > before + 0.02


@pytest.mark.parametrize("preset", ["fast", "balanced"])
def test_an_always_phrase_earns_its_tag_unless_it_is_excluded(preset, reviews):
    topic = Topic("Rude staff", "rude", exclude="code red wine", always="code red")
    tagger = Tagger(Codebook([topic]), preset, thresholds={"Rude staff": 0.99}).fit(reviews[:40])
    texts = ["Lovely people. " * 20 + "It was a Code Red day.", "We drank the code red wine.", "A red letter day."]
    assert tagger.predict(texts)[:, 0].tolist() == [True, False, False]
    assert tagger.tag(texts).evidence(0, 0) == "It was a Code Red day."
    assert explain(tagger.model_, "It was a Code Red day.", topic.id).parts["always"] > 5
