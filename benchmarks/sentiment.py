"""Sentiment from a topic's clauses, beside reading the whole review, and the stars."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from seedtopics import Tagger
from seedtopics.analysis.findings.sentiment import NEUTRAL, Sentiments
from seedtopics.cache import Cache
from seedtopics.folders import home_folder
from seedtopics.pretrained.defaults import ENGLISH_READER
from seedtopics.progress import ignore_progress
from seedtopics.readers import open_reader
from seedtopics.tagging.explaining.sentiment import polarities, topic_clauses

CODEBOOK = {
    "food": "dish, meal, delicious, flavour, portion, dessert",
    "service": "staff, waiter, waitress, server, attentive, rude",
    "ambiance": "atmosphere, decor, music, cosy",
    "noise": "loud, noisy, quiet",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help=f"text, stars, and Positive or Negative under {', '.join(CODEBOOK)}")
    reviews = pd.read_csv(parser.parse_args().file)
    model, cache = Tagger(CODEBOOK, "fast").fit(reviews["text"]).model_, Cache(home_folder() / "cache")
    # The method was chosen on some of the even rows.
    reviews = reviews[1::2]
    texts, reader = list(reviews["text"]), open_reader(ENGLISH_READER)
    labels = reviews[model.codebook.names].map(lambda cell: {"Positive": 1, "Negative": -1}.get(cell, 0)).to_numpy()
    rows, columns = np.nonzero(labels)
    clauses = topic_clauses(model, texts, cache, ignore_progress)
    passages = [clauses[row][column] for row, column in zip(rows, columns, strict=True)]
    names = [model.codebook.names[column] for column in columns]
    read = {
        "The topic's clauses": polarities(reader, passages, names, cache, ignore_progress),
        "The whole review": polarities(reader, [[texts[row]] for row in rows], names, cache, ignore_progress),
        "Four stars or more": (pd.to_numeric(reviews["stars"], errors="coerce").to_numpy()[rows] >= 4) * 2 - 1,
    }
    disagree = ((labels.max(axis=1) > 0) & (labels.min(axis=1) < 0))[rows]
    print(f"Of {len(rows):,} labelled mentions, {disagree.sum():,} are in reviews whose topics disagree.")
    for name, polarity in read.items():
        right, neutral = (
            np.sign(polarity) == labels[rows, columns],
            Sentiments(rows, columns, polarity).sentiments == NEUTRAL,
        )
        print(
            f"{name}: {right.mean():.1%} right, and {right[disagree].mean():.1%} where they disagree; "
            f"{neutral.mean():.1%} called neutral, and {right[~neutral].mean():.1%} of the rest right"
        )


if __name__ == "__main__":
    main()
