"""Shares within the parts of the texts: a background variable's values, or periods."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.shares import FEWEST_CHECKS, Audit, Base
from seedtopics.analysis.intervals import Interval, effective_size, shares_and_sizes, wilson
from seedtopics.tables.cells import value_key

BLANK_VALUE = "(blank)"


@dataclass(frozen=True)
class Parts:
    """Named sets of texts, which overlap if a text has several answers. `rows` has each one's, of `size` in all."""

    names: list[str]
    rows: list[np.ndarray]
    size: int

    @classmethod
    def of(cls, names: list[str], codes: np.ndarray, rows: np.ndarray | None = None) -> "Parts":
        """Return the parts in which each text is at its code's place in `names`, or in none at -1.

        With `rows`, each code is for that row, which may have several.
        """
        rows = np.arange(len(codes)) if rows is None else rows
        order = np.argsort(codes, kind="stable")
        members = np.split(rows[order], np.searchsorted(codes[order], np.arange(len(names))))[1:]
        return cls(names, [np.unique(each) for each in members], rows.max(initial=-1) + 1)

    def within(self, wanted: np.ndarray) -> "Parts":
        """Return the parts of these rows alone, without those that have none of them."""
        kept = [(name, rows[wanted[rows]]) for name, rows in zip(self.names, self.rows, strict=True)]
        return Parts([name for name, rows in kept if len(rows)], [rows for _, rows in kept if len(rows)], self.size)

    def any_of(self, parts: Iterable[int]) -> np.ndarray:
        """Return whether each text is in any of these parts."""
        found = np.zeros(self.size, dtype=bool)
        for part in parts:
            found[self.rows[part]] = True
        return found

    @cached_property
    def all(self) -> np.ndarray:
        return self.any_of(range(len(self.names)))

    @property
    def overlap(self) -> bool:
        return sum(map(len, self.rows)) > self.all.sum()

    def against_rest(self, part: int) -> "Parts":
        rest = np.flatnonzero(self.all & ~self.any_of([part]))
        return Parts([self.names[part], "the rest"], [self.rows[part], rest], self.size)


@dataclass(frozen=True)
class Breakdown:
    """Shares by part. `checks` and the shares are (parts, stubs), and the other arrays are by part.

    The intervals of `counted` allow for chance in who wrote, and not for the tagger's mistakes. `audited` allows for
    both. It is NaN where a part has no checks, and everywhere if none has enough.
    `rest` is the share in all the texts outside a part, whose effective size is `rest_effective`.
    `sizes` are those of plain samples as precise as each share. A stub's `efficiency` is under 1 if weights go with it.
    """

    parts: Parts
    texts: np.ndarray
    weight: np.ndarray
    effective: np.ndarray
    checks: np.ndarray
    counted: Interval
    audited: Interval
    rest: np.ndarray
    rest_effective: np.ndarray
    sizes: np.ndarray
    efficiency: np.ndarray

    @property
    def names(self) -> list[str]:
        return self.parts.names


def break_down(
    parts: Parts, base: Base, tagged: np.ndarray, scores: np.ndarray, audit: Audit, covered: np.ndarray
) -> Breakdown:
    """Return each part's shares. One is corrected by its own checks, and only if the audit speaks for all its texts."""
    members = [rows[base.members[rows]] for rows in parts.rows]
    checks = np.zeros((len(members), tagged.shape[1]), dtype=int)
    is_audited, is_spoken_for = np.isin(np.arange(parts.size), audit.rows), covered | ~base.answered
    for part, rows in enumerate(members):
        if is_audited[rows].any() and is_spoken_for[rows].all():
            checks[part] = audit.within(base.answered & parts.any_of([part])).checks
    audited = np.full((3, *checks.shape), np.nan)
    if (checks >= FEWEST_CHECKS).any():
        for part in np.flatnonzero(checks.any(axis=1)).tolist():
            shares = base.within(parts.any_of([part])).corrected(scores, audit)
            audited[:, part] = np.where(checks[part] > 0, shares, np.nan)
    weights = [base.weights[rows] for rows in members]
    texts, weight, effective = np.transpose([(len(each), each.sum(), effective_size(each)) for each in weights])
    shares, sizes = np.stack([shares_and_sizes(tagged[rows], base.weights[rows]) for rows in members], axis=1)
    counted = wilson(np.nan_to_num(shares) * sizes, sizes)
    everyone = base.weights * (parts.all & base.members)
    others = np.maximum(everyone.sum() - weight, 1e-300)
    rest = ((everyone @ tagged - weight[:, None] * np.nan_to_num(counted[0])) / others[:, None]).clip(0, 1)
    rest_squares = everyone @ everyone - np.array([each @ each for each in weights])
    rest_effective = np.where(texts < (parts.all & base.members).sum(), others**2 / np.maximum(rest_squares, 1e-300), 0)
    # A part that happens to have none of a topic's heavy texts cannot show that they are heavy.
    efficiency = shares_and_sizes(tagged, everyone)[1] / max(effective_size(everyone), 1e-300)
    sizes = np.minimum(sizes, effective[:, None] * efficiency).clip(min=1e-9)
    shares_by_part = Interval(*counted), Interval(*audited)
    return Breakdown(
        parts, texts.astype(int), weight, effective, checks, *shares_by_part, rest, rest_effective, sizes, efficiency
    )


def group_names(cells: pd.Series) -> pd.Series:
    """Return the cells, with the commonest spelling for those that differ only in case, spacing or Unicode form."""
    tidy = {cell: " ".join(cell.split()) for cell in cells.value_counts().index}
    spellings = {value_key(name): name for name in reversed(tidy.values())}
    return cells.map({cell: spellings[value_key(name)] for cell, name in tidy.items()})


def by_value(cells: pd.Series, order: Sequence[str] = ()) -> Parts:
    """Divide the texts by their answers, which are under rows' numbers, in the given order or else by name."""
    values = group_names(cells)
    names = sorted(
        values.unique(), key=lambda name: (not name, not name.isdigit(), name.isdigit() and len(name), name.casefold())
    )
    names.sort(key=lambda name: order.index(name) if name in order else len(order))
    codes = pd.Index(names, dtype="str").get_indexer(values)
    return Parts.of([name or BLANK_VALUE for name in names], codes, cells.index.to_numpy())
