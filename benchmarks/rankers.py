"""The label rankers on people's ratings, with folds by topic. --write refits the weights that are shipped."""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import ndcg_score

from seedtopics.cache import Cache
from seedtopics.folders import home_folder
from seedtopics.naming.candidates import usable_titles
from seedtopics.naming.files import parse_titles, parse_topics
from seedtopics.naming.judge import Judge
from seedtopics.naming.names import DEFAULT, SUPERVISED
from seedtopics.naming.rankers import WEIGHTS_FILE, supervised_features
from seedtopics.naming.refitting import fit_to, held_out, top_ratings
from seedtopics.pretrained.defaults import ENGLISH_ENCODER, ENGLISH_READER
from seedtopics.progress import ignore_progress
from seedtopics.readers import open_reader

_SHUFFLES = 10


def measure(scores: np.ndarray, ratings: pd.DataFrame) -> dict[str, float]:
    """Return the top-1 rating and nDCG, with a label's mean rating as its gain, as in NETL's paper.

    Every topic must have as many labels.
    """
    top = top_ratings(scores, ratings).to_numpy()
    truth, scores = (
        column.reshape(ratings["topic_id"].nunique(), -1) for column in (ratings["mean"].to_numpy(), scores)
    )
    return {"top-1": top.mean(), "its error": top.std() / len(top) ** 0.5} | {
        f"nDCG-{k}": ndcg_score(truth, scores, k=k) for k in (1, 3, 5)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", type=Path, help="topic_id, terms")
    parser.add_argument("ratings", type=Path, help="topic_id, label, mean, and n: how many rated it")
    parser.add_argument("--titles", type=Path, help="title, pagerank")
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    by_id = {topic.id: topic for topic in parse_topics(given.topics.read_bytes(), given.topics.name)}
    ratings = pd.read_csv(given.ratings, dtype={"topic_id": str}, keep_default_na=False)
    ratings = ratings.sort_values("topic_id", kind="stable", ignore_index=True)
    labels = ratings.groupby("topic_id")["label"].agg(list)
    topics = [by_id[id] for id in labels.index]
    ranks = usable_titles(parse_titles(given.titles.read_bytes(), given.titles.name)) if given.titles else {}
    judge = Judge(ENGLISH_ENCODER, open_reader(ENGLISH_READER), Cache(home_folder() / "cache"), ignore_progress)
    frames = {
        DEFAULT: judge.features(topics, list(labels)),
        SUPERVISED: [
            supervised_features(topic, candidates, ranks) for topic, candidates in zip(topics, labels, strict=True)
        ],
    }
    features = {ranker: pd.concat(by_topic, ignore_index=True) for ranker, by_topic in frames.items()}
    rows = {"random": measure(np.zeros(len(ratings)), ratings)}
    rows["unsupervised"] = measure(features[DEFAULT]["trigram cosine"].to_numpy(), ratings)
    for name, frame in (features | {"default, no entailment": features[DEFAULT].drop(columns="entailment")}).items():
        rows[name] = dict(
            pd.DataFrame(measure(held_out(frame, ratings, seed), ratings) for seed in range(_SHUFFLES)).mean()
        )
    print(pd.DataFrame(rows).T.round(3).to_string())
    if given.write:
        WEIGHTS_FILE.write_text(
            json.dumps({name: fit_to(frame, ratings) for name, frame in features.items()}, indent=2) + "\n"
        )


if __name__ == "__main__":
    main()
