from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics.tables.columns import guess_roles
from seedtopics.tables.dates import day_comes_first, doubtful_date, read_dates
from seedtopics.tables.numbers import read_stars

SPELLINGS = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%d 23:30:00", "%Y-%m-%dT23:30:00.123-05:00", "%Y-%m-%dT00:10:00Z",
    "%d/%m/%Y", "%d.%m.%Y 9:05", "%d-%m-%y", " %d/%m/%Y 11:05 PM ", "%d %B %Y", "%b %d, %Y", "%d-%b-%y",
    "Reviewed in Canada on %B %d, %Y", "%A, %d %B %Y at 14:00", "%Y/%m/%d 3:04:05 pm GMT+1",
    "%a %b %d 10:00:00 +0000 %Y",
]  # fmt: skip


def cells(*written):
    return pd.Series(written, dtype="str")


@given(st.dates(date(2000, 1, 1), date(2030, 12, 31)))
def test_usual_spellings_give_the_same_day(day):
    seconds = (day - date(1970, 1, 1)).days * 86_400 + 5
    counts = [f"{(day - date(1899, 12, 30)).days}.75", str(seconds), f"{seconds}000"]
    assert read_dates(cells(*map(day.strftime, SPELLINGS), *counts), True).tolist() == [day] * (len(SPELLINGS) + 3)
    assert read_dates(cells(day.strftime("%m/%d/%Y")), False).tolist() == [day]


def test_what_is_no_date_is_left_out():
    assert np.isnat(
        read_dates(cells("", "today", "3 days ago", "March 3", "12:30", "5", "31/02/2025", "N/A"), True)
    ).all()


@pytest.mark.parametrize(
    ("written", "day_first"),
    [
        (["03/04/2025", "13/04/2025"], True),
        (["03/04/2025", "4/13/25 10:00"], False),
        (["03.04.2025"], True),
        (["2025-03-04", "", "04/04/2025"], True),
        (["04/04/2025", "03/04/2025"], None),
        (["13/04/2025", "04/13/2025", "03/04/2025"], None),
    ],
)
def test_the_order_of_day_and_month_is_never_guessed(written, day_first):
    assert day_comes_first(cells(*written)) is day_first
    assert day_first is not None or doubtful_date(cells(*written)) == "03/04/2025"


def test_ratings_in_their_usual_spellings():
    written = cells("4", "4,5", "4 stars", "4.0 out of 5", "4/5", "★★★★☆", "Rated 4 of 5", "Stars - 4", "-1", "", "n/a")
    np.testing.assert_array_equal(read_stars(written), [4, 4.5, 4, 4, 4, 4, 4, 4, -1, np.nan, np.nan])
    assert read_stars(pd.Series(["４．５"], dtype="str")) == [4.5]


def test_worded_dates_and_ratings_are_found():
    frame = pd.DataFrame({"sentiment": ["bad"], "Posted": ["3 March 2025"], "Stars": ["4/5"], "text": ["Far too loud"]})
    assert (guess_roles(frame).date, guess_roles(frame).rating) == ("Posted", "Stars")
