"""BART-TL trained as in its paper, on the authors' topics and Wikipedia's titles: how many of its labels are new."""

import argparse
import json
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from seedtopics.cache import Cache
from seedtopics.cli.terminal import progress_bars
from seedtopics.folders import home_folder, writing
from seedtopics.naming.bart import DESCRIPTION, Generator
from seedtopics.naming.bart_training import Recipe, train_bart
from seedtopics.naming.files import parse_titles
from seedtopics.naming.judge import Judge
from seedtopics.naming.namer import Namer
from seedtopics.naming.names import TopicName, without_topic_id
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.pretrained.defaults import ENGLISH_ENCODER, ENGLISH_READER
from seedtopics.readers import open_reader


def read_topics(path: Path) -> list[TopicTerms]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [TopicTerms(f"{row['subject']} {row['index']}", row["terms"], row["probs"]) for row in rows]


def new_shares(labels: Sequence[TopicName], trained_on: Collection[str]) -> pd.DataFrame:
    """Return the percentage of new labels, by method.

    NETL's top ten are among the training set, so that is all a label must differ from.
    """
    frame = pd.DataFrame(labels)
    known = {label.lower() for label in trained_on}
    frame["as spelt"] = [without_topic_id(label).lower() not in known for label in labels]
    frame = frame.rename(columns={"new": "by stems"})
    shares = {
        f"top {top}": 100 * frame[frame["rank"] <= top].groupby("method")[["as spelt", "by stems"]].mean()
        for top in (1, 3, 5, 10)
    }
    return pd.concat(shares, axis=1).astype(float)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", type=Path, help="JSON lines with subject, index, terms and probs")
    parser.add_argument("titles", type=Path, help="title, pagerank")
    parser.add_argument("folder", type=Path, help="for the labeller and labels.csv; training resumes from it")
    parser.add_argument("--model", help="the BART to start from")
    given = parser.parse_args(argv)
    topics, titles = read_topics(given.topics), parse_titles(given.titles.read_bytes(), given.titles.name)
    with progress_bars() as bars:
        judge = Judge(ENGLISH_ENCODER, open_reader(ENGLISH_READER), Cache(home_folder() / "cache"), bars)
        namer = Namer(topics, judge, titles=titles)
        if not (given.folder / DESCRIPTION).is_file():
            train_bart(topics, namer.training_set("ng", 0), Recipe(given.model, "ng"), given.folder, bars)
        generator = Generator(str(given.folder), bars)
        labels = namer.generated(generator.generate(topics, bars), generator.method, generator.trained_on)
    with writing(given.folder / "labels.csv") as scratch:
        pd.DataFrame(labels).to_csv(scratch, index=False)
    print(new_shares(labels, generator.trained_on or ()).round(1).to_string())


if __name__ == "__main__":
    main()
