"""Each stage of the paper preset, on real-size models with random weights, beside float32 on the CPU.

It needs only torch, transformers and scikit-learn, and downloads nothing.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from random_models import ROBERTA_LARGE, random_sentences, save_encoder, save_entailment_model

from seedtopics.cache import Cache
from seedtopics.pretrained.encoder import Encoder
from seedtopics.pretrained.entailment import EntailmentModel
from seedtopics.pretrained.fine_tuning import fine_tune
from seedtopics.pretrained.hardware import CPU, Hardware, best_hardware
from seedtopics.pretrained.pooling import Pooling
from seedtopics.progress import ignore_progress
from seedtopics.tagging.embedding.calibration import calibrate
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.vae.loss import TrainingData
from seedtopics.tagging.vae.paper import train_paper_vae


def time_stages(folder: Path, hardware: Hardware, count: int) -> dict[str, float]:
    """Seconds for each stage on `count` sentences and one topic."""
    stages, sentences, cache = PRESETS["paper"].stages, random_sentences(count), Cache(None)
    encoder = Encoder(folder / "encoder", hardware).adapted(Pooling(all_layers=True), {})
    entailment = EntailmentModel(folder / "entailment", hardware)
    vectors = encoder.embed(sentences, cache)
    data = TrainingData(torch.randn(count, encoder.shape[1]), torch.zeros(count, 4), torch.rand(count, 4))
    tokens, epochs = encoder.tokenize(sentences), stages.fine_tuning_epochs
    work: dict[str, Callable[[], object]] = {
        "Fine-tuning": lambda: fine_tune(encoder, tokens, epochs, 0, ignore_progress),
        "Embedding": lambda: encoder.embed(sentences, cache),
        "Flow": lambda: calibrate("flow", vectors, encoder.shape, 0, hardware, cache, ignore_progress),
        "Entailment": lambda: entailment.log_odds(
            sentences, ["w1 w2 w3 w4 w5 w6"] * len(sentences), lambda share: None
        ),
        "VAE": lambda: train_paper_vae(data, 1, stages, hardware.for_small_networks, ignore_progress),
    }
    seconds = {}
    for name, stage in work.items():
        started = time.perf_counter()
        stage()
        if hardware.device.type != "cpu":
            torch.accelerator.synchronize()
        seconds[name] = time.perf_counter() - started
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=256)
    count = parser.parse_args().sentences
    with tempfile.TemporaryDirectory() as scratch:
        save_encoder(Path(scratch, "encoder"))
        save_entailment_model(Path(scratch, "entailment"), **ROBERTA_LARGE)
        best, plain = (time_stages(Path(scratch), hardware, count) for hardware in (best_hardware(), CPU))
    print(f"{count} sentences on {best_hardware()}")
    for name, seconds in best.items():
        print(f"{name:12} {seconds:7.2f} s, {plain[name] / seconds:5.1f} times the rate of float32 on the CPU")


if __name__ == "__main__":
    main()
