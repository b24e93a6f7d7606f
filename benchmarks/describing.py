"""Time that describing a wide survey's columns adds to its upload, which should be at most a fifth."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, get_args

import numpy as np
import pandas as pd

from seedtopics.tables.dictionary.column import Use
from seedtopics.tables.reader import TableReader
from seedtopics.tables.roles import guess_roles
from seedtopics.workspace.files import add_file
from seedtopics.workspace.projects import create_project
from seedtopics.workspace.store.database import Workspace

Result = TypeVar("Result")

_MOST_ADDED = 0.2
_ANSWERS = (
    ["1", "2", "3", "4", "5", "99"],
    ["Disagree", "Neutral", "Agree", "Don't know"],
    ["Yes", "No", ""],
    ["Web", "App", "Web;App", "App;Shop"],
    [str(age) for age in range(18, 90)],
)


def made_up_survey(rows: int, columns: int) -> bytes:
    """Return a CSV file with a column for each part, and closed questions in all the others."""
    random = np.random.default_rng(0)

    def drawn(answers: list[str]) -> pd.Categorical:
        return pd.Categorical.from_codes(random.integers(len(answers), size=rows), pd.Index(answers))

    parts = {
        "id": np.arange(rows),
        "date": pd.date_range("2024-01-01", "2025-01-01", rows).strftime("%d/%m/%Y %H:%M:%S"),
        "comment": [f"the staff were kind, but the queue for ticket {row} was far too long" for row in range(rows)],
        "rating": drawn(["1 = Very poor", "2", "3", "4", "5 = Very good", "99 = Don't know"]),
        "region": drawn(["North", "South", "East", "West"]),
        "weight": random.lognormal(0, 0.3, rows).round(4),
    }
    closed = {f"q{number}": drawn(_ANSWERS[number % len(_ANSWERS)]) for number in range(columns - len(parts))}
    return pd.DataFrame(parts | closed).to_csv(index=False).encode()


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--columns", type=int, default=200)
    given = parser.parse_args()
    data = made_up_survey(given.rows, given.columns)
    table, reading = timed(TableReader(data, "survey.csv").read)
    roles, guessing = timed(lambda: guess_roles(table))
    # As on Data, which describes a column without a part only on request. A weight is chosen, never guessed.
    named = {use: getattr(roles, use) or use for use in get_args(Use)}
    lines, describing = timed(lambda: [roles.column(table, n, use).description.line(n) for use, n in named.items()])
    with tempfile.TemporaryDirectory() as home:
        project = create_project(workspace := Workspace(Path(home)), "Survey")
        _, storing = timed(lambda: add_file(workspace, project.id, "survey.csv", table, roles))
    added = (guessing + describing) / (reading + storing)
    print(*lines, f"{given.rows:,} rows by {given.columns} columns, {len(data) / 1e6:.0f} MB", sep="\n")
    print(f"CPU s: reading {reading:.2f}, storing {storing:.2f}, guessing {guessing:.2f}, describing {describing:.2f}")
    print(f"Guessing the parts and describing their columns add {added:.1%}; the bound is {_MOST_ADDED:.0%}.")
    raise SystemExit(int(added > _MOST_ADDED))


if __name__ == "__main__":
    main()
