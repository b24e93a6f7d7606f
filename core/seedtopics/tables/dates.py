"""Dates, as spreadsheets and review sites spell them."""

import re

import numpy as np
import pandas as pd

from seedtopics.tables.numbers import read_numbers

_DAY_AND_MONTH = r"^(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(?:\d{4}|\d{2})$"
# The day is the one that the writer saw, so the time and its zone go.
_TIME = (
    r"(?:^|T|,? (?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp]\.?[Mm]\.?)?"
    r"(?: ?[A-Z]{1,4})?(?: ?[-+]\d\d?:?(?:\d\d)?)?"
)
_EXCEL_EPOCH = pd.Timestamp("1899-12-30")
# Ranges in which a bare number is a day as Excel counts them, or seconds or milliseconds since 1970.
_COUNTS = ((20_000, 80_000, "D", _EXCEL_EPOCH), (3e8, 4e9, "s", "unix"), (3e11, 4e12, "ms", "unix"))


def day_comes_first(cells: pd.Series) -> bool | None:
    """Whether 03/04/2025 is in April, going by the whole column. None if the column does not tell."""
    parts = _days(cells).drop_duplicates().str.extract(_DAY_AND_MONTH).dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    day_first, month_first = bool((first > 12).any()), bool((second > 12).any())
    if day_first != month_first:
        return day_first
    # Only those who put the day first write dots.
    open_to_doubt = (first != second) & (first <= 12) & (second <= 12) & (month_first | (parts[1] != "."))
    return None if open_to_doubt.any() else True


def doubtful_date(cells: pd.Series) -> str:
    """A cell to ask about, from a column whose order is unclear."""
    parts = _days(cells).str.extract(_DAY_AND_MONTH).dropna()[[0, 2]].astype(int)
    return str(cells[((parts <= 12).all(axis=1) & (parts[0] != parts[2])).idxmax()])


def is_count_of_time(cell: str) -> bool:
    """Whether this is a number that `read_dates` takes for a date."""
    is_plain = re.fullmatch(r"[0-9]+(?:[.,][0-9]+)?", cell.strip())
    return bool(is_plain) and any(low <= float(cell.replace(",", ".")) <= high for low, high, *_ in _COUNTS)


def read_dates(cells: pd.Series, day_first: bool) -> np.ndarray:
    """Days, and NaT where a cell is blank or no date."""
    codes, distinct = pd.factorize(_days(cells))
    days = pd.Series(distinct, dtype="str")
    dates = pd.Series(pd.NaT, days.index, "datetime64[us]")
    in_order = days.str.fullmatch(_DAY_AND_MONTH)
    for rows, first in ((in_order, day_first), (~in_order, False)):
        read = pd.to_datetime(days[rows], format="mixed", dayfirst=first, errors="coerce", utc=True)
        dates[rows] = read.dt.tz_localize(None).dt.as_unit("us")
    numbers = read_numbers(days)
    for low, high, unit, origin in _COUNTS:
        rows = numbers.between(low, high)
        dates[rows] = pd.to_datetime(numbers[rows].astype("int64"), unit=unit, origin=origin)
    return np.asarray(dates.where(dates.dt.year.between(1900, 2200)), dtype="datetime64[D]")[codes]


def _days(cells: pd.Series) -> pd.Series:
    days = cells.str.replace(r"^.* on |" + _TIME, "", regex=True).str.strip()
    # pandas would take "now", "today" or a bare time for the day of reading.
    return days.where(days.str.contains(r"\d"), "")
