"""How far a tagged sentence's score falls without its top words, beside random ones; and what explaining it costs."""

import time
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from tagging_sets import Case, argument_parser, cases

from seedtopics import Tagger
from seedtopics.tagging.explaining.attributions import explain
from seedtopics.text.words import WORD

_FEWEST_WORDS = 6
_RANDOM_DRAWS = 5


def without(sentence: str, dropped: Collection[int]) -> str:
    places = iter(range(len(sentence)))
    return " ".join(WORD.sub(lambda word: "" if next(places) in dropped else word[0], sentence).split())


def measure(case: Case, preset: str, count: int) -> Iterator[dict[str, object]]:
    tagger, random = Tagger(case.codebook, preset, language=case.corpus.language), np.random.default_rng(0)
    tags = tagger.fit_tag(case.texts)
    earned = [(tags.evidence(row, column), column) for row, column in random.permutation(np.argwhere(tags.tagged))]
    for sentence, column in [pair for pair in earned if len(WORD.findall(pair[0])) >= _FEWEST_WORDS][:count]:
        started = time.perf_counter()
        explanation = explain(tagger.model_, sentence, case.codebook.ids[column])
        row = {"set": case.name, "seed match": bool(explanation.seeds), "seconds": time.perf_counter() - started}
        best = explanation.sentences[explanation.best]
        ranked = np.argsort(best.words or [])[::-1]
        for size in (1, 3):
            dropped = [ranked[:size], *(random.permutation(ranked)[:size] for _ in range(_RANDOM_DRAWS))]
            scores = tagger.predict_proba([best.text, *(without(best.text, places) for places in dropped)])[:, column]
            row |= {f"top {size}": scores[0] - scores[1], f"random {size}": scores[0] - scores[2:].mean()}
        yield row | {"converged": explanation.converged}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--sentences", type=int, default=50, help="for each set")
    parser.set_defaults(codebooks=["short"])
    given = parser.parse_args()
    rows = pd.DataFrame(row for case in cases(given) for row in measure(case, given.preset, given.sentences))
    for key in ("set", "seed match"):
        print(rows.groupby(key).mean(numeric_only=True).round(2).to_string(), end="\n\n")
    print(rows.describe(percentiles=[0.5, 0.95]).round(2).to_string())


if __name__ == "__main__":
    main()
