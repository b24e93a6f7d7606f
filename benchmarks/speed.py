"""The presets' speed beside transformers' zero-shot pipeline: one run, a cold cache, models already loaded."""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd
from transformers import pipeline

from seedtopics import Codebook, Tagger
from seedtopics.cache import Cache
from seedtopics.pretrained.encoder import load_encoder
from seedtopics.pretrained.entailment import load_entailment_model
from seedtopics.pretrained.hardware import best_hardware
from seedtopics.tagging.settings import Settings
from seedtopics.text.corpus import Corpus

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
    arguments = parser.parse_args()
    column = pd.read_csv(arguments.set / "data.csv", dtype=str, keep_default_na=False)["text"]
    texts, codebook = list(column), Codebook.read(arguments.set / "codebook.csv")
    first, *others = codebook
    edited = Codebook([replace(first, seeds=first.seeds[1:]), *others])

    peer = peer_rate(list(column.sample(arguments.peer_sample, random_state=0)), codebook)
    print(f"{best_hardware()}\nZero-shot pipeline: {peer:.2f} texts/s")
    encoder = load_encoder(Settings().encoder_used)
    load_entailment_model(str(Settings().entailment_model_used))
    with tempfile.TemporaryDirectory() as scratch:
        Tagger(codebook, "fast", cache=Path(scratch, "warm-up")).fit(texts[:20])
        for preset in ("fast", "balanced"):
            tagger = Tagger(codebook, preset, cache=Path(scratch, preset))
            cold = seconds(tagger.fit_tag, texts)
            print(f"{preset}: {cold:.1f} s, {len(texts) / cold / peer:.0f} times the pipeline's rate")
            rerun = seconds(tagger.set_params(codebook=edited).fit_tag, texts)
            print(f"{preset} after editing one topic: {rerun:.1f} s, {rerun / cold:.2f} of the first run")
        tagger.save(Path(scratch, "model"))
        applied = seconds(Tagger.load(Path(scratch, "model")).tag, texts)
    bare = seconds(encoder.embed, Corpus.from_texts(texts, "en").sentences, Cache(None))
    print(f"apply: {applied:.1f} s, {bare / applied:.0%} of the bare encoder's rate")


if __name__ == "__main__":
    main()
