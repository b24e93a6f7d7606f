import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from random_models import save_small_bart
from safetensors.torch import load_file
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from seedtopics import SeedtopicsError
from seedtopics.naming.bart import Generator, load_bart
from seedtopics.naming.bart_training import Recipe, _loss, train_bart
from seedtopics.pretrained.hardware import best_hardware
from seedtopics.progress import ignore_progress


class Cancelled(Exception):
    pass


@pytest.fixture(scope="module")
def untrained(subjects, tmp_path_factory):
    words = sorted({word for pair in subjects.items() for word in " and ".join(pair).split()})
    return str(save_small_bart(tmp_path_factory.mktemp("bart"), words))


def first_labels(model, topics):
    return [beams[0][0] for beams in Generator(str(model), ignore_progress).generate(topics, ignore_progress)]


def test_a_tiny_bart_learns_to_label(untrained, topics, subjects, tmp_path):
    """On the best device there is, so on a GPU this tests mixed precision too."""
    with pytest.raises(SeedtopicsError, match="nothing short enough"):
        first_labels(untrained, topics)
    targets = [[topic.id] * 6 + topic.terms[:2] for topic in topics]
    train_bart(topics, targets, Recipe(untrained, epochs=150, learning_rate=3e-3), tmp_path, ignore_progress)
    assert first_labels(tmp_path, topics) == list(subjects)


@pytest.mark.skipif(best_hardware().device.type != "cpu", reason="GPU kernels add in no fixed order")
def test_sharing_a_topics_encoding_changes_no_gradient(untrained, subjects):
    tokenizer, model = load_bart(Path(untrained), torch.float32)
    inputs, owners = (
        [" ".join(words[: 2 + place]) for place, words in enumerate(subjects.values())],
        np.array([2, 0, 2]),
    )
    ids = tokenizer([" ".join(list(subjects)[:count]) for count in (1, 3, 2)])["input_ids"]
    targets = pad_sequence(list(map(torch.tensor, ids)), True, -100)
    shared = _loss(model.eval(), tokenizer, inputs, owners, ids, torch.arange(3))
    logits = model(**tokenizer([inputs[o] for o in owners], padding=True, return_tensors="pt"), labels=targets).logits
    plain = cross_entropy(logits.transpose(1, 2), targets, label_smoothing=0.1)
    torch.testing.assert_close(*(torch.autograd.grad(loss, list(model.parameters())) for loss in (shared, plain)))


def test_a_stopped_training_goes_on_to_the_same_weights(untrained, topics, tmp_path):
    recipe, targets, seen = Recipe(untrained, epochs=6, learning_rate=3e-3), [topic.terms for topic in topics], []

    def cancel(progress):
        if progress.done == 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        train_bart(topics, targets, recipe, tmp_path / "stopped", cancel)
    train_bart(topics, targets, recipe, tmp_path / "stopped", seen.append)
    train_bart(topics, targets, recipe, tmp_path / "whole", ignore_progress)
    assert [progress.done for progress in seen if progress.step == "Training BART-TL"] == [4, 5]
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("stopped", "whole")))
    assert not (tmp_path / "stopped" / "checkpoint.safetensors").exists()


def test_train_then_label_from_the_command_line(run, untrained, subjects, tmp_path):
    pd.DataFrame({"topic_id": range(3), "terms": list(subjects.values())}).to_csv("topics.csv", index=False)
    options = ["--model", untrained, "--epochs", 20, "--learning-rate", 3e-3]
    assert "Trained bart-tl-ng" in run("train-labeller", "topics.csv", "--out", "model", *options)[1]
    assert run("label", "topics.csv", "--model", "model", "--out", "labels.csv")[0] == 0
    labels = pd.read_csv("labels.csv")
    assert {"default", "bart-tl-ng", "bart-tl-ng-supervised", "bart-tl-ng-unsupervised"} <= set(labels["method"])
    assert set(labels.query("new == 1")["method"].str[:7]) == {"bart-tl"}
    assert (labels.groupby(["method", "topic_id"])["rank"].min() == 1).all()

    description = tmp_path / "model" / "labeller.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | {"format_version": 2}))
    with pytest.raises(SeedtopicsError, match="format version 2"):
        Generator("model", ignore_progress)


def test_a_damaged_checkpoint_is_ignored_and_a_pickle_refused(untrained, topics, tmp_path):
    recipe, targets, seen = Recipe(untrained, epochs=3), [topic.terms for topic in topics], []

    def cancel(progress):
        if progress.done == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        train_bart(topics, targets, recipe, tmp_path, cancel)
    checkpoint = tmp_path / "checkpoint.safetensors"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-4] + b"oops")
    train_bart(topics, targets, recipe, tmp_path, seen.append)
    assert [progress.done for progress in seen if progress.step == "Training BART-TL"] == [0, 1, 2]

    torch.save(load_file(tmp_path / "model.safetensors"), tmp_path / "pytorch_model.bin")
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(SeedtopicsError, match="holds no model"):
        Generator(str(tmp_path), ignore_progress)
