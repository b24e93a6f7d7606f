"""Shares within the parts of the texts: a background variable's values, or periods."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.shares import FEWEST_CHECKS, Audit, Base
from seedtopics.analysis.intervals import Interval, effective_size, weighted_shares
from seedtopics.analysis.variables import value_key

BLANK_VALUE = "(blank)"


@dataclass(frozen=True)
class Parts:
    """A division of the texts. `codes` gives each text's place in `names`, or -1 if it is in no part."""

    names: list[str]
    codes: np.ndarray

    def within(self, rows: np.ndarray) -> "Parts":
        """Return the division of these rows alone, without the parts that have none of them."""
        used = np.unique(self.codes[rows & (self.codes >= 0)])
        codes = np.where(rows & (self.codes >= 0), np.searchsorted(used, self.codes), -1)
        return Parts([self.names[code] for code in used], codes)

    def rows(self) -> list[np.ndarray]:
        order = np.argsort(self.codes, kind="stable")
        return np.split(order, np.searchsorted(self.codes[order], np.arange(len(self.names))))[1:]


@dataclass(frozen=True)
class Breakdown:
    """Shares by part. `checks` and the shares are (parts, stubs), and the other arrays are by part.

    The intervals of `counted` allow for chance in who wrote, and not for the tagger's mistakes. `audited` allows for
    both. It is NaN where a part has no checks, and everywhere if none has enough.
    """

    parts: Parts
    texts: np.ndarray
    weight: np.ndarray
    effective: np.ndarray
    checks: np.ndarray
    counted: Interval
    audited: Interval

    @property
    def names(self) -> list[str]:
        return self.parts.names

    @property
    def corrected(self) -> Interval:
        """Where a part has enough checks of its own."""
        return Interval(*np.where(self.checks >= FEWEST_CHECKS, self.audited, np.nan))


def break_down(
    parts: Parts, base: Base, tagged: np.ndarray, scores: np.ndarray, audit: Audit, covered: np.ndarray
) -> Breakdown:
    """Return each part's shares. One is corrected by its own checks, and only if the audit speaks for all its texts."""
    members = [rows[base.members[rows]] for rows in parts.rows()]
    checks = np.zeros((len(members), tagged.shape[1]), dtype=int)
    for code in set(parts.codes[audit.rows].tolist()) - {-1}:
        if (covered | ~base.answered)[members[code]].all():
            checks[code] = audit.within(base.answered & (parts.codes == code)).checks
    audited = np.full((3, *checks.shape), np.nan)
    if (checks >= FEWEST_CHECKS).any():
        for code in np.flatnonzero(checks.any(axis=1)):
            shares = base.within(parts.codes == code).corrected(scores, audit)
            audited[:, code] = np.where(checks[code] > 0, shares, np.nan)
    weights = [base.weights[rows] for rows in members]
    texts, weight, effective = np.transpose([(len(each), each.sum(), effective_size(each)) for each in weights])
    counted = np.stack([weighted_shares(tagged[rows], base.weights[rows]) for rows in members], axis=1)
    return Breakdown(parts, texts.astype(int), weight, effective, checks, Interval(*counted), Interval(*audited))


def group_names(cells: pd.Series) -> pd.Series:
    """Return the cells, with the commonest spelling for those that differ only in case, spacing or Unicode form."""
    tidy = {cell: " ".join(cell.split()) for cell in cells.value_counts().index}
    spellings = {value_key(name): name for name in reversed(tidy.values())}
    return cells.map({cell: spellings[value_key(name)] for cell, name in tidy.items()})


def by_value(cells: pd.Series, order: Sequence[str] = ()) -> Parts:
    """Divide the texts by their cells, in the given order or else by name. Blank cells come last."""
    values = group_names(cells)
    names = sorted(
        values.unique(), key=lambda name: (not name, not name.isdigit(), name.isdigit() and len(name), name.casefold())
    )
    names.sort(key=lambda name: order.index(name) if name in order else len(order))
    return Parts([name or BLANK_VALUE for name in names], pd.Index(names, dtype="str").get_indexer(values))
