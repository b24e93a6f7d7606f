"""Macro precision, recall and F1 on the test rows as γ or ω leaves its default."""

import pandas as pd
from tagging_sets import argument_parser, cases

from seedtopics.cache import Cache
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tuning import Tuning

GAMMAS = (0.3, 1, 10)
OMEGAS = (0.1, 0.5, 0.9)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.set_defaults(codebooks=["short"])
    arguments, cache = parser.parse_args(), Cache(home_folder() / "cache")
    for case in cases(arguments):
        settings = Settings.checked(preset=arguments.preset, language=case.corpus.language)
        fit = Fit.of(case.corpus, case.codebook, settings, cache, ignore_progress)
        grid = [(gamma, settings.omega_used) for gamma in GAMMAS] + [(settings.gamma, omega) for omega in OMEGAS]
        rows = {
            f"γ {gamma:g}, ω {omega:g}": case.scores(
                fit.tag(fit.model(Tuning(gamma, omega), [], ignore_progress), ignore_progress).tagged
            )
            for gamma, omega in grid
        }
        print(f"\n{case.name}, {case.kind} codebook\n{pd.DataFrame(rows).T.round(1).to_string()}", flush=True)


if __name__ == "__main__":
    main()
