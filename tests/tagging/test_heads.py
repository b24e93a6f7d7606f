import json
import shutil
from dataclasses import asdict, replace

import fit_weights
import pytest

from seedtopics import Topic
from seedtopics.tagging import heads
from seedtopics.tagging.backends import shortlist
from seedtopics.tagging.settings import Settings


@pytest.mark.parametrize(
    ("settings", "topic", "statement"),
    [
        (Settings(), Topic("Price", "dear", description="It cost $name."), "Price: It cost $name."),
        (Settings(), Topic("Price", "dear, cost*, fee, bill"), "Price (dear, cost, fee)"),
        (Settings("thorough"), Topic("Price"), "Price"),
        (Settings(entailment_model="a/new"), Topic("Price", description="It is dear."), "It is dear."),
        (Settings(entailment_model="a/new"), Topic("Price", "dear"), "This text is about Price."),
        (Settings("paper"), Topic("Price", description="It is dear."), "This example is about Price."),
    ],
)
def test_a_head_words_one_statement(settings, topic, statement):
    assert settings.head.claim(topic).statements == (statement,)


def test_a_reader_gets_its_own_head_an_adapter_ours_and_any_other_a_plain_one(monkeypatch, tmp_path):
    usual, close, plain = Settings().head, Settings("thorough").head, heads.shipped_head("plain")
    assert (Settings(language="de").head, Settings(entailment_model="a/new").head) == (usual, plain)
    (tmp_path / "measured.reading.json").write_text(json.dumps(asdict(close)))
    for module in (heads, shortlist):
        monkeypatch.setattr(module, "head_path", lambda name: tmp_path / f"{name}.json")
    assert Settings(entailment_model="a/measured").head == close != usual


def test_the_script_writes_a_head_with_weights_that_it_has_fitted(sample, sample_folder, tmp_path):
    for name, rows in {"one": sample[:100], "two": sample[100:200]}.items():
        (folder := tmp_path / name).mkdir()
        shutil.copy(sample_folder / "codebook.csv", folder)
        rows.assign(text=rows["review"], split=["train"] * 80 + ["test"] * 20).to_csv(folder / "data.csv")
    fit_weights.main([str(tmp_path), "--preset", "fast", "--codebooks", "short", "--out", str(tmp_path / "head.json")])
    written, shipped = heads.checked_head(json.loads((tmp_path / "head.json").read_bytes())), Settings("fast").head
    assert (replace(written, weights=shipped.weights), list(written.weights)) == (shipped, list(shipped.weights))
    assert written.weights != shipped.weights
    assert written.weights["constant"] < 0 < written.weights["usage"]
