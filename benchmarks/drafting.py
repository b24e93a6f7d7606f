"""How much of a human codebook a draft recovers, beside the set's own codebook.

Twenty topics are used unedited. The figure is the best F1 of any of them, averaged over the human topics that at least
3% of the texts have. The draft reads all texts, and is then used on a sample. Seconds are for a draft with no cache.
"""

import time

import pandas as pd
from tagging_sets import Case, argument_parser, cases

from seedtopics import Codebook, Tagger
from seedtopics.cache import Cache
from seedtopics.discovery.topics import DRAFT
from seedtopics.progress import ignore_progress
from seedtopics.tagging.settings import Settings
from seedtopics.workspace.searching import Search

_FEWEST = 0.03


def recovered(case: Case, codebook: Codebook, preset: str, most: int | None) -> float:
    rows = pd.RangeIndex(len(case.texts)).to_series().sample(frac=1, random_state=0)[:most].to_numpy()
    labels = case.labels[rows][:, case.labels.mean(axis=0) >= _FEWEST]
    tagged = Tagger(codebook, preset, language=case.corpus.language).fit_tag([case.texts[row] for row in rows]).tagged
    f1 = 2 * (labels.T.astype(float) @ tagged) / (labels.sum(axis=0)[:, None] + tagged.sum(axis=0))
    return 100 * float(f1.max(axis=1).mean())


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--most-read", type=int, default=1500, help="how many texts balanced tags")
    parser.set_defaults(codebooks=["short"])
    given, rows = parser.parse_args(), {}
    for case in cases(given):
        started, settings = time.perf_counter(), Settings(language=case.corpus.language)
        draft = Search(case.texts, DRAFT, settings, Cache(None), ignore_progress).run(20, 0, Codebook([]))[0].draft
        assert draft
        row, codebook = {"seconds": time.perf_counter() - started}, Codebook(topic.topic() for topic in draft.kept)
        row["fast"] = recovered(case, codebook, "fast", None)
        row["balanced"] = recovered(case, codebook, "balanced", given.most_read)
        row["own codebook, fast"] = recovered(case, case.codebook, "fast", None)
        rows[case.name] = row
        print(case.name, {name: round(figure, 1) for name, figure in row.items()}, flush=True)
    table = pd.DataFrame(rows).T
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(1).to_string())


if __name__ == "__main__":
    main()
