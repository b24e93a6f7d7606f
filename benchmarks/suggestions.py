"""Macro-F1 from topic names alone, and after accepting each topic's top five suggested seeds unread."""

from dataclasses import replace

import pandas as pd
from tagging_sets import Case, argument_parser, cases

from seedtopics import Codebook, Tagger
from seedtopics.analysis.seeds import suggest_seeds
from seedtopics.codebook.seed_index import SeedIndex


def measure(case: Case, preset: str) -> dict[str, float]:
    language = case.corpus.language
    before = Tagger(case.codebook, preset, language=language).fit_tag(case.texts)
    suggested = suggest_seeds(SeedIndex(case.texts, language), case.codebook, before.evidence_sentences(), 5)
    accepted = Codebook(replace(t, seeds=(*t.seeds, *(each.term for each in suggested[t.id]))) for t in case.codebook)
    after = Tagger(accepted, preset, language=language).fit_tag(case.texts)
    return {"before": case.f1(before.tagged), "after": case.f1(after.tagged)}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="fast")
    parser.set_defaults(codebooks=["names"])
    arguments = parser.parse_args()
    table = pd.DataFrame({f"{case.name}, {case.kind}": measure(case, arguments.preset) for case in cases(arguments)}).T
    table.loc["Mean"] = table.mean()
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
