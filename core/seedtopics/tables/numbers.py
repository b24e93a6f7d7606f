"""Numbers as spreadsheets and review sites write them."""

import numpy as np
import pandas as pd

_SPACE = "[ \xa0\u202f]"
_FIRST_NUMBER = r"((?:^\s*-)?(?:[0-9]{1,3}(?:[., \xa0\u202f][0-9]{3})+(?![0-9])|[0-9]+)(?:[.,][0-9]+)?)"
_SCIENTIFIC = r"\s*-?[0-9](?:[.,][0-9]+)?[eE][-+][0-9]{1,2}\s*"
_HIGHEST_RATING = 10


def read_numbers(cells: pd.Series) -> pd.Series:
    """With a decimal point or a decimal comma. Any other cell gives NaN."""
    return pd.to_numeric(cells.str.strip().str.replace(",", "."), errors="coerce").astype(float)


def without_thousands_marks(cells: pd.Series) -> pd.Series:
    """In a column that shows which mark that is, as "1,250.50" and "1,250,000" do."""
    # Alone, a plain space might be a phone number's.
    if cells.str.contains("[0-9](?:[\xa0\u202f][0-9]{3}| [0-9]{3}[.,][0-9]| 000)", na=False).any():
        is_spaced = cells.str.fullmatch(f"-?[1-9][0-9]{{0,2}}(?:{_SPACE}[0-9]{{3}})+(?:[.,][0-9]+)?", na=False)
        cells = cells.mask(is_spaced, cells.str.replace(_SPACE, "", regex=True))
    for mark, point in (",.", ".,"):
        grouped = rf"-?[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+"
        if cells.str.fullmatch(rf"{grouped}(?:[{point}][0-9]+|[{mark}][0-9]{{3}})", na=False).any():
            is_grouped = cells.str.fullmatch(rf"{grouped}(?:[{point}][0-9]+)?", na=False)
            return cells.mask(is_grouped, cells.str.replace(mark, ""))
    return cells


def may_mark_thousands(cells: pd.Series, mark: str) -> bool:
    """Whether some cells have the mark, and each of those is like "1,250"."""
    marked = cells[cells.str.contains(mark, regex=False, na=False)]
    return bool(len(marked) and marked.str.fullmatch(rf"-?[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}").all())


def first_numbers(cells: pd.Series) -> np.ndarray:
    """Return the first number in each cell ("4,5", "4 stars", "£25,000"), or its count of stars, or else NaN."""
    written = cells.str.translate(str.maketrans("−０１２３４５６７８９．", "-0123456789."))  # noqa: RUF001
    # A spreadsheet's error, such as #DIV/0!, in any language.
    written = written.mask(written.str.match(r"\s*(?:#[^0-9 ]|Err:)"), "")
    found = without_thousands_marks(written.str.extract(_FIRST_NUMBER)[0].str.replace(_SPACE, "", regex=True))
    numbers = read_numbers(found)
    if numbers.max() > _HIGHEST_RATING and may_mark_thousands(found, ","):
        numbers = read_numbers(found.str.replace(",", ""))
    numbers = numbers.mask(written.str.fullmatch(_SCIENTIFIC), read_numbers(written))
    stars = written.str.count("[★⭐*]")
    return np.array(numbers.fillna(stars.where(stars > 0)), dtype=float)
