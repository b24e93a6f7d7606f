from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics.tables.dictionary.column import Column
from seedtopics.tables.dictionary.dates import read_dates
from seedtopics.tables.numbers import first_numbers
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import guess_roles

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


THIRD_OF_OCTOBER = [
    "3. Oktober 2025", "Fr., 3. Okt. 2025 um 10:20", "Rezension aus Deutschland vom 3. Oktober 2025",
    "3 oct. 2025 à 10h20", "Commenté en France le 3 octobre 2025", "viernes, 3 de octubre de 2025", "3 ott 2025",
    "3 de out. de 2025", "3 oktober 2025 om 9:05", "3 d’octubre de 2025", "3 października 2025", "3. října 2025",
    "3 октября 2025 г.", "3 жовтня 2025 р.", "3 okt. 2025 kl. 10.20", "3. lokakuuta 2025", "3. oktoober 2025",
    "2025 m. spalio 3 d.", "2025. október 3.", "2025. 10. 03. 10:20", "3 octombrie 2025", "3 Ekim 2025",
    "3 Οκτωβρίου 2025", "3 tháng 10, 2025", "3. октобар 2025.", "٣ أكتوبر ٢٠٢٥", "3 באוקטובר 2025", "3 अक्तूबर 2025",
    "۳ اکتبر ۲۰۲۵", "2025年10月3日 下午3:04", "2025년 10월 3일", "2025. 10. 3 오후 3:04:05",
    "2025/10/03 1:10:30 p. m. GMT-5", "2025/10/03 3:04:05 μ.μ. EET", "3/10/2025 10.20.30", "03.10.2025, 10:20 Uhr",
]  # fmt: skip


def test_dates_are_read_in_every_language_and_as_forms_write_them():
    read = dict(zip(THIRD_OF_OCTOBER, read_dates(cells(*THIRD_OF_OCTOBER), True).tolist(), strict=True))
    assert {cell: day for cell, day in read.items() if day != date(2025, 10, 3)} == {}


def test_a_column_of_which_many_dates_cannot_be_read_gives_none():
    found = Column("when", cells(*["2025-01-03"] * 8, "1404/01/03", "1404/01/04"), use="date").description
    assert found.doubt.words == "2 cells such as “1404/01/03” cannot be read as dates"


def test_what_is_no_date_is_left_out():
    assert np.isnat(
        read_dates(cells("", "today", "3 days ago", "March 3", "12:30", "5", "31/02/2025", "N/A"), True)
    ).all()


@pytest.mark.parametrize(
    ("written", "day_first"),
    [
        (["03/04/2025", "13/04/2025"], True),
        (["03/04/2025", "4/13/25 10:00"], False),
        (["03.04.2025"], None),
        (["2025-03-04", "", "04/04/2025"], None),
        (["04/04/2025", "03/04/2025"], "ask"),
        (["13/04/2025", "04/13/2025", "03/04/2025"], "ask"),
    ],
)
def test_the_order_of_day_and_month_is_never_guessed(written, day_first):
    found = Column("when", cells(*written), use="date").description
    assert ("ask" if found.doubt and "“03/04/2025”" in found.doubt.words else found.day_first) == day_first


def test_ratings_in_their_usual_spellings():
    written = cells("4", "4,5", "4 stars", "4.0 out of 5", "4/5", "★★★★☆", "Rated 4 of 5", "Stars - 4", "-1", "", "n/a")
    np.testing.assert_array_equal(first_numbers(written), [4, 4.5, 4, 4, 4, 4, 4, 4, -1, np.nan, np.nan])
    assert first_numbers(pd.Series(["４．５"], dtype="str")) == [4.5]


def test_worded_dates_and_ratings_are_found():
    frame = pd.DataFrame({"sentiment": ["bad"], "Posted": ["3 March 2025"], "Stars": ["4/5"], "text": ["Far too loud"]})
    roles = guess_roles(Table.of(frame))
    assert (roles.date, roles.rating) == ("Posted", "Stars")
