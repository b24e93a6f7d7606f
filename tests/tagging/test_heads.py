import json
import shutil
from dataclasses import replace

import fit_weights
import pytest

from seedtopics import Topic
from seedtopics.pretrained.defaults import LARGE_ENTAILMENT_MODEL
from seedtopics.tagging import heads
from seedtopics.tagging.backends import shortlist
from seedtopics.tagging.settings import Settings


@pytest.mark.parametrize(
    ("preset", "description", "statements"),
    [
        ("balanced", "It cost $name.", ("It cost $name.", "This text is about Price.")),
        ("balanced", "", ("This text is about Price.",)),
        ("thorough", "It is dear.", ("It is dear.",)),
        ("thorough", "", ("This text is about Price.",)),
        ("paper", "It is dear.", ("This example is about Price.",)),
    ],
)
def test_a_head_words_the_statements(preset, description, statements):
    assert Settings(preset).head.claim(Topic("Price", description=description)).statements == statements


def test_a_reader_gets_its_own_head_if_it_has_one_and_else_the_presets(monkeypatch, tmp_path):
    usual, close = Settings().head, Settings("thorough").head
    assert [Settings(entailment_model=name).head for name in ("a/new", LARGE_ENTAILMENT_MODEL)] == [usual] * 2
    record = json.loads(heads.head_path(LARGE_ENTAILMENT_MODEL).read_bytes())
    (tmp_path / "measured.json").write_text(json.dumps(record | {"backend": "reading"}))
    for module in (heads, shortlist):
        monkeypatch.setattr(module, "head_path", lambda name: tmp_path / f"{name.partition('/')[2]}.json")
    assert Settings(entailment_model="a/measured").head == replace(close, backend="reading")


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
