from dataclasses import asdict
from random import Random

import numpy as np
import pandas as pd
import pytest

from seedtopics import Codebook, SeedtopicsError, Topic
from seedtopics.cache import Cache
from seedtopics.discovery.draft import Draft, DraftTopic
from seedtopics.discovery.topics import DRAFT
from seedtopics.progress import ignore_progress
from seedtopics.tagging.settings import Settings
from seedtopics.text.stop_words import is_content_word
from seedtopics.workspace.searching import Search

# With how many texts make each remark. No pack has fountains, and Bluebird is a brand.
REMARKS = {
    "The {} was rude": ("waiter waitress manager", 14),
    "It was far too {}": ("noisy loud", 9),
    "The fountain was {}": ("broken", 6),
    "The Bluebird was {}": ("great", 6),
    "This place is {}": ("great wonderful", 9),
}


@pytest.fixture(scope="module")
def texts():
    random = Random(0)
    remarks = [form.format(random.choice(words.split())) for form, (words, n) in REMARKS.items() for _ in range(n)]
    return [f"{remark}. Visit {number}." for number, remark in enumerate(remarks)]


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    cache = Cache(tmp_path_factory.getbasetemp() / "drafts")
    return lambda texts, **more: Search(texts, DRAFT, Settings(), cache, ignore_progress, **more)


@pytest.fixture(scope="module")
def draft(search, texts):
    return search(texts).run(None, 0, Codebook([]))[0].draft


def test_a_draft_has_the_librarys_claims_and_the_files_own_and_no_brand_or_bare_verdict(draft, texts):
    topics = {topic.name: topic for topic in draft.topics}
    assert set(topics) == {"Rude staff", "Too noisy", "Broken fountain"}
    for name, count, word in (("Rude staff", 14, "rude"), ("Too noisy", 9, "too"), ("Broken fountain", 6, "broken")):
        topic = topics[name]
        assert (topic.side, len(topic.tagged), word in topic.examples[0]) == (-1, count, True)
        assert topic.seeds
        assert all(any(seed.split()[-1] in text for text in texts) for seed in topic.seeds)
    assert topics["Broken fountain"].description == "The fountain was broken."
    assert draft.share_without_topic == pytest.approx(15 / 44)


def test_the_order_of_the_rows_changes_nothing_and_repeats_count_in_the_shares(search, texts, draft):
    assert search(texts[::-1]).run(None, 0, Codebook([]))[0].draft == draft
    repeated = search([*texts, *[texts[0]] * 6]).run(None, 0, Codebook([]))[0].draft
    assert repeated.share(repeated.topics[0].tagged) == pytest.approx(20 / 50)


@pytest.mark.parametrize("worst", [1, 5])
def test_what_goes_with_the_worst_rating_comes_first_whichever_end_that_is(search, texts, worst):
    ratings = [worst if "too" in text else np.nan if "fountain" in text else 6 - worst for text in texts]
    assert [t.name for t in search(texts, ratings=ratings).run(1, 0, Codebook([]))[0].draft.topics] == ["Too noisy"]
    assert [t.name for t in search(texts).run(1, 0, Codebook([]))[0].draft.topics] == ["Rude staff"]


def test_a_topic_that_the_codebook_has_is_not_proposed_again(search, texts):
    known = Codebook([Topic("Bad manners", "rude", description="The staff were rude.")])
    draft = search(texts).run(None, 0, known)[0].draft
    assert ({topic.name for topic in draft.topics}, len(draft.covered)) == ({"Too noisy", "Broken fountain"}, 14)


def test_too_few_words_are_explained_and_have_no_reasons(search):
    for texts in ([], ["", "ok", "5"], ["the and of"] * 9):
        with pytest.raises(SeedtopicsError, match="too few words"):
            search(texts).run(None, 0, Codebook([]))
        assert search(texts).within([Topic("Price")])[0].draft.topics == []
    with pytest.raises(SeedtopicsError, match="often enough"):
        search(["A walk along the river bank."]).run(None, 0, Codebook([]))


@pytest.fixture
def edited():
    wait = DraftTopic("1", "Long wait", "", "The wait was long.", ["wait", "delay"], ["We waited."], [0, 1], side=-1)
    slow = DraftTopic("2", "Slow", "", "It was slow.", ["slow", "delay"], ["So slow."], [1, 2], exclude=["slow food"])
    return Draft([wait, slow], 5, [4], [1, 1, 1, 6, 1])


