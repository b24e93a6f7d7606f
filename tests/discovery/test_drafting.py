from random import Random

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

REMARKS = {
    "The {} was {}": ("staff waiter service", "rude awful terrible friendly wonderful excellent"),
    "It is too {1} in the {0}": ("waist hips", "small tight large big"),
    "The {} took a {}": ("delivery parcel shipping courier", "week month"),
    "The {} is {}": ("colour shade", "blue green red pink"),
    "I paid the {} {}": ("full sale discount", "price cost"),
}


@pytest.fixture(scope="module")
def texts():
    random = Random(0)
    remarks = (
        form.format(*(random.choice(words.split()) for words in slots))
        + random.choice(["", " today", " again", " there"])
        for form, slots in random.choices(list(REMARKS.items()), k=300)
    )
    return [f"I bought this {random.choice(['dress', 'coat'])} for my daughter. {remark}." for remark in remarks]


@pytest.fixture(scope="module")
def drafted(tmp_path_factory):
    def draft(texts, count=12, known=()):
        search = Search(texts, DRAFT, Settings(), Cache(tmp_path_factory.getbasetemp() / "drafts"), ignore_progress)
        return search.run(count, 0, Codebook(known))[0].draft

    return draft


def having(draft, seed):
    return next(topic for topic in draft.topics if seed in topic.seeds)


def test_a_draft_takes_sides_and_is_about_what_is_said_whatever_the_order_of_the_rows(texts, drafted):
    others = [f"The {part} is made of {stuff}." for part in ("zip", "button", "buckle") for stuff in ("metal", "steel")]
    others += [f"It was {weather} in {season}." for weather in ("sunny", "rainy") for season in ("summer", "winter")]
    texts = [text for text in texts if " too " not in text] + [f"{n} {text}" for text in others for n in range(6)]
    draft = drafted(texts, 7)
    assert len(draft.topics) <= 7
    assert not {"dress", "coat", "daughter"} & {seed for topic in draft.topics for seed in topic.seeds}
    rude, friendly = having(draft, "awful"), having(draft, "wonderful")
    assert (rude != friendly, rude.group == friendly.group != "") == (True, True)
    assert all(topic.description and topic.examples and topic.tagged for topic in (rude, friendly))
    assert draft.share_without_topic < 0.1
    assert drafted(texts[::-1], 7) == draft


def test_too_small_and_too_large_are_two_topics(texts, drafted):
    draft = drafted([text for text in texts if "The staff" not in text], 6)
    small, large = having(draft, "too small"), having(draft, "too large")
    assert (small.name in ("Too small", "Too tight"), large.name in ("Too large", "Too big")) == (True, True)


def test_opposites_are_drafted_once_however_many_themes_have_them(texts, drafted):
    roads = [f"Road {n} is narrow and the {way} is wide." for n in range(15) for way in ("lane", "street", "bridge")]
    seeds = [seed for topic in drafted(texts + roads, 12).topics for seed in topic.seeds if "too " in seed]
    assert len(seeds) == len(set(seeds)) > 0


def test_a_theme_keeps_its_subjects_when_two_other_words_find_all_its_remarks(texts, drafted):
    assert {"month", "delivery", "parcel"} <= set(having(drafted(texts, 5), "week").seeds)


def test_a_topic_that_the_codebook_has_is_not_proposed_again(texts, drafted):
    known = [Topic("Postage", "delivery, shipping, parcel")]
    draft = drafted(texts, known=known)
    assert having(draft, "delivery").joins == known[0].id
    assert (having(draft, "colour") in draft.kept, having(draft, "delivery") in draft.kept) == (True, False)
    assert 0.1 < len(draft.covered) / draft.texts < 0.4


def test_too_few_words_are_explained(drafted):
    for texts in ([], ["", "ok", "5"], ["the and of"] * 9):
        with pytest.raises(SeedtopicsError, match="too few words"):
            drafted(texts)


def test_edits_keep_seeds_and_the_count_of_texts_without_a_topic():
    wait = DraftTopic("1", "Wait", "", "", ["wait", "queue", "delay"], ["A long queue.", "We had to wait."], [0, 1])
    draft = Draft([wait, DraftTopic("2", "Slow", "", "It was slow.", ["slow", "delay"], [], [1, 2])], 5, [4])
    assert [each.share_without_topic for each in (draft, draft.keeping("2", False))] == pytest.approx([0.2, 0.4])
    (merged,) = draft.merging("1", "2").renaming("1", " Long  wait ").topics
    assert (merged.name, merged.seeds, merged.tagged) == ("Long wait", ["wait", "queue", "delay", "slow"], [0, 1, 2])
    left, moved, _ = draft.splitting("1", ["queue"]).topics
    assert (left.seeds, moved.name, moved.examples) == (["wait", "delay"], "Queue", ["A long queue."])
    for edit in (lambda: draft.splitting("2", ["slow", "delay"]), lambda: draft.renaming("1", " ")):
        with pytest.raises(SeedtopicsError):
            edit()


def test_stop_words_hide_no_subject():
    subjects, others = ["room", "value", "bill", "order", "website", "small"], ["the", "was", "didn", "very", "12"]
    assert is_content_word(subjects + others, "en") == [True] * 6 + [False] * 5


def test_discover_drafts_a_codebook_of_the_rows_that_are_asked_for(run, texts):
    pd.DataFrame({"text": texts, "Stars": [1 if "too" in t or "took" in t else 5 for t in texts]}).to_csv(
        "in.csv", index=False
    )
    pd.DataFrame({"title": ["Logistics"]}).to_csv("titles.csv", index=False)
    files = "--codebook-out", "draft.csv", "--out", "t.csv", "--titles", "titles.csv"
    status, out, notes = run("discover", "in.csv", "--topics", 3, "--where", "stars=1", *files)
    assert "--titles is not used" in notes
    codebook, topics = Codebook.read("draft.csv"), pd.read_csv("t.csv")
    assert (status, list(topics), "without a topic" in out) == (
        0,
        ["topic_id", "terms", "weights", "coherence", "label"],
        True,
    )
    assert list(topics["label"].str.capitalize()) == codebook.names
    seeds = {seed for topic in codebook for seed in topic.seeds}
    assert (len(codebook), bool({"delivery", "week"} & seeds), {"colour", "staff"} & seeds) == (3, True, set())
    assert "Give --codebook-out" in run("discover", "in.csv")[2]
