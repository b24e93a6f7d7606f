"""Numbers as spreadsheets save them, and ratings as review sites and survey tools spell them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd


def read_numbers(cells: pd.Series) -> pd.Series:
    """With a decimal point or a decimal comma. Any other cell gives NaN."""
    return pd.to_numeric(cells.str.strip().str.replace(",", "."), errors="coerce").astype(float)


def read_stars(cells: pd.Series, labelled: Mapping[str, float | str] | None = None) -> np.ndarray:
    """The first number in each cell ("4,5", "4 stars", "4.0 out of 5") or its count of stars, else NaN.

    `labelled` has the codes of SPSS's value labels, which come first.
    """
    codes, distinct = pd.factorize(cells)
    written = pd.Series([str((labelled or {}).get(cell, cell)) for cell in distinct], dtype="str").str.replace("−", "-")
    numbers = read_numbers(written.str.extract(r"((?:^\s*-)?[0-9]+(?:[.,][0-9]+)?)")[0])
    stars = written.str.count("[★⭐*]")
    return np.asarray(numbers.fillna(stars.where(stars > 0)), dtype=float)[codes]
