import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.metrics import f1_score

from seedtopics import Codebook, Progress, SeedtopicsError, Tagger, Tags, Topic
from seedtopics.cache import Cache
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tagging.explaining.paths import SentencePath
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tuning import Tuning
from seedtopics.text.corpus import Corpus

OFF_TOPIC = [
    "The committee adjourned the hearing until the following quarter.",
    "A glacier forms where snow accumulates faster than it melts.",
    "The compiler reports an error when a variable is not declared.",
    "Her novel follows three generations of Portuguese sailors.",
]


def topics_of(tagger, text):
    return {name for name, tagged in zip(tagger.codebook_.names, tagger.predict([text])[0], strict=True) if tagged}


def macro_f1(sample, codebook, tagged):
    labels = [[name in cell.split("|") for name in codebook.names] for cell in sample["labels"]]
    return f1_score(labels, tagged, average="macro")


@pytest.fixture(scope="module")
def corpus(reviews):
    return Corpus.from_texts(reviews, "en")


@pytest.fixture(scope="module")
def tag_with(corpus, codebook):
    cache = Cache(home_folder() / "cache")
    fit = Fit.of(corpus, codebook, Settings(preset="fast"), cache, ignore_progress)

    def tag(gamma, omega):
        return fit.tag(fit.model(Tuning(gamma, omega), [], ignore_progress), ignore_progress).tagged

    return tag


def test_it_finds_far_more_than_the_seed_words_do(sample, codebook, tags, tag_with):
    assert macro_f1(sample, codebook, tags.tagged) > macro_f1(sample, codebook, tag_with(1, 0)) + 0.1


def test_entailment_helps_topics_that_have_only_a_name(sample, codebook, reviews):
    names = dict.fromkeys(codebook.names, ())
    fast, balanced = (Tagger(names, preset).fit_tag(reviews[:100]).tagged for preset in ("fast", "balanced"))
    assert macro_f1(sample[:100], codebook, balanced) > macro_f1(sample[:100], codebook, fast) + 0.01


def test_gamma_and_omega_move_the_tags_gradually_in_the_papers_directions(tag_with):
    by_gamma = [tag_with(gamma, 0.8).sum() for gamma in (0.1, 0.3, 1, 2, 5, 10)]
    by_omega = [tag_with(1, omega).sum() for omega in (0.1, 0.5, 0.7, 0.9)]
    assert all(0.7 < ratio < 1 for ratio in np.divide(by_gamma[1:], by_gamma[:-1]))
    assert all(1 < ratio < 1.7 for ratio in np.divide(by_omega[1:], by_omega[:-1]))


def test_scores_are_graded(tags):
    assert 0 < tags.scores.min() < 0.1
    assert 0.9 < tags.scores.max() < 1
    assert np.histogram(tags.scores, bins=8, range=(0.1, 0.9))[0].all()


def test_the_same_seed_gives_the_same_scores_in_any_order(codebook, reviews, tags):
    reordered = Tagger(Codebook(codebook.topics[::-1]), "fast").fit(reviews[::-1])
    np.testing.assert_array_equal(reordered.predict_proba(reviews)[:, ::-1], tags.scores)
    assert (Tagger(codebook, "fast", seed=1).fit_tag(reviews).scores != tags.scores).any()


def test_a_text_scores_the_same_alone(tagger, reviews, tags):
    alone = np.concatenate([tagger.predict_proba([text]) for text in reviews[:25]])
    np.testing.assert_allclose(alone, tags.scores[:25], atol=0.02)


def test_a_complaint_in_the_last_line_of_a_long_review_counts(tagger):
    complaint = "Sadly the tickets are far too expensive."
    tags = tagger.tag([" ".join([*OFF_TOPIC * 25, complaint])])
    price = tags.codebook.names.index("Price")
    assert tags.tagged[0].nonzero()[0].tolist() == [price]
    assert tags.evidence(0, price) == complaint


def test_each_tag_keeps_the_sentence_that_earned_it(tagger):
    row = tagger.tag(["The staff were rude. The bus was late."]).to_frame(evidence=True).iloc[0]
    assert row["topics"] == "Staff|Getting there"
    assert (row["evidence:Staff"], row["evidence:Getting there"]) == ("The staff were rude.", "The bus was late.")
    assert row["evidence:Price"] == ""


@pytest.mark.parametrize(
    "text", ["ok", "None", "N/A", "null", "5", "😀", "...", "no comment", " ".join(OFF_TOPIC * 50)]
)
def test_an_answer_about_nothing_gets_no_topic(tagger, text):
    assert topics_of(tagger, text) == set()


def test_blank_and_missing_texts_score_zero(tagger):
    assert not tagger.predict_proba(["", "  ", None, float("nan")]).any()
    assert tagger.predict_proba([]).shape == (0, 8)


def test_a_lone_seed_gets_its_topic_and_no_other(tagger, codebook):
    seeds = {seed: {topic.name} for topic in codebook for seed in topic.seeds if seed != "step free"}
    assert {seed: topics_of(tagger, seed) for seed in seeds} == seeds


def test_an_exclusion_phrase_is_no_evidence(reviews):
    texts = ["There is a service charge.", "Service charge", "Slow service, and a service charge on top."]
    service = Topic("Service", "staff, waiter", "service charge")
    others = [Topic("Price", "expensive, service charge"), Topic("Food", "cafe")]
    with_it = Tagger(Codebook([service, *others]), "fast").fit(reviews).predict(texts)
    without = Tagger(Codebook([Topic("Service", "staff, waiter"), *others]), "fast").fit(reviews).predict(texts)
    assert with_it[:, 0].tolist() == [False, False, True]
    assert with_it[:, 1].all()
    assert without[:, 0].all()


