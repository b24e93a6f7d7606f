"""How much of a human codebook a draft recovers, beside LDA's topics and the set's own codebook.

Twenty topics are used unedited by `fast`. The figure is the best F1 of any of them, averaged over the human topics that
at least 3% of the texts have. Seconds are the CPU's, for a second draft, whose embeddings are cached.
"""

import contextlib
import io
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from tagging_sets import Case, argument_parser, cases

from seedtopics import Codebook, Tagger
from seedtopics.cli import main as run

_FEWEST = 0.03


def recovered(case: Case, codebook: Codebook) -> float:
    labels, tagged = (
        case.labels[:, case.labels.mean(axis=0) >= _FEWEST],
        Tagger(codebook, "fast").fit_tag(case.texts).tagged,
    )
    f1 = 2 * (labels.T.astype(float) @ tagged) / (labels.sum(axis=0)[:, None] + tagged.sum(axis=0))
    return 100 * float(f1.max(axis=1).mean())


def discovered(file: Path, *options: object) -> tuple[Codebook, float]:
    started, out = time.process_time(), file.with_name("codebook.csv")
    with contextlib.redirect_stdout(io.StringIO()):
        if run(["discover", str(file), "--topics", "20", "--codebook-out", str(out), *map(str, options)]):
            raise SystemExit(1)
    return Codebook.read(out), time.process_time() - started


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="how many random seeds to draft with")
    parser.add_argument("--lda", action="store_true", help="measure LDA too")
    parser.set_defaults(codebooks=["short"])
    given, rows = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases(given):
            pd.DataFrame({"text": case.texts}).to_csv(file := Path(scratch) / "texts.csv", index=False)
            drafts = [discovered(file, "--seed", seed) for seed in range(given.seeds)]
            scores = [recovered(case, codebook) for codebook, _ in drafts]
            row = {"seed 0": scores[0], "mean": float(np.mean(scores)), "worst": min(scores), "seconds": drafts[-1][1]}
            row["own codebook"] = recovered(case, case.codebook)
            if given.lda:
                codebook, seconds = discovered(file, "--input", "auto")
                row |= {"LDA": recovered(case, codebook), "LDA's seconds": seconds}
            rows[case.name] = row
            print(case.name, {name: round(float(figure), 1) for name, figure in row.items()}, flush=True)
    table = pd.DataFrame(rows).T
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(1).to_string())


if __name__ == "__main__":
    main()
