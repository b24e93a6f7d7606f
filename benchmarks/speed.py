"""The presets' speed beside transformers' zero-shot pipeline: one run, a cold cache, models already loaded."""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd
import torch
from transformers import pipeline

from seedtopics import Codebook, Tagger
from seedtopics.cache import Cache
from seedtopics.pretrained.encoder import load_encoder
from seedtopics.pretrained.hardware import best_hardware
from seedtopics.tagging.settings import Settings

PEER = "facebook/bart-large-mnli"


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def peer_rate(texts: list[str], codebook: Codebook) -> float:
    classify = pipeline("zero-shot-classification", model=PEER, device=best_hardware().device)
    classify(texts[:1], codebook.names, multi_label=True)
    return len(texts) / seconds(classify, texts, codebook.names, multi_label=True, batch_size=16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a folder with data.csv and codebook.csv")
    parser.add_argument("--peer-sample", type=int, default=48)
    parser.add_argument("--presets", nargs="*", default=["fast", "balanced", "thorough"], metavar="PRESET[=TEXTS]")
    parser.add_argument("--no-bfloat16", action="store_true", help="work as on a CPU without those instructions")
    arguments = parser.parse_args()
    if arguments.no_bfloat16:
        torch.cpu._is_avx512_bf16_supported = lambda: False
    column = pd.read_csv(arguments.set / "data.csv", dtype=str, keep_default_na=False)["text"].sample(
        frac=1, random_state=0
    )
    codebook = Codebook.read(arguments.set / "codebook.csv")
    peer = peer_rate(list(column[: arguments.peer_sample]), codebook)
    print(f"{best_hardware()}\nZero-shot pipeline: {peer:.2f} texts/s", flush=True)
    for choice in arguments.presets:
        preset, _, most = choice.partition("=")
        with tempfile.TemporaryDirectory() as scratch:
            time_preset(preset, list(column[: int(most or len(column))]), codebook, peer, Path(scratch))


def time_preset(preset: str, texts: list[str], codebook: Codebook, peer: float, scratch: Path) -> None:
    first, *others = codebook
    Tagger(Codebook([first]), preset, cache=scratch / "warm-up").fit(texts[:5])
    tagger = Tagger(codebook, preset, cache=scratch / "cache")
    cold = seconds(tagger.fit_tag, texts)
    print(f"{preset}, {len(texts)} texts: {cold:.1f} s, {len(texts) / cold / peer:.0f} times the pipeline's rate")
    edited = Codebook([replace(first, seeds=first.seeds[1:]), *others])
    rerun = seconds(tagger.set_params(codebook=edited).fit_tag, texts)
    print(f"  after editing one topic's seeds: {rerun:.1f} s, {rerun / cold:.2f} of the first run", flush=True)
    if preset == "fast":
        tagger.save(scratch / "model")
        applied, settings = seconds(Tagger.load(scratch / "model").tag, texts), Settings(preset)
        bare = seconds(load_encoder(settings.encoder_used).embed, settings.corpus(texts).sentences, Cache(None))
        print(f"  apply: {applied:.1f} s, {bare / applied:.0%} of the bare encoder's rate", flush=True)


if __name__ == "__main__":
    main()
