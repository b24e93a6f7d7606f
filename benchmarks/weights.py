"""How often the intervals of weighted shares hold the true share. A labelled set stands for the population."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from shares import scorer
from tagging_sets import Case, argument_parser, cases

from seedtopics.analysis.findings.shares import Audit, Base
from seedtopics.analysis.intervals import wilson

SPREAD = 0.8


def designs(labels: np.ndarray) -> dict[str, np.ndarray]:
    """Return each design's weights for the texts: the inverses of their chances of being drawn."""
    unrelated = np.random.default_rng(0).lognormal(0, SPREAD, len(labels))
    has_common_topic = labels[:, labels.sum(axis=0).argmax()]
    return {
        "equal": np.ones(len(labels)),
        "unrelated": unrelated,
        "related": unrelated * np.where(has_common_topic, 3, 1),
    }


def measure(case: Case, preset: str, size: int, checks: int, draws: int) -> Iterator[pd.DataFrame]:
    scores, truth, everyone = scorer(case, preset)([]), case.labels.mean(axis=0), np.ones(size, dtype=bool)
    random = np.random.default_rng(0)
    for design, weights in designs(case.labels).items():
        held, sizes = [], []
        for _ in range(draws):
            rows = random.choice(len(weights), size, p=(1 / weights) / (1 / weights).sum())
            base, labels = Base(everyone, everyone, weights[rows]), case.labels[rows]
            audit = Audit(np.arange(checks), labels[:checks].astype(int), np.ones(checks), np.ones(checks))
            counted, among_all = base.counted(labels), base.weights @ labels / base.weights.sum()
            intervals = [
                (counted, truth),
                (wilson(counted.value * size, np.array(size)), truth),
                (base.corrected(scores[rows], audit), among_all),
                (base.corrected(scores[rows], audit), truth),
            ]
            held.append([(found.low <= true) & (true <= found.high) for found, true in intervals])
            sizes.append(base.effective_size)
        names = ["counted", "counted, at the plain size", "corrected, respondents", "corrected, population"]
        yield pd.DataFrame(100 * np.mean(held, axis=0).T, columns=names).assign(design=design, size=np.mean(sizes))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--respondents", type=int, default=2000)
    parser.add_argument("--checks", type=int, default=200)
    parser.add_argument("--draws", type=int, default=1000)
    parser.set_defaults(codebooks=["rich"])
    given = parser.parse_args()
    sizes = given.respondents, given.checks, given.draws
    topics = pd.concat(rows for case in cases(given) for rows in measure(case, given.preset, *sizes))
    print(topics.groupby("design", sort=False).agg(["mean", "min", "count"]).round(1).T.to_string())


if __name__ == "__main__":
    main()
