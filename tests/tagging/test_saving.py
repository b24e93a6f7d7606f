import json
import shutil
import zipfile

import numpy as np
import pytest
import safetensors.torch

from seedtopics import SeedtopicsError, Tagger
from seedtopics.pretrained.defaults import ENGLISH_ENCODER, REVISIONS
from seedtopics.pretrained.hub import model_folder
from seedtopics.progress import ignore_progress


@pytest.fixture
def saved(tagger, tmp_path):
    tagger.save(tmp_path / "model")
    return tmp_path / "model"


def test_a_reloaded_model_gives_the_same_tags(saved, codebook, reviews, tags):
    loaded = Tagger.load(saved)
    assert sorted(path.name for path in saved.iterdir()) == ["model.json", "weights.safetensors"]
    assert (loaded.codebook_, loaded.codebook_.ids) == (codebook, codebook.ids)
    np.testing.assert_array_equal(loaded.predict_proba(reviews), tags.scores)
    np.testing.assert_array_equal(loaded.predict(reviews[:1]), tags.tagged[:1])


def test_saving_leaves_a_folders_other_files(tagger, saved):
    (saved / "notes.txt").write_text("mine")
    tagger.save(saved)
    assert (saved / "notes.txt").read_text() == "mine"


def test_a_newer_format_is_refused_by_name(saved):
    description = json.loads((saved / "model.json").read_text(encoding="utf-8"))
    (saved / "model.json").write_text(json.dumps(description | {"format_version": 99}))
    with pytest.raises(SeedtopicsError, match="format version 99"):
        Tagger.load(saved)


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors"])
def test_a_damaged_or_missing_file_is_explained(saved, name):
    (saved / name).write_bytes((saved / name).read_bytes()[:-9])
    with pytest.raises(SeedtopicsError, match="is damaged"):
        Tagger.load(saved)
    (saved / name).unlink()
    with pytest.raises(SeedtopicsError, match="no saved model"):
        Tagger.load(saved)


def test_the_encoder_may_move_to_a_folder_but_not_change(saved, tmp_path, reviews, tags):
    local = shutil.copytree(model_folder(ENGLISH_ENCODER, ignore_progress), tmp_path / "encoder")
    np.testing.assert_allclose(Tagger.load(saved, encoder=local).predict_proba(reviews[:5]), tags.scores[:5], atol=0.02)

    weights = safetensors.torch.load((local / "model.safetensors").read_bytes())
    weights["embeddings.word_embeddings.weight"] = weights["embeddings.word_embeddings.weight"].flip(0)
    (local / "model.safetensors").unlink()
    safetensors.torch.save_file(weights, local / "model.safetensors")
    with pytest.raises(SeedtopicsError, match="not the encoder"):
        Tagger.load(saved, encoder=local).predict(reviews[:5])


def test_a_zip_of_the_folder_opens_and_one_that_unpacks_too_far_does_not(saved, tmp_path, codebook):
    path = shutil.make_archive(tmp_path / "zipped", "zip", tmp_path, "model")
    assert Tagger.load(path).codebook_ == codebook
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("more", "")
        archive.filelist[-1].file_size = 3 * 10**9
    with pytest.raises(SeedtopicsError, match="unpacks to more than"):
        Tagger.load(path)


@pytest.mark.parametrize(
    "change",
    [
        {"embedding_shape": [1, 10**6]},
        {"settings": None},
        {"column_ids": []},
        {"codebook": [1]},
        {"words": 1},
        {"revisions": {ENGLISH_ENCODER: "../elsewhere"}},
        {"format_version": 0},
    ],
)
def test_a_description_that_does_not_fit_the_weights_is_refused(saved, change):
    description = json.loads((saved / "model.json").read_text(encoding="utf-8"))
    (saved / "model.json").write_text(json.dumps(description | change))
    with pytest.raises(SeedtopicsError, match="is damaged"):
        Tagger.load(saved)


@pytest.mark.parametrize(
    "change",
    [
        lambda head: head["weights"].update(unknown=head["weights"].pop("hit")),
        lambda head: head["weights"].update(hit=float("nan")),
        lambda head: head["scales"].update(pooling_softness=0),
        lambda head: head["scales"].update(vae_width=10**9),
        lambda head: head["scales"].pop("always"),
        lambda head: head.update(wordings=["$unknown"]),
    ],
)
def test_a_head_that_could_not_score_is_refused(saved, change):
    description = json.loads((saved / "model.json").read_text(encoding="utf-8"))
    change(description["head"])
    (saved / "model.json").write_text(json.dumps(description))
    with pytest.raises(SeedtopicsError, match="is damaged"):
        Tagger.load(saved)


def test_an_encoders_own_code_is_never_run(saved, tmp_path):
    classes = dict.fromkeys(["AutoConfig", "AutoModel"], "own.Model") | {"AutoTokenizer": ["own.Model", None]}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(SeedtopicsError, match="holds no model"):
        Tagger.load(saved, encoder=tmp_path).predict(["Rude staff"])
    assert not (tmp_path / "ran").exists()


def test_a_model_records_its_encoders_commit_and_asks_for_that_one(saved, reviews, tags, monkeypatch):
    description = json.loads((saved / "model.json").read_text(encoding="utf-8"))
    assert description["revisions"] == {ENGLISH_ENCODER: REVISIONS[ENGLISH_ENCODER]}
    monkeypatch.setitem(REVISIONS, ENGLISH_ENCODER, "a later release's")
    np.testing.assert_allclose(Tagger.load(saved).predict_proba(reviews[:5]), tags.scores[:5], atol=0.02)
