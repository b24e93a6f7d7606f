"""Reading a column as a survey's weights."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from seedtopics.listing import quoted
from seedtopics.tables.dictionary.description import Description, Doubt
from seedtopics.tables.dictionary.scale_words import is_no_rating
from seedtopics.tables.numbers import may_mark_thousands, read_numbers, without_thousands_marks

_NAMED = 3
# Weights that add up to a population are this large, and those with a mean of 1 are not.
_LARGE = 100


def describe_weights(counts: Mapping[str, int]) -> Description:
    """Describe a column of weights, from how often it has each cell that is not blank."""
    cells = pd.Series(list(counts), dtype="str")
    tidy = without_thousands_marks(cells.str.strip())
    weights = read_numbers(tidy).to_numpy()
    is_usable, doubt = np.isfinite(weights) & (weights >= 0), ""
    if wrong := [cell[:20] for cell in cells[~is_usable] if not is_no_rating(cell)]:
        doubt = f"a weight is a number of 0 or more, unlike {quoted(wrong, _NAMED)}"
    elif not weights[is_usable].any():
        doubt = "no weight is above 0"
    for mark in ",.":
        is_marked = tidy.str.contains(mark, regex=False).to_numpy()
        if may_mark_thousands(tidy, mark) and (weights[~is_marked] >= _LARGE).any():
            doubt = f"“{cells[is_marked].iloc[0]}” could be either of two numbers, so drop the thousands separators"
    if doubt:
        return Description("weight", doubt=Doubt("column", doubt))
    codes = dict(sorted(zip(cells[is_usable], weights[is_usable].tolist(), strict=True), key=lambda pair: pair[1]))
    missing = {cell: counts[cell] for cell in cells[~is_usable]}
    return Description("weight", codes, missing=missing, ends=(min(codes.values()), max(codes.values())))
