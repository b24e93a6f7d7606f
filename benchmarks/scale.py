"""Time and peak memory of `seedtopics apply` on a number of texts, and on ten times as many."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd


def enlarge(table: pd.DataFrame, count: int, words: int | None = None) -> Iterator[pd.DataFrame]:
    """Copies of a table, up to this many rows. Copies have their words shuffled: a sentence is read only once."""
    generator = np.random.default_rng(0)
    for start in range(0, count, len(table)):
        copy = table[: count - start]
        if start or words:
            copy = copy.assign(text=[" ".join(generator.permutation(text.split())[:words]) for text in copy["text"]])
        yield copy


def write_enlarged(source: Path, path: Path, count: int, words: int | None = None) -> None:
    for place, copy in enumerate(enlarge(pd.read_csv(source, dtype=str, keep_default_na=False), count, words)):
        copy.to_csv(path, mode="a" if place else "w", header=not place, index=False)


def measure(home: Path, *arguments: object) -> tuple[float, float]:
    """Seconds, and peak gigabytes as Linux reports them."""
    command, started = [sys.executable, "-m", "seedtopics", *map(str, arguments)], time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ | {"SEEDTOPICS_HOME": str(home)}), 0)
    if status:
        raise SystemExit("The command failed.")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="a CSV file with a column called text")
    parser.add_argument("codebook", type=Path)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--words", type=int, help="cut each text to this many, to save time")
    given, figures = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        home, texts, model = Path(scratch), Path(scratch) / "texts.csv", Path(scratch) / "model"
        common = [texts, "--text-column", "text", "--out", home / "out.csv"]
        write_enlarged(given.texts, texts, 2000)
        measure(home, "tag", *common, "--codebook", given.codebook, "--preset", "fast", "--save-model", model)
        for count in (given.count, 10 * given.count):
            write_enlarged(given.texts, texts, count, given.words)
            figures.append(measure(home, "apply", model, *common))
            print(f"{count:,} texts: {figures[-1][0]:.0f} s, {figures[-1][1]:.2f} GB", flush=True)
    seconds, memory = np.divide(figures[1], figures[0])
    print(f"Ten times the texts took {seconds:.1f} times the time, and {memory:.2f} times the memory")


if __name__ == "__main__":
    main()
