"""Reviewers' ratings, as review sites and survey tools spell them."""

import numpy as np
import pandas as pd


def read_stars(cells: pd.Series) -> np.ndarray:
    """The first number in each cell ("4,5", "4 stars", "4.0 out of 5") or its count of stars, else NaN."""
    codes, distinct = pd.factorize(cells)
    written = pd.Series(distinct, dtype="str").str.replace("−", "-")
    numbers = written.str.extract(r"((?:^\s*-)?[0-9]+(?:[.,][0-9]+)?)")[0].str.replace(",", ".").astype(float)
    stars = written.str.count("[★⭐*]")
    return np.asarray(numbers.fillna(stars.where(stars > 0)), dtype=float)[codes]
