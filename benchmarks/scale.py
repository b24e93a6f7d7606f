"""Time and peak memory of `seedtopics tag` on a number of texts and on ten times as many, with a cold cache."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd


def enlarge(texts: pd.Series, count: int) -> list[str]:
    """Past the file's own size, repeats have their words shuffled: identical sentences would be read only once."""
    generator = np.random.default_rng(0)
    repeats = (texts.iloc[row % len(texts)].split() for row in range(len(texts), count))
    return [*texts[:count], *(" ".join(generator.permutation(words)) for words in repeats)]


def measure(texts: list[str], codebook: Path, preset: str) -> tuple[float, float]:
    """Seconds, and peak gigabytes as Linux reports them."""
    with tempfile.TemporaryDirectory() as scratch:
        pd.DataFrame({"text": texts}).to_csv(f"{scratch}/texts.csv", index=False)
        command = [sys.executable, "-m", "seedtopics", "tag", f"{scratch}/texts.csv", "--out", f"{scratch}/out.csv"]
        command += ["--codebook", str(codebook), "--preset", preset]
        started = time.perf_counter()
        _, status, usage = os.wait4(
            os.posix_spawn(sys.executable, command, os.environ | {"SEEDTOPICS_HOME": scratch}), 0
        )
        if status:
            raise SystemExit("Tagging failed.")
        return time.perf_counter() - started, usage.ru_maxrss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="a CSV file with a column called text")
    parser.add_argument("codebook", type=Path)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--preset", default="fast")
    arguments = parser.parse_args()
    texts = pd.read_csv(arguments.texts, dtype=str, keep_default_na=False)["text"]
    times = []
    for count in (arguments.count, 10 * arguments.count):
        seconds, gigabytes = measure(enlarge(texts, count), arguments.codebook, arguments.preset)
        times.append(seconds)
        print(f"{count:,} texts: {seconds:.0f} s, {gigabytes:.2f} GB", flush=True)
    print(f"Ten times the texts took {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