def test_the_figures_follow_the_edits_and_a_merge_can_be_undone(edited):
    assert [each.share_without_topic for each in (edited, edited.keeping("2", False))] == pytest.approx([0.6, 0.7])
    merged = edited.merging("1", "2").merging("1", "2")
    (whole,) = Draft.from_record(asdict(merged)).shown
    assert (whole.seeds, whole.exclude, merged.share(whole.tagged)) == (["wait", "delay", "slow"], ["slow food"], 0.3)
    assert whole.description == "The wait was long, or it was slow."
    assert merged.unmerging("2") == edited


def test_our_description_goes_with_a_name_that_is_about_something_else(edited):
    drafts = edited.renaming("1", " Long  delay "), edited.renaming("1", "Parking")
    drafts += (edited.describing("1", "Mine.").renaming("1", "Parking"),)
    assert [(each.topics[0].name, each.topics[0].description) for each in drafts] == [
        ("Long delay", "The wait was long."),
        ("Parking", ""),
        ("Parking", "Mine."),
    ]
    for name in (" ", "a|b", "slow"):
        with pytest.raises(SeedtopicsError):
            edited.renaming("1", name)


def test_a_stored_topic_that_repeated_the_analysts_own_opens_unticked():
    stored = {"id": "1", "name": "Wait", "group": "", "description": "", "seeds": [], "examples": [], "is_kept": True}
    draft = Draft.from_record({"topics": [stored | {"joins": "x"}, stored | {"joins": None}], "texts": 4})
    assert ([topic.is_kept for topic in draft.shown], draft.share([0])) == ([False, True], 0.25)


def test_stop_words_hide_no_subject():
    subjects, others = ["room", "value", "bill", "order", "website", "small"], ["the", "was", "didn", "very", "12"]
    assert is_content_word(subjects + others, "en") == [True] * 6 + [False] * 5
    for language, words in {
        "pt": "quarto valor de",
        "fr": "cher prix le",
        "es": "trabajo valor el",
        "ru": "комната цена и",
    }.items():
        assert is_content_word(words.split(), language) == [True, True, False]


def test_discover_drafts_a_codebook_of_the_rows_that_are_asked_for(run, texts):
    pd.DataFrame({"text": texts, "Stars": [5 if "too" in t else 1 for t in texts]}).to_csv("in.csv", index=False)
    pd.DataFrame({"title": ["Logistics"]}).to_csv("titles.csv", index=False)
    files = "--codebook-out", "draft.csv", "--out", "t.csv", "--titles", "titles.csv"
    status, out, notes = run("discover", "in.csv", "--topics", 2, "--where", "stars=1", *files)
    assert (status, "--titles is not used" in notes, "without a topic" in out) == (0, True, True)
    codebook, topics = Codebook.read("draft.csv"), pd.read_csv("t.csv")
    assert list(topics) == ["topic_id", "terms", "weights", "coherence", "label"]
    assert list(topics["label"].str.capitalize()) == codebook.names == ["Rude staff", "Broken fountain"]
    assert "Give --codebook-out" in run("discover", "in.csv")[2]


def test_discover_within_gives_the_reasons_inside_a_topic_and_nothing_from_outside_it(run):
    said = {
        "They charged us extra for the {}": ["bag"] * 9 + ["seat"] * 5 + ["blanket"] * 3,
        "The {} was rude": ["pilot"] * 9,
    }
    texts = [f"{form.format(word)} on trip {n}." for form, words in said.items() for n, word in enumerate(words)]
    has = np.array(["extra" in text for text in texts])
    columns = {"text": texts, "topics": np.where(has, "Extra charges", ""), "score:Extra charges": has.astype(int)}
    pd.DataFrame(columns).to_csv("tagged.csv", index=False)
    status, out, _ = run("discover", "tagged.csv", "--within", "extra CHARGES", "--codebook-out", "reasons.csv")
    reasons = Codebook.read("reasons.csv")
    assert (status, reasons.names, set(reasons.groups)) == (0, ["Bag", "Seat", "Blanket"], {"Extra charges"})
    assert "53%  bag: “They charged us extra for the bag" in out
    assert "none of “Extra charges”" in run("discover", "tagged.csv", "--within", "Fees")[2]
