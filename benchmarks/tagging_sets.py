"""The labelled sets that the benchmarks read, and the keyword search that they compare with."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from seedtopics.analysis.accuracy.metrics import macro_average, score_tags
from seedtopics.codebook.matching import find_phrase
from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.presets import MOST_SENTENCES
from seedtopics.tagging.settings import Settings
from seedtopics.text.corpus import Corpus, Sentences

MORE_CODEBOOKS = Path(__file__).parent / "codebooks"
_FEWEST_OF_A_RARE_TOPIC = 20
# Two topics are read for nearly as many pairs as all, so they get a sample.
_TEXTS_OF_A_PAIR = 800


@dataclass(frozen=True)
class Case:
    """One set with one codebook."""

    name: str
    kind: str
    texts: list[str]
    corpus: Corpus
    codebook: Codebook
    labels: np.ndarray
    is_test: np.ndarray

    def scores(self, tagged: np.ndarray) -> pd.Series:
        """Macro precision, recall and F1 on the test rows, in percent."""
        return 100 * macro_average(score_tags(self.labels[self.is_test], tagged[self.is_test], self.codebook.names))

    def f1(self, tagged: np.ndarray) -> float:
        return float(self.scores(tagged)["f1"])

    def mean_average_precision(self, scores: np.ndarray) -> float:
        """How well the scores rank the test rows, in percent, over the topics that those have."""
        labels = self.labels[self.is_test]
        had = labels.any(axis=0)
        return 100 * float(average_precision_score(labels[:, had], scores[self.is_test][:, had]))

    def require_whole_fit(self) -> None:
        if len(self.corpus.sentences) > MOST_SENTENCES:
            sys.exit(f"{self.name} has more sentences than a model is fitted on; take a sample with --most-texts.")

    def keyword_search(self) -> np.ndarray:
        """Tags a text that has the stemmed name or a stemmed seed."""
        sentences = Sentences.index(self.corpus.sentences, self.corpus.language)
        tagged = np.zeros_like(self.labels)
        for column, topic in enumerate(self.codebook):
            words = np.concatenate([find_phrase(sentences, term)[:, 0] for term in (topic.name, *topic.seeds)])
            found = np.isin(self.corpus.mention_sentences, sentences.word_sentences[words])
            tagged[self.corpus.mention_texts[found], column] = True
        return tagged


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a folder of sets, each with data.csv and codebook.csv")
    parser.add_argument("--sets", nargs="*", help="the sets to use (default: all)")
    parser.add_argument("--language", nargs="*", default=[], metavar="SET=CODE", help="sets that are not English")
    parser.add_argument("--codebooks", nargs="*", help="such as short, rich, undescribed or names (default: all)")
    parser.add_argument("--most-texts", type=int, help="take a random sample of any larger set")
    parser.add_argument("--most-sentences", type=int, help="the same, by about how many sentences the texts have")
    return parser


def cases(arguments: argparse.Namespace) -> Iterator[Case]:
    """Topics are sorted as a model holds them."""
    from seedtopics.tagging.pipeline import canonical_order

    languages = dict(pair.split("=") for pair in arguments.language)
    for name in arguments.sets or sorted(path.parent.name for path in arguments.data.glob("*/data.csv")):
        folder = arguments.data / name
        rows = pd.read_csv(folder / "data.csv", dtype=str, keep_default_na=False)
        if arguments.most_texts and len(rows) > arguments.most_texts:
            rows = rows.sample(arguments.most_texts, random_state=0)
        settings = Settings.checked(preset=getattr(arguments, "preset", "fast"), language=languages.get(name, "en"))
        corpus = settings.corpus(rows["text"])
        if arguments.most_sentences and len(corpus.sentences) > arguments.most_sentences:
            rows = rows.sample(frac=arguments.most_sentences / len(corpus.sentences), random_state=0)
            corpus = settings.corpus(rows["text"])
        codebooks = {
            path.stem.removeprefix("codebook").strip("_") or "short": Codebook.read(path)
            for path in sorted(folder.glob("codebook*.csv"))
        }
        short = codebooks["short"]
        if any(topic.description for topic in short):
            codebooks["undescribed"] = Codebook(replace(topic, description="") for topic in short)
        if any(topic.seeds for topic in short):
            codebooks["names"] = Codebook(dict.fromkeys(short.names, ()))
            # As when an analyst looks for a few things only, and most texts are about something else.
            counts = rows["labels"][rows["split"] != "test"].str.split("|").explode().value_counts()
            rarest = counts[counts.index.isin(short.names) & (counts >= _FEWEST_OF_A_RARE_TOPIC)].index[-2:]
            codebooks["partial"] = Codebook(topic for topic in short if topic.name in rarest)
        codebooks["pair"] = Codebook(short.topics[-2:])
        codebooks |= {path.stem.split(".")[1]: Codebook.read(path) for path in MORE_CODEBOOKS.glob(f"{name}.*.csv")}
        for kind, given in codebooks.items():
            if arguments.codebooks and kind not in arguments.codebooks:
                continue
            codebook, used, sentences = canonical_order(given), rows, corpus
            if kind == "pair":
                used = rows.sample(min(len(rows), _TEXTS_OF_A_PAIR), random_state=0)
                sentences = settings.corpus(used["text"])
            labels = np.array([[topic in cell.split("|") for topic in codebook.names] for cell in used["labels"]])
            is_test = (used["split"] == "test").to_numpy()
            yield Case(name, kind, list(used["text"]), sentences, codebook, labels, is_test)
