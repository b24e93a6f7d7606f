"""Macro-F1 after rounds of yes-or-no answers about each topic, chosen as Teach and `seedtopics questions` do."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from tagging_sets import Case, argument_parser, cases

from seedtopics.analysis.accuracy.metrics import score_tags
from seedtopics.analysis.queues import question_rows
from seedtopics.analysis.rounds import ROUND, Round, needs
from seedtopics.cache import Cache
from seedtopics.checks.answers import TEACHING, UNCHECKED, Check, answers_by_key
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import Tags

# Questions follow from the scores, so each draw asks among a random part of the train rows.
_ASKABLE = 0.8


def measure(case: Case, preset: str, rounds: int, draws: int, error_rates: list[float]) -> Iterator[pd.DataFrame]:
    settings = Settings.checked(preset=preset, language=case.corpus.language)
    fit = Fit.of(case.corpus, case.codebook, settings, Cache(home_folder() / "cache"), ignore_progress)

    def tag(checks: list[Check]) -> Tags:
        return fit.tag(fit.model(settings.tuning, checks, ignore_progress), ignore_progress)

    def f1(tags: Tags) -> np.ndarray:
        """Return each topic's F1 by the scores alone, so a test text that repeats an answered one gets no credit."""
        return 100 * score_tags(case.labels[case.is_test], tags.predicted[case.is_test], case.codebook.names)["f1"]

    untaught = tag([])
    for wrong, draw in ((rate, draw) for rate in error_rates for draw in range(draws)):
        random, tags = np.random.default_rng(draw), untaught
        checks: list[Check] = []
        askable = np.flatnonzero(~case.is_test & (random.random(len(case.texts)) < _ASKABLE))
        settled = np.zeros(len(case.codebook), dtype=bool)
        for done in range(0, rounds * ROUND, ROUND):
            for column, id in enumerate(case.codebook.ids):
                asked = question_rows(
                    tags.scores[askable, column], tags.keys[askable], answers_by_key(checks, id), ROUND
                )
                answers = case.labels[askable[asked], column] ^ (random.random(len(asked)) < wrong)
                checks += [
                    Check(case.texts[askable[a]], {id: bool(yes)}, TEACHING)
                    for a, yes in zip(asked, answers, strict=True)
                ]
            before, tags = tags, tag(checks)
            need = pd.Series(needs(before.scores, before.tagged, np.array(done))).rank(pct=True)
            figures = {"untaught": f1(untaught), "F1": f1(tags), "gain of the round": f1(tags) - f1(before)}
            about = {"set": case.name, "codebook": case.kind, "wrong": wrong, "answers": done + ROUND}
            yield pd.DataFrame(figures | about | {"needier half": need > 0.5, "had settled": settled})
            columns = zip(before.tagged.T, tags.tagged.T, np.transpose(tags.answers != UNCHECKED), strict=True)
            settled = np.array([Round.of(*column, ROUND).settles(done + ROUND) for column in columns])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--wrong", type=float, nargs="+", default=[0, 0.1], help="shares of wrong answers")
    parser.set_defaults(codebooks=["short"])
    given = parser.parse_args()
    rows = pd.concat(
        row for case in cases(given) for row in measure(case, given.preset, given.rounds, given.draws, given.wrong)
    )
    table = rows.pivot_table("F1", ["codebook", "set"], ["wrong", "answers"])
    table.insert(0, ("", "untaught"), rows.groupby(["codebook", "set"])["untaught"].mean())
    print(table.round(1).to_string(), table.groupby("codebook").mean().round(1).to_string(), sep="\n\n")
    right = rows[rows["wrong"] == min(given.wrong)]
    for advice in ("needier half", "had settled"):
        print(right.pivot_table("gain of the round", advice, "answers", ["mean", "count"]).round(2).to_string())


if __name__ == "__main__":
    main()
