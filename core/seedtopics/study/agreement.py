"""How far raters agree."""

import numpy as np


def ordinal_alpha(counts: np.ndarray) -> float:
    """Krippendorff's α, from how often each unit got each value, as (units, ordered values). NaN if all are alike."""
    counts = counts[counts.sum(axis=1) > 1]
    totals = counts.sum(axis=0)
    # The ordinal distance between two values is that between their mean ranks.
    ranks = totals.cumsum() - totals / 2
    distances = (ranks[:, None] - ranks) ** 2
    observed = (counts.T / (counts.sum(axis=1) - 1) @ counts * distances).sum()
    expected = totals @ distances @ totals
    return float(1 - (totals.sum() - 1) * observed / expected) if expected else np.nan
