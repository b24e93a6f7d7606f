import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import SeedtopicsError
from seedtopics.analysis.variables import NET_PROMOTER, Grouping, is_out_of_ten, parse_cuts
from seedtopics.tables.dictionary.column import Column
from seedtopics.text.non_answers import commonest_short_answers, without_non_answers


def regrouped(grouping, cells):
    cells = pd.Series(cells, dtype="str")
    return list(grouping.apply(cells, Column("", cells, use="rating").numbers))


def test_values_merge_whatever_their_case_and_a_blank_stays_one():
    cells, merged = ["England", " wales", "Peru", " "], {"UK": ["england", "Wales"]}
    assert regrouped(Grouping(merged), cells) == ["UK", "UK", "Peru", ""]
    assert regrouped(Grouping(merged, "Other"), cells) == ["UK", "UK", "Other", ""]


@given(st.sets(st.integers(-5, 50), min_size=1, max_size=4), st.lists(st.integers(0, 60), min_size=1, max_size=9))
def test_bands_are_those_of_pandas(cuts, numbers):
    grouping = Grouping(cuts=parse_cuts(", ".join(map(str, cuts))))
    expected = pd.cut(numbers, [-np.inf, *sorted(cuts), np.inf], right=False, labels=grouping.names)
    assert regrouped(grouping, [*map(str, numbers), "Rather not say", "-99"]) == [*expected, "", ""]


@pytest.mark.parametrize(
    "cells", [["£950", "£25,000"], ["950.50", "1,250,000.00"], ["950,5", "25.000,00 €"], ["950 kr", "25 500 kr"]]
)
def test_sums_of_money_fall_in_their_bands(cells):
    assert regrouped(Grouping(cuts=parse_cuts("25,000")), cells) == ["Under 25,000", "25,000 and over"]


def test_cuts_that_are_no_numbers_are_refused():
    with pytest.raises(SeedtopicsError, match="“18-24” is not a number"):
        parse_cuts("18-24, 25")


def test_only_a_rating_out_of_ten_has_promoters():
    cells = [*map(str, range(10)), "10 - Extremely likely"]
    assert regrouped(NET_PROMOTER, cells) == ["Detractors"] * 7 + ["Passives"] * 2 + ["Promoters"] * 2
    assert [is_out_of_ten(np.arange(top + 1.0)) for top in (5, 10, 100)] == [False, True, False]


def test_non_answers_are_offered_and_matched_whatever_their_case_and_punctuation():
    cells = ["N/A", "n/a.", "N/A", "-", "-", "...", "Nothing at all was wrong", "Nothing at all was wrong", "Nothing"]
    assert commonest_short_answers(cells, 5) == {"N/A": 3, "-": 2}
    assert without_non_answers(cells, ["na", "-", "nothing"]) == [*[""] * 5, *cells[5:8], ""]
