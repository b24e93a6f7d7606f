"""Reading a column as dates, as spreadsheets, forms and review sites spell them."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache

import numpy as np
import pandas as pd

from seedtopics.tables.dictionary.description import Correction, Description, Doubt
from seedtopics.tables.numbers import read_numbers

_DAY_AND_MONTH = r"^(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(?:\d{4}|\d{2})$"
_YEAR = r"(?:19|20|21)\d\d"
_YEAR_FIRST = rf"^\D*({_YEAR}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?:\D.*)?$"
_YEAR_LAST = r"^\D*(\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d))(?:[^\d:].*)?$"
# The day is the one that the writer saw, so the time and its zone go.
_TIME = (
    r"(?:^|T|,? (?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp]\.? ?[Mm]\.?)?"
    r"(?: ?[A-Z]{1,4})?(?: ?[-+]\d\d?:?(?:\d\d)?)?"
)
# A date with a month's name, without the words around it.
_WORDED = re.compile(
    rf"\b\d\d?\D{{1,12}}(?:\d\d?\D{{1,7}})?\D{{0,12}}{_YEAR}|{_YEAR}\D{{1,20}}\d\d?|[^\W\d]\S* (?:de )?{_YEAR}"
)
# Arabic-Indic, Persian, Devanagari and full-width digits, the marks of a line's direction, and unbreakable spaces.
_PLAIN_SIGNS = {zero + n: str(n) for zero in (0x660, 0x6F0, 0x966, 0xFF10) for n in range(10)}
_PLAIN_SIGNS |= {0x200E: "", 0x200F: "", 0xA0: " ", 0x202F: " "}
# dateparser's names for the languages on offer. Where two spell different months alike, the first wins.
_LANGUAGES = [
    "en", "de", "fr", "es", "it", "pt", "nl", "ca", "pl", "cs", "ru", "uk", "sv", "da", "nb", "fi", "et", "lt", "hu",
    "ro", "tr", "el", "id", "vi", "sr-Cyrl", "sr-Latn", "ar", "he", "hi", "fa", "zh", "ja", "ko",
]  # fmt: skip
_EXCEL_EPOCH = pd.Timestamp("1899-12-30")
# Ranges in which a bare number is a day as Excel counts them, or seconds or milliseconds since 1970.
_COUNTS = ((20_000, 80_000, "D", _EXCEL_EPOCH), (3e8, 4e9, "s", "unix"), (3e11, 4e12, "ms", "unix"))
# Reading a month's name takes milliseconds, so a column is given up after this many failures in a row.
_MOST_FAILURES = 20
_MOST_UNREAD = 0.1


def describe_dates(counts: Mapping[str, int], correction: Correction) -> Description:
    """Describe a column of dates, from how often it has each cell that is not blank."""
    cells, sizes = pd.Series(list(counts), dtype="str"), np.array(list(counts.values()), dtype=int)
    evident, doubtful = _order_of_day_and_month(cells)
    day_first = correction.day_first if doubtful else evident
    if doubtful and day_first is None:
        return Description("date", doubt=Doubt("day first", f"“{doubtful}” could have the day or the month first"))
    dates = read_dates(cells, day_first is not False)
    if (is_unread := np.isnat(dates)).all():
        return Description("date", doubt=Doubt("column", "no cell is a date"))
    doubt, failed = None, is_unread & cells.str.contains(r"\d").to_numpy() & (cells.str.len() > 5).to_numpy()
    if sizes[failed].sum() > max(1, _MOST_UNREAD * sizes.sum()):
        words = f"{sizes[failed].sum():,} cells such as “{cells[failed].iloc[0][:40]}” cannot be read as dates"
        doubt = Doubt("column", words)
    span = f"{dates[~is_unread].min().item():%d %b %Y} to {dates[~is_unread].max().item():%d %b %Y}"
    missing = dict(zip(cells[is_unread], sizes[is_unread].tolist(), strict=True))
    return Description("date", missing=missing, day_first=day_first, span=span, doubt=doubt)


def _order_of_day_and_month(cells: pd.Series) -> tuple[bool | None, str]:
    """Return whether the column shows that 03/04/2025 is in April, and a cell to ask about if it leaves that open."""
    parts = _days(cells).drop_duplicates().str.extract(_DAY_AND_MONTH).dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    day_first, month_first = bool((first > 12).any()), bool((second > 12).any())
    if day_first != month_first:
        return day_first, ""
    # Only those who put the day first write dots.
    open_to_doubt = (first != second) & (first <= 12) & (second <= 12) & (month_first | (parts[1] != "."))
    return None, str(cells[open_to_doubt.idxmax()]) if open_to_doubt.any() else ""


def read_dates(cells: pd.Series, day_first: bool) -> np.ndarray:
    """Return days, and NaT where a cell is blank or no date."""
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
    worded = dates.isna() & days.str.contains(_YEAR) & ~days.str.fullmatch(r"[-/.:\d ]*") & (days.str.len() < 100)
    dates[worded] = pd.Series(_in_any_language(days[worded].tolist()), days.index[worded], "datetime64[us]")
    return np.asarray(dates.where(dates.dt.year.between(1900, 2200)), dtype="datetime64[D]")[codes]


def _in_any_language(days: Sequence[str]) -> list[datetime | None]:
    found, failures = list[datetime | None](), 0
    for day in days:
        worded = _WORDED.search(day) if failures < _MOST_FAILURES else None
        found.append(_parsed(worded[0]) if worded else None)
        failures = 0 if found[-1] else failures + 1
    return found


@lru_cache(maxsize=20_000)
def _parsed(worded: str) -> datetime | None:
    import dateparser

    settings = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"], "PREFER_DAY_OF_MONTH": "first"}
    settings |= {"RELATIVE_BASE": datetime(2000, 1, 1), "RETURN_AS_TIMEZONE_AWARE": False}  # type: ignore[dict-item]
    found: datetime | None = dateparser.parse(worded, languages=_LANGUAGES, settings=settings)
    return found if found and str(found.year) in worded else None


def _days(cells: pd.Series) -> pd.Series:
    """Return the cells without their times and, where a date is in numbers, without anything else."""
    days = cells if cells.str.isascii().all() else cells.str.translate(_PLAIN_SIGNS)
    days = days.str.replace(_YEAR_FIRST, r"\1-\2-\3", regex=True).str.replace(_YEAR_LAST, r"\1", regex=True)
    days = days.str.replace(r"^.* on |" + _TIME, "", regex=True).str.strip()
    # pandas would take "now", "today" or a bare time for the day of reading.
    return days.where(days.str.contains(r"\d"), "")
