"""Regrouping a background variable: merging its values, or cutting a number into bands."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import value_key


@dataclass(frozen=True)
class Grouping:
    """`merged` has the values of each new group, and `others` names the rest, which else stay as they are.

    With `cuts`, each is where a band starts, and `band_names` may name the bands.
    """

    merged: dict[str, list[str]] = field(default_factory=dict)
    others: str = ""
    cuts: list[float] = field(default_factory=list)
    band_names: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        """In their order."""
        if not self.cuts:
            return list(dict.fromkeys(filter(None, [*self.merged, self.others])))
        if len(self.band_names) == len(self.cuts) + 1:
            return self.band_names
        between = (f"{spelled(low)} to under {spelled(high)}" for low, high in pairwise(self.cuts))
        return [f"Under {spelled(self.cuts[0])}", *between, f"{spelled(self.cuts[-1])} and over"]

    def apply(self, cells: pd.Series, numbers: np.ndarray) -> pd.Series:
        """Return the answers' groups. `numbers` are by row. A blank stays one, as does a row with no number to band."""
        if self.cuts:
            bands = np.array(self.names, dtype=object)[np.searchsorted(self.cuts, numbers, side="right")]
            return pd.Series(np.where(np.isnan(numbers), "", bands), dtype="str")
        groups = {value_key(value): name for name, values in self.merged.items() for value in values}
        return cells.map(
            {cell: cell.strip() and groups.get(value_key(cell), self.others or cell) for cell in cells.unique()}
        )


def spelled(number: float) -> str:
    """A year has no comma."""
    return f"{number:,.12g}" if abs(number) >= 10_000 else f"{number:.12g}"


NET_PROMOTER = Grouping(cuts=[7, 9], band_names=["Detractors", "Passives", "Promoters"])


def parse_cuts(typed: str) -> list[float]:
    """A comma parts two numbers, except in one like 25,000."""
    plain = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!,?\d)", lambda found: found[0].replace(",", ""), typed)
    parts = re.split(r"[,;\s]+", plain.strip(",; "))
    if wrong := [part for part in parts if part and not re.fullmatch(r"-?\d*\.?\d+", part)]:
        raise SeedtopicsError(f"“{wrong[0]}” is not a number; write where each band starts, such as 25, 45, 65.")
    return sorted({float(part) for part in parts if part})


def is_out_of_ten(numbers: np.ndarray) -> bool:
    known = numbers[~np.isnan(numbers)]
    return bool(len(known) and known.min() >= 0 and 7 < known.max() <= 10)
