import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import SeedtopicsError
from seedtopics.cache import Cache
from seedtopics.naming.candidates import topic_direction, usable_titles
from seedtopics.naming.files import parse_titles, parse_topics
from seedtopics.naming.judge import Judge
from seedtopics.naming.namer import Namer
from seedtopics.naming.names import is_generated, name_stems, rankings, top_names
from seedtopics.naming.phrases import noun_phrases
from seedtopics.naming.rankers import fit_weights, supervised_features, trigram_cosines
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.naming.weak_labels import ngrams
from seedtopics.pretrained.defaults import ENGLISH_ENCODER, ENGLISH_READER
from seedtopics.progress import ignore_progress
from seedtopics.readers import open_reader
from seedtopics.text.sample import TextSample


@pytest.fixture(scope="module")
def judge():
    return Judge(ENGLISH_ENCODER, open_reader(ENGLISH_READER), Cache(None), ignore_progress)


def test_noun_phrases_stop_at_opinions_verbs_and_punctuation():
    texts = ["I love the great wine list, staff too.", "The wine lists and fish & chips.", "A wine list."]
    phrases = noun_phrases(TextSample(texts, "en"))
    uses = dict(zip(phrases.texts, phrases.uses, strict=True))
    assert (uses["wine list"], uses["fish and chips"]) == (3, 1)
    assert not {"great wine list", "list staff", "love", "wine lists"} & set(uses)


def test_titles_are_filtered_as_in_the_paper():
    titles = parse_titles(
        b"Title\tlog10_pagerank\nMercury (planet)\t-4\nMercury\t\nThe Who\t\nA b c d e\t\n1999\t\n", "t.tsv"
    )
    assert usable_titles(titles) == {"mercury": -4}
    assert list(parse_titles(b"Wine\nRail transport, urban\n", "t.txt")) == ["Wine", "Rail transport, urban"]
    assert list(parse_titles(b"page_title\nAir_conditioning\n", "t.txt")) == ["Air_conditioning"]


def test_retrieval_weighs_terms_with_the_first_five_alike():
    topic = TopicTerms("1", list("abcdef"), [0.5, 0.1, 0.1, 0.1, 0.1, 0.1])
    np.testing.assert_allclose(topic_direction(topic, lambda terms: np.eye(len(terms))), [0.18] * 5 + [0.1])


def test_netls_features_match_figures_worked_out_on_paper():
    topic, labels = TopicTerms("1", ["wine", "win"]), ["wine list", "dine", "car"]
    np.testing.assert_allclose(trigram_cosines(topic, labels), [3 / (5**0.5 * 2), 1 / (5**0.5 * 2**0.5), 0])
    features = supervised_features(topic, labels, {"car": -3, "dine": -5})
    assert features.to_numpy().tolist() == [[1, 0, 1, 1], [0.5, 0.5, 0, 0], [0, 1, 0, 0]]


def test_weights_are_fitted_within_topics():
    random, topics = np.random.default_rng(0), np.arange(2000) // 10
    features = pd.DataFrame({"good": random.normal(size=2000), "of the topic": topics % 3})
    weights = fit_weights(features, np.asarray(features @ [0.5, 2]), topics, np.ones(2000))
    assert weights == pytest.approx({"good": 0.5, "of the topic": 0}, abs=0.01)


@given(
    st.lists(
        st.lists(st.sampled_from(["wine list", "Wine lists", "list of wines", "bar", "car"]), min_size=1), min_size=1
    )
)
def test_no_two_topics_share_a_name_and_no_ranking_repeats_itself(wishes):
    by_topic = {str(id): [(label, -place) for place, label in enumerate(wished)] for id, wished in enumerate(wishes)}
    labels = rankings(by_topic, "default", "en")
    assert len(set(map(name_stems, top_names(labels).values()))) == len(wishes)
    assert len({(name.topic_id, name_stems(name.label)) for name in labels}) == len(labels)


def test_a_name_goes_to_the_topic_that_it_fits_better_unless_that_is_set_aside():
    by_topic = {"a": [("bar", 1.0), ("pub", 0.5)], "b": [("bars", 2.0), ("inn", 0.1)]}
    assert top_names(rankings(by_topic, "default", "en")) == {"a": "pub", "b": "bars"}
    assert top_names(rankings(by_topic, "default", "en", last=["b"])) == {"a": "bar", "b": "inn"}


