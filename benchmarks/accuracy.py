"""Macro-F1 of a preset on each set's test rows, beside keyword search, CorEx and its own targets."""

import pandas as pd
import torch
from tagging_sets import Case, argument_parser, cases

from seedtopics.cache import Cache
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.pooling import pool_sentences
from seedtopics.tagging.presets import MOST_SENTENCES
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.vae.quick import positive_weight


def measure(case: Case, preset: str, stages: dict[str, str], cache: Cache) -> dict[str, object]:
    settings = Settings.checked(preset=preset, language=case.corpus.language, stages=stages)
    fit = Fit.of(case.corpus, case.codebook, settings, cache, ignore_progress)
    tags, weak = fit.tag(fit.base, ignore_progress), fit.weak_labels(ignore_progress)
    row: dict[str, object] = {"set": case.name, "codebook": case.kind, "keywords": case.f1(case.keyword_search())}

    def f1_of(probabilities: torch.Tensor, odds_factor: float) -> float:
        log_odds = (probabilities.logit(eps=0.01) + torch.tensor(odds_factor).log()).numpy()
        return case.f1(pool_sentences(case.corpus, log_odds, settings.head.scales.pooling_softness)[0] >= THRESHOLD)

    # The backends see only the fitted sample, so they have no figure on larger sets.
    if len(case.corpus.sentences) <= MOST_SENTENCES:
        targets = weak.mixed(settings.omega_used)
        row |= {
            "CorEx": f1_of(weak.seeded, 1.0),
            "without VAE": f1_of(targets, positive_weight(settings.gamma)),
        }
    return row | {preset: case.f1(tags.tagged), "its mean average precision": case.mean_average_precision(tags.scores)}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--stages", nargs="*", default=[], metavar="NAME=CHOICE", help="in place of the preset's")
    arguments = parser.parse_args()
    cache = Cache(home_folder() / "cache")
    rows = []
    for case in cases(arguments):
        rows.append(measure(case, arguments.preset, dict(pair.split("=") for pair in arguments.stages), cache))
        print(f"Finished {case.name}, {case.kind}", flush=True)
    print(pd.DataFrame(rows).round(1).to_string(index=False))


if __name__ == "__main__":
    main()
