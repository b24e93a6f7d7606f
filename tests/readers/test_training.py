from random import Random

import examples
import numpy as np
import pytest
import train
from safetensors.numpy import load_file

from seedtopics.cache import Cache
from seedtopics.pretrained.adapters import WEIGHTS
from seedtopics.pretrained.defaults import SMALL_ENTAILMENT_MODEL
from seedtopics.progress import ignore_progress
from seedtopics.readers import open_reader
from seedtopics.readers.protocol import Claim

DOMAIN = """
T 1 | Fit | Too tight | It is too tight. | tight, small
T 2 | Fit | Too loose | It is too loose. | loose, big
T 3 | Cost | Price | The price is mentioned. | price, cost
T 4 | Look | Colour | The colour is mentioned. | colour
S 1 | I could not get it on
S 2 ?3 | It slides right off, what a waste
S 3 4 | Cheap, and a lovely blue
S | It came on Monday
"""


def test_every_example_is_read_and_the_held_out_domains_are_there():
    domains = examples.read_domains()
    assert {domain.name for domain in domains} > set(examples.HELD_OUT)
    assert all(len(domain.topics) >= 8 and all(each.text for each in domain.sentences) for domain in domains)


def test_pairs_have_every_yes_and_nothing_arguable(tmp_path):
    (path := tmp_path / "hat.txt").write_text(DOMAIN)
    pairs = [pair for seed in range(5) for pair in examples.Domain.read(path).pairs(Random(seed))]
    slides = {(pair.statement[:5], pair.holds) for pair in pairs if "slides" in pair.sentence}
    assert slides == {("Too l", True), ("Too t", False), ("Colou", False)}
    assert sum(pair.holds for pair in pairs) == 5 * 4


def test_training_goes_on_after_a_stop_and_gives_a_reader(tmp_path, monkeypatch):
    for name in ("hat", examples.HELD_OUT[0]):
        (tmp_path / f"{name}.txt").write_text(DOMAIN)
    monkeypatch.setattr(train, "_STEPS_A_CHECKPOINT", 2)
    monkeypatch.setattr(train, "_BATCH_TOKENS", 60)
    steps, step = [], train.Trainer.step

    def counting(*arguments):
        steps.append(1)
        if len(steps) == 3:
            raise KeyboardInterrupt
        step(*arguments)

    def trained(folder):
        train.main([SMALL_ENTAILMENT_MODEL, str(tmp_path / folder), "--examples", str(tmp_path)])
        return load_file(tmp_path / folder / WEIGHTS)

    monkeypatch.setattr(train.Trainer, "step", counting)
    with pytest.raises(KeyboardInterrupt):
        trained("stopped")
    resumed, steps_after_stop = trained("stopped"), len(steps) - 3
    np.testing.assert_equal(resumed, trained("whole"))
    assert len(steps) == 3 + steps_after_stop + (2 + steps_after_stop)
    pair = [("I could not get it on", Claim(("Too tight",)))]
    before, after = (
        open_reader(name).verdicts(pair, Cache(None), "", ignore_progress)
        for name in (SMALL_ENTAILMENT_MODEL, str(tmp_path / "whole"))
    )
    assert after > before
