"""How often the corrected shares' intervals hold the true share, and how wide they are beside the checks' own."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from tagging_sets import Case, argument_parser, cases

from seedtopics.analysis.findings.shares import Audit, corrected_shares
from seedtopics.analysis.intervals import wilson
from seedtopics.cache import Cache
from seedtopics.checks.answers import Check
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings


def scorer(case: Case, preset: str) -> Callable[[list[Check]], np.ndarray]:
    """Return a function from checks to the scores of a model that they taught."""
    settings, cache = Settings.checked(preset=preset, language=case.corpus.language), Cache(home_folder() / "cache")
    fit = Fit.of(case.corpus, case.codebook, settings, cache, ignore_progress)
    return lambda checks: fit.tag(fit.model(settings.tuning, checks, ignore_progress), ignore_progress).scores


def measure(case: Case, preset: str, count: int, draws: int, teach: bool) -> Iterator[pd.DataFrame]:
    score, ids, truth = scorer(case, preset), case.codebook.ids, case.labels.mean(axis=0)
    untaught, everyone = score([]), np.ones(len(case.texts), dtype=bool)
    for draw in range(draws):
        rows = np.random.default_rng(draw).choice(len(case.texts), count, replace=False)
        checks = [Check(case.texts[row], dict(zip(ids, case.labels[row].tolist(), strict=True))) for row in rows]
        scores = score(checks) if teach else untaught
        shares = corrected_shares(scores, everyone, Audit.of(checks, ids, case.corpus.keys, everyone))
        yield pd.DataFrame(
            {
                "topic": case.codebook.names,
                "coverage": 100 * ((shares.low <= truth) & (truth <= shares.high)),
                "width": shares.width / wilson(case.labels[rows].sum(axis=0), np.array(count)).width,
                "error": 100 * abs(shares.value - truth),
                "error of counting": 100 * abs((scores >= THRESHOLD).mean(axis=0) - truth),
            }
        ).assign(set=case.name, codebook=case.kind)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--checks", type=int, default=200)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--teach", action="store_true", help="each draw's checks also teach the tagger")
    parser.set_defaults(codebooks=["short", "rich"])
    given = parser.parse_args()
    rows = pd.concat(
        row for case in cases(given) for row in measure(case, given.preset, given.checks, given.draws, given.teach)
    )
    topics = rows.groupby(["codebook", "set", "topic"]).mean()
    print(
        topics.round(2).to_string(),
        topics.groupby("codebook").agg(["mean", "min", "max"]).round(2).to_string(),
        sep="\n\n",
    )


if __name__ == "__main__":
    main()
