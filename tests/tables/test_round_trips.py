"""A random survey, written in any format and read again, has the same dictionary and figures."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from pspp import read_with_pspp, run_pspp

from seedtopics.tables.export import write_table_bytes, write_tables
from seedtopics.tables.reader import TableReader, open_table
from seedtopics.tables.roles import ColumnRoles

FORMATS = [".csv", ".xlsx", ".parquet", ".sav"]
SATISFIED = ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"]
# Each scale's codes, its labels, and whether its lowest code is the best.
SCALES = [
    (range(1, 6), dict(enumerate(SATISFIED, 1)), False),
    (range(1, 6), dict(enumerate(SATISFIED[::-1], 1)), True),
    (range(11), {0: "Not at all likely", 10: "Extremely likely"}, False),
    (range(11), {0: "Never in my life", 10: "From the rooftops"}, False),
    (range(1, 8), {1: "Excellent", 7: "Terrible"}, True),
    (range(-2, 3), {}, False),
]
NO_ANSWERS = [(99, "Don't know"), (-9, None), (98, "Routed past"), (12, None)]


def random_survey(seed, folder):
    """Return a survey as an SPSS file's table, with its true ratings, dates and weights."""
    random, rows = np.random.default_rng(seed), int(np.random.default_rng(seed).choice([8, 60]))
    (codes, labels, low_is_best), (code, label) = SCALES[seed % 6], NO_ANSWERS[random.integers(4)]
    ratings = np.r_[codes[0], codes[-1], code, np.nan, random.choice(codes, rows - 4)]
    days, weights = np.datetime64("2025-01-01") + random.integers(0, 300, rows), random.lognormal(0, 0.5, rows).round(3)
    frame = pd.DataFrame({"id": np.arange(rows), "q1": ratings, "day": days.astype(object), "wt": weights})
    frame["text"], frame["via"] = "Some words", ["App", "App;Shop", *random.choice(["Shop", "Shop;Web"], rows - 2)]
    described = {
        "variable_value_labels": {"q1": labels | ({code: label} if label else {})},
        "missing_ranges": {"q1": [code]},
    }
    pyreadstat.write_sav(frame, folder / "in.sav", **described)
    return open_table(folder / "in.sav").read(), np.where(ratings == code, np.nan, ratings), low_is_best, days, weights


def read_back(table, suffix):
    return TableReader(write_table_bytes(table, suffix), f"table{suffix}").read()


@pytest.mark.parametrize("seed", range(18))
def test_any_two_formats_in_a_row_keep_the_dictionary_and_the_figures(seed, tmp_path):
    table, ratings, low_is_best, days, weights = random_survey(seed, tmp_path)
    roles = ColumnRoles("text")
    for place, suffix in enumerate(FORMATS):
        for read in (first := read_back(table, suffix), read_back(first, FORMATS[(place + seed) % 4])):
            rating = roles.column(read, "q1", "rating")
            np.testing.assert_array_equal(rating.numbers, ratings)
            assert (rating.description.doubt, rating.description.low_is_best) == (None, low_is_best)
            np.testing.assert_array_equal(roles.column(read, "day", "date").dates, days)
            np.testing.assert_array_equal(roles.column(read, "wt", "weight").numbers, weights)
            kinds = [roles.column(read, name).description.kind for name in ("id", "day", "wt", "via")]
            assert kinds == ["id", "date", "weight", "several answers"]


def test_spss_gets_numbers_with_missing_codes(tmp_path):
    rows = ['4,Good,"1,873"', 'Don\'t know,Very poor,"0,512"', '5,n/a,"1,002"', '99,Fair,"0,940"']
    write_tables(
        [TableReader("\n".join(["stars,quality,weight", *rows]).encode(), "t.csv").read()], out := tmp_path / "o.sav"
    )
    values, _ = read_with_pspp(out)
    assert values.to_numpy().tolist() == [
        ["4", "4", "1.873"],
        ["100", "1", "0.512"],
        ["5", "99", "1.002"],
        ["99", "3", "0.94"],
    ]
    printed = run_pspp(tmp_path, "GET FILE='o.sav'.\nDESCRIPTIVES stars quality /STATISTICS=MEAN.\nDISPLAY DICTIONARY.")
    assert all(words in printed for words in ("stars,2,4.50", "quality,3,2.67", "Ordinal", "Don't know"))
