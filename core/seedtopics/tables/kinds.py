"""What kind of values a column holds, so that a spreadsheet or SPSS gets numbers as numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from seedtopics.tables.cells import NO_VALUE
from seedtopics.tables.numbers import may_mark_thousands, read_numbers, without_thousands_marks

Kind = Literal["text", "integer", "number", "date", "boolean"]
Code = float | str

_NUMBER = r"-?(?:0|[1-9][0-9]{0,10})?(?:[.,][0-9]+)?(?:[eE][-+][0-9]{1,2})?"
# As a number, a code would lose a leading zero, its last digits or a plus sign. A version is no number either.
_CODE = r"0[0-9]+|[0-9]{12,}|\+[0-9]{6,}|[0-9]+\.[0-9]+\.[0-9]+"
_ISO_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?)?"
_NUMERIC_DATE = r"(?:\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}/\d\d?/\d\d?)(?: \d\d?(?::\d\d){1,2})?"
# Excel and SPSS hold every number as a float.
_MOST_EXACT_DIGITS = 15


@dataclass(frozen=True)
class ColumnInfo:
    """What a file said of a column. With no `kind`, its cells decide.

    The rest is SPSS's definition of a variable. `codes` has the code that each labelled cell stands for, and `missing`
    the ranges that are declared missing. `format` is empty for a column that did not come from SPSS.
    """

    kind: Kind | None = None
    name: str = ""
    label: str = ""
    codes: dict[str, Code] | None = None
    value_labels: Sequence[tuple[Code, str]] = ()
    missing: Sequence[tuple[Code, Code]] = ()
    format: str = ""
    measure: str = ""
    width: int = 0

    @property
    def missing_texts(self) -> list[str]:
        return [low for low, _ in self.missing if isinstance(low, str)]

    def is_missing(self, cell: str) -> bool:
        """Return whether the file declares this cell's value missing."""
        if not self.missing:
            return False
        code = (self.codes or {}).get(cell, cell)
        if isinstance(self.missing[0][0], str):
            return any(code == low for low, _ in self.missing)
        number = pd.to_numeric(code, errors="coerce")
        return any(low <= number <= high for low, high in self.missing)


# Of a column that tagging adds, which holds text whatever it looks like.
RESULT_TEXT = ColumnInfo("text", measure="nominal")


def named_kind(header: str) -> Kind | None:
    """Only its name tells version 1.10 from a price."""
    return "text" if "version" in header.casefold() else None


def common_kind(kinds: Iterable[Kind | None]) -> Kind | None:
    found = set(kinds)
    return "number" if found == {"integer", "number"} else found.pop() if len(found) == 1 else None


def own_values(cells: pd.Series, kind: Kind | None) -> pd.Series:
    """Cells that were spelled from values of this kind, as those values again."""
    given = cells.mask(cells == "")
    if kind == "integer":
        return given.astype("Int64")
    if kind == "number":
        return given.astype(float)
    if kind == "date":
        return pd.to_datetime(given, format="ISO8601").dt.as_unit("us")
    return given.map({"true": True, "false": False}).astype("boolean") if kind == "boolean" else cells


def typed_values(cells: pd.Series, kind: Kind | None) -> pd.Series:
    """A column for Excel or SPSS. One of numbers that has a few words too, such as "n/a", holds both."""
    if not pd.api.types.is_string_dtype(cells):
        return cells
    if kind == "integer" and cells.str.len().max() > _MOST_EXACT_DIGITS:
        return cells
    if kind is not None:
        return own_values(cells, kind)
    tidy = without_thousands_marks(cells.astype("str").str.strip())
    given = tidy[tidy != ""]
    if len(given) and given.str.fullmatch(_ISO_DATE).all():
        dates = pd.to_datetime(tidy, format="ISO8601", errors="coerce")
        return dates if dates.count() == len(given) else cells
    if len(given) and given.str.fullmatch(_NUMERIC_DATE).all():
        return _dates_in_evident_order(cells, tidy)
    is_number = tidy.str.fullmatch(_NUMBER) & tidy.str.contains("^-?[.,]?[0-9]")
    words = len(given) - is_number.sum() - given.str.fullmatch(f"{NO_VALUE}|#.+").sum()
    if is_number.sum() <= words or not _are_quantities(given, tidy[is_number]):
        return cells
    numbers = read_numbers(tidy.where(is_number, ""))
    return numbers if is_number.sum() == len(given) else numbers.astype(object).where(is_number, cells)


def _dates_in_evident_order(cells: pd.Series, tidy: pd.Series) -> pd.Series:
    """They stay text if they can be read in two orders, or in none."""
    slashed = tidy.str.replace("[-.]", "/", regex=True)
    clock = ("", " %H:%M", " %H:%M:%S")[slashed.max().count(":")]
    read = (
        pd.to_datetime(slashed, format=day + clock, errors="coerce") for day in ("%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d")
    )
    whole = [dates for dates in read if dates.count() == (tidy != "").sum()]
    return whole[0] if len(whole) == 1 else cells


def _are_quantities(cells: pd.Series, numbers: pd.Series) -> bool:
    # "1,250" may be either of two numbers, and so may "1.250" beside a decimal comma.
    is_unclear = may_mark_thousands(numbers, ",") or (
        may_mark_thousands(numbers, ".") and numbers.str.contains(",", regex=False).any()
    )
    return not (is_unclear or cells.str.fullmatch(_CODE).any())