def test_a_topic_that_matches_nothing_leaves_the_others_their_columns(reviews):
    codebook = {"Astronautics": "space travel, cosmonaut", "Service": "Waiters, staff", "Price": "cheap, bill"}
    tagger = Tagger(codebook, "fast").fit(reviews)
    assert topics_of(tagger, "The staff were very kind.") == {"Service"}
    assert topics_of(tagger, "It was cheap.") == {"Price"}
    assert tagger.predict(reviews)[:, 0].mean() < 0.03
    assert topics_of(tagger, "We met a cosmonaut who told us about space travel.") == {"Astronautics"}


@pytest.mark.parametrize(
    "codebook", [{"Staff": "waiter"}, {"Staff": "waiter, tip", "Price": "tip, bill"}, {"Staff": []}]
)
@pytest.mark.parametrize("others", [0, 9])
def test_the_smallest_fits_run(codebook, others, capsys):
    texts = ["The staff were rude and our waiter was slow.", *(f"It rained on day {n}." for n in range(others))]
    tagged = Tagger(codebook, "fast").fit_tag(texts).tagged
    assert tagged[:, 0].tolist() == [True] + [False] * others
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("others", [10, 40])
def test_a_lone_topic_keeps_its_one_clear_mention_in_a_small_file(reviews, others):
    texts = ["The staff were rude and our waiter was slow.", *reviews[:others]]
    assert Tagger({"Staff": "waiter"}, "fast").fit_tag(texts).scores[0, 0] > 0.8


def test_forty_topics_and_one_very_long_text_keep_their_own_tags():
    words = [word for word in dict.fromkeys(" ".join(OFF_TOPIC).lower().replace(".", "").split()) if len(word) > 4]
    texts = [*(f"We liked the {words[n % 20]} {n}." for n in range(63)), "Nothing else happened today. " * 750]
    tags = Tagger({f"t{n}": words[n] if n < 20 else f"unheard{n}" for n in range(40)}, "fast").fit_tag(texts)
    assert tags.tagged[range(63), np.arange(63) % 20].all()
    assert not tags.tagged[-1].any()


def test_a_topic_that_every_text_mentions_tags_them_all():
    texts = [f"The food was {word}." for word in ("cold", "lovely", "late", "bland", "hot", "fresh", "awful", "ok")]
    frame = Tagger({"Food": "dish", "Parking": "car"}, "fast").fit_tag(texts).to_frame()
    assert set(frame["topics"]) == {"Food"}
    assert list(frame.columns) == ["topics", "score:Food", "score:Parking"]


def test_an_edit_repeats_nothing_that_depends_on_the_texts_alone(codebook, reviews):
    Tagger(codebook, "fast").fit(reviews)

    def stages_repeated(codebook, **settings):
        cache = home_folder() / "cache"
        before, steps = set(cache.glob("*/*")), set()
        Tagger(codebook, "fast", on_progress=lambda progress: steps.add(progress.step), **settings).fit(reviews)
        assert "Reading the sentences" not in steps
        return {path.parent.name for path in set(cache.glob("*/*")) - before}

    assert stages_repeated(codebook, gamma=3, omega=0.4) == {"vae"}
    edited = Codebook([Topic("Exhibits", "paintings, tower"), *codebook.topics[1:]])
    assert stages_repeated(edited) == {"embeddings", "corex", "vae"}


def test_fitting_leaves_global_state_alone(reviews):
    before = (np.random.get_state()[1].tolist(), np.geterr(), torch.get_rng_state().tolist())
    Tagger({"Weather": "rain, sun"}, "fast").fit(reviews)
    assert (np.random.get_state()[1].tolist(), np.geterr(), torch.get_rng_state().tolist()) == before


def test_gradients_run_through_the_model_that_tags(tagger):
    model, sentence = tagger.model_, "Honestly the sandwiches were late, said the zoologist."
    path = SentencePath(model, sentence)
    embeddings = path.token_embeddings.clone().requires_grad_()
    food = model.codebook.names.index("Food and drink")
    score = path(embeddings)[0, food].sigmoid()
    assert score.item() == pytest.approx(tagger.tag([sentence]).to_frame()["score:Food and drink"][0], abs=0.005)
    score.backward()
    by_word = path.word_tokens @ (embeddings.grad * embeddings)[0].sum(dim=1).float().cpu()
    assert sentence.split()[by_word.argmax()] == "sandwiches"


def test_what_the_api_hands_out_is_exported(tags):
    steps = []
    Tagger({"Food": "cake"}, "fast", on_progress=steps.append).fit(["Dry cake."])
    assert (type(tags), set(map(type, steps))) == (Tags, {Progress})


def test_scikit_learn_can_clone_it(tagger):
    copy = clone(tagger).set_params(gamma=2)
    assert (copy.codebook, copy.gamma) == (tagger.codebook, 2)
    with pytest.raises(SeedtopicsError, match="not fitted"):
        copy.predict(["Rude staff"])


@pytest.mark.parametrize(
    ("settings", "texts", "cause"),
    [
        ({"preset": "slow"}, ["a"], "no preset “slow”"),
        ({"gamma": 0}, ["a"], "gamma"),
        ({"omega": float("nan")}, ["a"], "omega"),
        ({"language": "xx"}, ["a"], "“xx” is not supported"),
        ({}, ["", "?"], "None of the texts has a word"),
        ({}, "one string", "not a str"),
    ],
)
def test_bad_input_is_explained(settings, texts, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        Tagger({"Food": "cake"}, **settings).fit(texts)