def test_topics_get_names_from_titles_or_from_their_terms_alone(judge, topics):
    titles = dict.fromkeys(
        ["Alcoholic drink", "Public transport", "Volcano", *(f"Star {n}" for n in range(100))], np.nan
    )
    default = [name for name in Namer(topics, judge, titles=titles).retrieved() if name.method == "default"]
    assert {("wine list", "alcoholic drink"), ("car park", "public transport")} <= {
        (name.topic_id, name.label) for name in default
    }
    assert "volcano" not in {name.label for name in default if name.rank <= 3}
    assert "wine" in top_names(Namer(topics, judge).retrieved())["wine list"]


def test_each_training_set_adds_its_weak_labels(judge, topics, text_sample):
    namer = Namer(topics, judge, sample=text_sample)
    baseline, ng, full = (namer.training_set(name, 0)[0] for name in ("baseline", "ng", "all"))
    assert ng == baseline + ngrams(topics[0], 0) == full[: len(ng)]
    assert all(2 <= len(set(ngram.split()) & set(topics[0].terms)) == len(ngram.split()) <= 4 for ngram in ng[-5:])
    sentences, phrases = full[len(ng) :][:5], full[len(ng) + 5 :]
    assert all(len(sentence) >= 120 and "waiter" not in sentence for sentence in sentences)
    assert phrases == ["wine list"]
    with pytest.raises(SeedtopicsError, match="--texts"):
        Namer(topics, judge).training_set("all", 0)


def test_a_generated_label_is_new_only_if_it_is_known_to_be(judge, topics):
    namer, beams = (
        Namer(topics[:1], judge),
        [[("bar menus", -1.0), ("nightlife", -2.0), ("bottle and wine", -3.0)]],
    )
    for trained_on, expected in ((["bar menu"], [False, True, False]), (None, [None, None, False])):
        labels = namer.generated(beams, "bart-tl-ng", trained_on)
        assert [name.new for name in labels if name.method == "bart-tl-ng"] == expected
        assert len({name.method for name in labels if is_generated(name)}) == 4


def test_the_id_that_tells_two_topics_apart_does_not_make_a_label_new(judge, topics):
    labels = Namer(topics[:2], judge).generated([[("riddle", -1.0)], [("riddle", -2.0)]], "bart-tl-ng", ["riddle"])
    assert f"riddle ({topics[1].id})" in [name.label for name in labels]
    assert {name.new for name in labels} == {False}


def test_given_candidates_come_back_verbatim_in_one_ranking(run, tmp_path):
    (tmp_path / "topics.csv").write_text("Topic ID;Terms\n007;wine, beer, red wine, cocktail\nb;car bus\n")
    given = ["Volcano", "Alcoholic Drinks (list)", "None", "alcoholic drink", "=1+1", "?"]
    pd.DataFrame({"topic_id": "007", "label": given}).to_csv("candidates.csv", index=False)
    assert run("label", "topics.csv", "--candidates", "candidates.csv", "--out", "out.csv")[0] == 0
    ranked = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    assert (set(ranked["topic_id"]), list(ranked["rank"])) == ({"007"}, list("123456"))
    assert set(ranked["label"].str.lstrip("'")) == set(given)
    assert set(ranked["label"][:2]) == {given[1], given[3]}


@pytest.mark.parametrize(
    "row",
    [
        "wine red_wine;0.75 0.25",
        "Wine, red wine;0,75 0,25",
        "['wine', 'red wine'];[0.75, 0.25]",
        "wine|red wine;3,1",
        '0.75*"wine" + 0.25*"red wine";',
    ],
)
def test_terms_and_weights_as_people_list_them(row):
    (topic,) = parse_topics(f"topic_id;terms;weights\n1.0;{row}\n".encode(), "topics.csv")
    assert (topic.id, topic.top(5), list(topic.probabilities)) == ("1", ["wine", "red wine"], [0.75, 0.25])


@pytest.mark.parametrize(("rows", "cause"), [("1,a b,1", "weights"), ("1,a,\n1,b,", "used twice"), ("1,,", "no terms")])
def test_a_bad_topics_file_is_explained(rows, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        parse_topics(f"topic_id,terms,weights\n{rows}\n".encode(), "topics.csv")
