"""A survey's weights."""

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.numbers import may_mark_thousands, read_numbers, without_thousands_marks

_MOST_ROWS_NAMED = 8
# Weights that add up to a population are this large, and those with a mean of 1 are not.
_LARGE = 100


def read_weights(cells: pd.Series, needed: np.ndarray, place: str) -> np.ndarray:
    """Only the rows that are `needed` must have one, and the others get 0. `place` names the column, for an error."""
    cells = without_thousands_marks(cells.str.strip())
    weights = np.where(needed, read_numbers(cells), 0)
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        shown = [f"{row + 1:,} ({_described(cells.iloc[row])})" for row in bad[:_MOST_ROWS_NAMED]]
        more = f" and {len(bad) - len(shown):,} more" if len(bad) > len(shown) else ""
        raise SeedtopicsError(
            f"{place} has no usable weight in data {'row' if len(bad) == 1 else 'rows'} {', '.join(shown)}{more}; "
            "give each a number of 0 or more."
        )
    if needed.any() and not weights.any():
        raise SeedtopicsError(f"Every weight in {place[0].lower()}{place[1:]} is 0; choose another column.")
    for mark in ",.":
        is_marked = cells.str.contains(mark, regex=False).to_numpy()
        if may_mark_thousands(cells, mark) and (weights[~is_marked] >= _LARGE).any():
            row = int(is_marked.argmax())
            raise SeedtopicsError(
                f"{place} has “{cells.iloc[row]}” in data row {row + 1:,}, which could be either of two numbers; "
                "write the weights without thousands separators."
            )
    return weights


def _described(cell: str) -> str:
    return f"“{cell[:20]}”" if cell else "blank"
