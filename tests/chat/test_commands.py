import json
from pathlib import Path

import pandas as pd
import pytest
from chatting import KEY, TEXTS, TOPICS, by_signs
from stand_in_server import completion, failure, tagging

from seedtopics import SeedtopicsError
from seedtopics.cache import Cache
from seedtopics.chat.proposing import Proposer
from seedtopics.progress import ignore_progress


def read(name):
    return pd.read_csv(name, dtype=str, keep_default_na=False)


def test_tag_save_apply_and_measure(stand_in, run, monkeypatch):
    def respond(asked):
        if asked.text == "Made up.":
            return tagging(asked, [("Rude staff", "She swore")])
        return completion("?") if asked.text == "Odd." else by_signs(asked)

    stand_in.respond, texts = respond, [*TEXTS, "Made up.", "Odd.", ""]
    labels = ["Rude staff", "Too expensive", "", ""] * 6 + ["Rude staff", "Rude staff", ""]
    pd.DataFrame({"text": texts, "labels": labels, "id": range(27)}).to_csv("in.csv", index=False)
    Path("topics.csv").write_bytes(TOPICS.to_csv())
    Path("checks.csv").write_text(f"text,labels,queue\n{TEXTS[1]},Too expensive,teaching\n")
    monkeypatch.delenv("SEEDTOPICS_LLM_URL")
    tag = [
        "tag",
        "in.csv",
        "--codebook",
        "topics.csv",
        "--out",
        "out.csv",
        "--evidence",
        "--checks",
        "checks.csv",
        "--save-model",
        "model",
    ]
    assert "give its address" in run(*tag, "--preset", "llm")[2]
    assert "add --preset llm" in run(*tag, "--llm-url", stand_in.url)[2]
    status, out, _ = run(*tag, "--preset", "llm", "--llm-url", stand_in.url)
    assert (status, "1 blank, 1 left untagged" in out, len(stand_in.asked)) == (0, True, 26), out
    tagged = read("out.csv")
    assert list(tagged["topics"]) == [*labels[:25], "", ""]
    assert list(tagged["evidence:Rude staff"][[0, 24]]) == ["rolled her eyes", "Made up."]
    assert (
        tagged["score:Rude staff"][25],
        "no scores: 1" in str(run("evaluate", "out.csv", "--labels-column", "labels")),
    ) == ("", True)
    saved = Path("model/model.json").read_text()
    assert (KEY in saved, str(stand_in.server_port) + "/" in saved) == (False, False)

    # A model from somebody else cannot say where texts go.
    forged = json.loads(saved)
    forged["chat_model"]["url"] = stand_in.url
    Path("model/model.json").write_text(json.dumps(forged))
    pd.DataFrame({"text": [*texts, "Lunch cost a fortune."], "id": range(28)}).to_csv("later.csv", index=False)
    apply = ["apply", "model", "later.csv", "--out", "later-out.csv"]
    assert "give its address" in run(*apply)[2]
    monkeypatch.delenv("SEEDTOPICS_LLM_MODEL")
    stand_in.asked.clear()
    assert run(*apply, "--llm-url", stand_in.url)[0] == 0
    assert list(read("later-out.csv")["topics"]) == [*tagged["topics"], "Too expensive"]
    assert [(asked.text, asked.body["model"], TEXTS[1] in asked.instructions) for asked in stand_in.asked] == [
        (text, "stand-in", True) for text in ("Lunch cost a fortune.", "Odd.")
    ]


def proposing(asked):
    def topic(name, description, *seeds):
        return {"name": name, "group": "Visit", "description": description, "seeds": seeds}

    if "seeds" in asked.fields:
        topics = [
            topic("Pricey tickets", "The tickets were expensive.", "fortune", "tickets"),
            topic("Lost luggage", "The airline lost a suitcase.", "suitcase"),
            topic("A|B", "No topic may be called so.", "garden"),
        ]
    elif "group" in asked.fields:
        topics = [{"name": "Pricey tickets", "group": "Price"}, {"name": "Never proposed", "group": ""}]
    else:
        topics = [{"name": "Entry fee"}]
    return completion({"topics": topics})


def test_a_draft_keeps_the_proposals_that_our_reader_finds(stand_in, run):
    stand_in.respond = proposing
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)
    status, _, notes = run("discover", "in.csv", "--codebook-out", "draft.csv")
    assert (status, "proposed 2 topics" in notes, list(read("draft.csv")["topic"])) == (0, True, ["Pricey tickets"])


def test_proposals_come_in_batches_that_fit_and_are_merged_and_stored(stand_in, tmp_path):
    too_long = failure(400, "This model's maximum context length is 1024 tokens.")
    stand_in.respond = lambda asked: too_long if len(asked.text) > 3000 else proposing(asked)
    proposer, texts = (
        Proposer("stand-in", Cache(tmp_path), ignore_progress),
        [f"{t} {n}" for t in TEXTS for n in range(9)],
    )
    (topic,) = proposer.topics(texts, 10, TOPICS.topics[1])
    assert (topic.name, topic.group, topic.seeds) == ("Pricey tickets", "Price", ("fortune", "tickets"))
    *batches, _ = (asked for asked in stand_in.asked if len(asked.text) <= 3000)
    assert sorted(json.loads(line) for asked in batches for line in asked.text.split("\n")) == sorted(texts)
    assert "It was too expensive." in batches[0].instructions
    stand_in.respond = lambda asked: completion("?")
    assert proposer.topics(texts, 10, TOPICS.topics[1]) == [topic]
    with pytest.raises(SeedtopicsError, match="JSON schema"):
        proposer.topics(texts, 10)
