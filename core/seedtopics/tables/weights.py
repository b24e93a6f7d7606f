"""A survey's weights."""

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.numbers import read_numbers

_MOST_ROWS_NAMED = 8


def read_weights(cells: pd.Series, needed: np.ndarray, place: str) -> np.ndarray:
    """Only the rows that are `needed` must have one, and the others get 0. `place` names the column, for an error."""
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
    return weights


def _described(cell: str) -> str:
    return f"“{cell.strip()[:20]}”" if cell.strip() else "blank"
