"""Macro-F1 against the number of random checks, beside logistic regression on the same embeddings and checks."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.express as px
from sklearn.linear_model import LogisticRegression
from tagging_sets import Case, argument_parser, cases

from seedtopics.cache import Cache
from seedtopics.checks.answers import Check
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings


def measure(case: Case, preset: str, counts: list[int], draws: int) -> Iterator[dict[str, object]]:
    settings, cache = Settings.checked(preset=preset, language=case.corpus.language), Cache(home_folder() / "cache")
    fit = Fit.of(case.corpus, case.codebook, settings, cache, ignore_progress)
    sentences = fit.base.embedding.encoder(ignore_progress).embed(case.corpus.sentences, cache).numpy()
    means = pd.DataFrame(sentences[case.corpus.mention_sentences]).groupby(case.corpus.mention_texts).mean()
    embeddings = means.reindex(range(case.corpus.size), fill_value=0).to_numpy()
    for count in counts:
        for draw in range(draws if count else 1):
            rows = np.random.default_rng(100 + draw).permutation(np.flatnonzero(~case.is_test))[:count]
            checks = [
                Check(case.texts[row], dict(zip(case.codebook.ids, case.labels[row], strict=True))) for row in rows
            ]
            model = fit.model(settings.tuning, checks, ignore_progress)
            # The scores alone: a test text that repeats a checked one gets no credit for its answer.
            tagged = {preset: fit.tag(model, ignore_progress).predicted}
            if count:
                tagged["logistic regression"] = np.c_[*(_regress(embeddings, labels, rows) for labels in case.labels.T)]
            for method, tags in tagged.items():
                yield {
                    "set": case.name,
                    "codebook": case.kind,
                    "method": method,
                    "checks": count,
                    "macro-F1": case.f1(tags),
                }


def _regress(embeddings: np.ndarray, labels: np.ndarray, rows: np.ndarray) -> np.ndarray:
    if len(set(labels[rows])) == 1:
        return np.full(len(labels), labels[rows[0]])
    return LogisticRegression(class_weight="balanced").fit(embeddings[rows], labels[rows]).predict(embeddings)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--checks", type=int, nargs="*", default=[0, 30, 100, 300, 1000])
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--plot", type=Path, default=Path("teaching.html"), help="where the curve goes")
    parser.set_defaults(codebooks=["short"])
    given = parser.parse_args()
    rows = pd.DataFrame(row for case in cases(given) for row in measure(case, given.preset, given.checks, given.draws))
    print(rows.pivot_table("macro-F1", ["method", "codebook", "set"], "checks").round(1).to_string())
    means = rows.groupby(["method", "codebook", "checks"], as_index=False)["macro-F1"].mean()
    print(f"\nMeans over the sets\n{means.round(1).to_string(index=False)}")
    curve = px.line(
        means, "checks", "macro-F1", color="method", facet_col="codebook", markers=True, template="simple_white"
    )
    curve.write_html(given.plot)


if __name__ == "__main__":
    main()
