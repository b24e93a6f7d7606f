import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import Codebook, Topic
from seedtopics.codebook.matching import as_written, find_phrase, is_bare, match_terms, without_exclusions
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.tagging.advice import advise
from seedtopics.text.corpus import Sentences
from seedtopics.text.sentences import MAX_SENTENCE_WORDS, split_sentences
from seedtopics.text.words import split_words


def count(seed, texts, exclude=(), language="en"):
    return SeedIndex(texts, language).matches(Topic("zzz", [seed], exclude))[0].texts


@pytest.mark.parametrize(
    ("seed", "text", "language"),
    [
        ("Waiters", "Our waiter's manner", "en"),
        ("customer service", "Poor CUSTOMER-services", "en"),
        ("Wi-Fi", "no wifi", "en"),
        ("wifi", "no Wi-Fi", "en"),
        ("cafe", "a nice café", "en"),
        ("qualité", "La qualite\u0301 est bonne", "fr"),
        ("Größe", "Die Größen stimmen", "de"),
        ("服务", "这里的服务很好", "zh"),
    ],
)
def test_seeds_are_normalised_like_the_texts(seed, text, language):
    assert count(seed, [text, "Something else"], language=language) == 1


@pytest.mark.parametrize(
    ("seed", "text"), [("art", "a good start"), ("car park", "I left the car. Park was shut."), ("notable", "no table")]
)
def test_seeds_match_only_whole_words_in_one_sentence(seed, text):
    assert count(seed, [text]) == 0


def test_texts_are_counted_not_sentences():
    assert count("staff", ["Kind staff. More staff!", "Kind staff.", "Kind staff.", ""]) == 3


def test_an_exclusion_hides_only_its_own_words():
    assert count("service", ["A service charge.", "Slow service and a service charge."], ["service charges"]) == 1
    sentences = Sentences.index(["Fine.", "A Service charge, and slow service"], "en")
    assert without_exclusions(sentences, Topic("Service", exclude="service charge")) == {1: "A , and slow service"}


def test_unmatched_seeds_are_listed_with_what_happens_instead():
    codebook = Codebook({"Food": "sushi, ramen", "Service": "waiter, butler", "Price": "bill"})
    assert advise(codebook, SeedIndex(["The waiter lost the bill."], "en")) == [
        "Food: no text has its name or “sushi”, “ramen”, so it falls back on closeness of meaning alone.",
        "Service: no text has “butler”.",
    ]


def test_sentence_ends_in_messy_reviews():
    text = "room was ok.Bed was hard\nparking cost £4.50. we left early!<br>Never again"
    assert split_sentences(text, "en") == [
        "room was ok.",
        "Bed was hard",
        "parking cost £4.50.",
        "we left early!",
        "Never again",
    ]


@given(st.lists(st.sampled_from(["a", "Bed ", "é ", "服", ". ", "!", "\n", " ", "word " * 50, '"', "("]), max_size=30))
def test_splitting_loses_no_word_and_bounds_length(pieces):
    sentences = [split_words(sentence) for sentence in split_sentences("".join(pieces), "en")]
    assert [word for words in sentences for word in words] == split_words("".join(pieces))
    assert all(0 < len(words) <= MAX_SENTENCE_WORDS for words in sentences)


@pytest.mark.parametrize(
    ("seed", "found", "missed"),
    [
        ("❤️", ["❤", "I❤️it"], ["💔", "❤️‍🔥"]),
        ("👍", ["👍🏿"], ["👎"]),
        ("🇫🇷", ["🇩🇪🇫🇷"], ["🇬🇫🇷🇺"]),
        ("C", ["C, mostly"], ["C++", "C#"]),
        ("c++", ["C++11", "C/C++"], ["C", "C+"]),
        ("food", ["food+wine", "food+ wine", "#food"], ["seafood"]),
        ("Disney+", ["disney+ is dear"], ["Disney"]),
        (".NET", ["ASP.net"], ["the net"]),
        ("5*", ["a 5* stay"], ["5 days", "50"]),
        ("customer serv*", ["Customer services", "customer-serving"], ["customer", "served"]),
        ("*phone", ["Smartphone", "phone"], ["phoney"]),
        ("cafe*", ["cafétéria"], ["decaf"]),
    ],
)
def test_signs_in_seeds(seed, found, missed):
    assert (count(seed, found), count(seed, missed)) == (len(found), 0)


@pytest.mark.parametrize(
    ("seeds", "rival", "texts", "language"),
    [
        ("京都, 東京都美術館", "東京都", ["京都と東京都", "東京都美術館", "東京都です"], "ja"),
        ("인도", "인도네시아", ["인도는", "인도에서", "인도네시아는"], "ko"),
        ("Disney", "Disney+", ["Disney", "Disney or Disney+", "Disney+"], "en"),
    ],
)
def test_a_seed_is_not_found_inside_another_topics_word(seeds, rival, texts, language):
    codebook, sentences = Codebook({"zzz": seeds, "yyy": rival}), Sentences.index(texts, language)
    assert match_terms(sentences, codebook.topics[0], codebook).any(axis=1).tolist() == [True, True, False]


def test_a_wildcard_is_embedded_as_its_commonest_word():
    sentences = Sentences.index(["Salaries", "My salary", "No salary"], "en")
    assert [as_written(sentences, term) for term in ("salar*", "wage*", "5*")] == ["salary", "wage", "5*"]


def test_an_answer_of_emoji_leaves_nothing_to_infer():
    assert is_bare(Sentences.index(["👎👎", "👎 bad"], "en"), [Topic("👍")]).tolist() == [True, False]


@pytest.mark.parametrize(
    ("forms", "others"),
    [
        (["queue", "queues", "queued", "queuing", "queueing"], ["quest"]),
        (["child", "children"], ["chill"]),
        (["woman", "women"], ["man", "omen"]),
        (["shelf", "shelves"], ["shell"]),
    ],
)
def test_an_english_word_finds_its_irregular_forms_and_they_find_it(forms, others):
    sentences = Sentences.index([*forms, *others], "en")
    for form in forms:
        assert sentences.word_sentences[find_phrase(sentences, form)[:, 0]].tolist() == list(range(len(forms)))
