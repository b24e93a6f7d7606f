"""The labelled sets that the benchmarks read, and the keyword search that they compare with."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.metrics import macro_average, score_tags
from seedtopics.codebook.matching import find_phrase
from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.presets import MOST_SENTENCES
from seedtopics.text.corpus import Corpus, Sentences

OWN_CODEBOOKS = Path(__file__).parent / "codebooks"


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
    parser.add_argument("--codebooks", nargs="*", help="the kinds to use, such as short, rich or names (default: all)")
    parser.add_argument("--most-texts", type=int, help="take a random sample of any larger set")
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
        corpus = Corpus.from_texts(rows["text"], languages.get(name, "en"))
        codebooks = {
            path.stem.removeprefix("codebook").strip("_") or "short": Codebook.read(path)
            for path in sorted(folder.glob("codebook*.csv"))
        }
        codebooks["names"] = Codebook(dict.fromkeys(codebooks["short"].names, ()))
        codebooks |= {path.stem.split(".")[1]: Codebook.read(path) for path in OWN_CODEBOOKS.glob(f"{name}.*.csv")}
        for kind, given in codebooks.items():
            if arguments.codebooks and kind not in arguments.codebooks:
                continue
            codebook = canonical_order(given)
            labels = np.array([[topic in cell.split("|") for topic in codebook.names] for cell in rows["labels"]])
            yield Case(name, kind, list(rows["text"]), corpus, codebook, labels, (rows["split"] == "test").to_numpy())
