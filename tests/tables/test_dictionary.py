"""What a column is taken to mean."""

import numpy as np
import pandas as pd
import pytest

from seedtopics.tables.dictionary.column import Column
from seedtopics.tables.dictionary.description import Correction
from seedtopics.tables.kinds import ColumnInfo
from seedtopics.tables.roles import guess_text_column

N = np.nan


def column(written, name="q", use="rating", info=None, times=10, **correction):
    cells = pd.Series(written.split("; ") * times, dtype="str")
    return Column(name, cells, info or ColumnInfo(), Correction(**correction), use)


def numbers(found):
    assert found.description.doubt is None
    return found.numbers[: len(found.cells) // 10]


@pytest.mark.parametrize(
    "scale",
    [
        "Very dissatisfied; Dissatisfied; Neutral; Satisfied; Very satisfied",
        "Extremely dissatisfied; Somewhat dissatisfied; Neither satisfied nor dissatisfied; Somewhat satisfied; "
        "Extremely satisfied",
        "Not at all satisfied; Slightly satisfied; Moderately satisfied; Very satisfied; Completely satisfied",
        "Very unsatisfied; Unsatisfied; Satisfied; Very satisfied",
        "STRONGLY_DISAGREE; DISAGREE; UNDECIDED; AGREE; STRONGLY_AGREE",
        "Strongly disagree; Disagree; Somewhat disagree; Neither agree nor disagree; Somewhat agree; Agree; "
        "Strongly agree",
        "Strongly disagree; Disagree; Slightly disagree; Slightly agree; Agree; Strongly agree",
        "Not at all likely; Not so likely; Somewhat likely; Very likely; Extremely likely",
        "Extremely unlikely; Unlikely; Neither likely nor unlikely; Likely; Extremely likely",
        "Definitely would not; Probably wouldn’t; Might or might not; Probably would; Definitely would",
        "Poor; Fair; Good; Very good; Excellent",
        "Terrible; Poor; Average; Very good; Excellent",
        "Very poor; Poor; Neither good nor poor; Good; Very good",
        "Poor; Below average; Average; Above average; Excellent",
        "Poor; Fair; Good; Excellent",
        "Very difficult; Difficult; Neither easy nor difficult; Easy; Very easy",
        "Sehr unzufrieden; Eher unzufrieden; Teils/teils; Eher zufrieden; Sehr zufrieden",
        "Pas du tout satisfait; Plutôt pas satisfait; Plutôt satisfait; Très satisfait",
        "Muy insatisfecho; Insatisfecho; Neutral; Satisfecho; Muy satisfecho",
        "ONE; TWO; THREE; FOUR; FIVE",
        "One star; Two stars; Three stars",
        "1 star; 2 stars; 3 stars; 4 stars; 5 stars",
        "★☆☆; ★★☆; ★★★",
        "Very poor; 2; 3; 4; Very good",
        "Strongly disagree; 2; 3; Neutral; 5; 6; Strongly agree",
        "1.0 out of 5 stars; 4/10; 3/5; 80/100",
    ],
)
def test_the_usual_scales_are_read_in_order_beside_a_dont_know(scale):
    found = column(f"{scale}; Don’t know")
    np.testing.assert_array_equal(numbers(found), [*range(1, scale.count(";") + 2), N])
    assert (found.description.low_is_best, found.description.left_out) == (False, "10 Don’t know")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Satisfied; Very satisfied", [4, 5]),
        ("Very dissatisfied; Neutral; Very satisfied", [1, 3, 5]),
        ("Not at all likely; 3; 6; 8; Extremely likely", [0, 3, 6, 8, 10]),
        ("5; 7; 9; Extremely likely", [5, 7, 9, 10]),
        ("1; 5; 97; 98; 99; 999; -9; -99; -1; 99.0", [1, 5, *[N] * 8]),
        ("0; 10; 99; -1; #N/A; n/a", [0, 10, *[N] * 4]),
        ("-2; -1; 0; 1; 2; -9", [-2, -1, 0, 1, 2, N]),
        ("35; 72; 99; 100; 999; -1", [35, 72, 99, 100, N, N]),
        ("1 Poor; 2 Fair; 3 Not sure; 4 Good; 5 Excellent; 6 Not applicable", [1, 2, 3, 4, 5, N]),
        ("1; 2; 3; 4; 5; see my comment", [1, 2, 3, 4, 5, N]),
        ("0; 3; 5; 9; 10", [0, 3, 5, 9, 10]),
    ],
)
def test_gaps_ends_and_codes_for_no_answer(written, expected):
    np.testing.assert_array_equal(numbers(column(written)), expected)


def test_no_star_is_no_rating():
    np.testing.assert_array_equal(numbers(column("0; 1; 5", "Star rating")), [N, 1, 5])


@pytest.mark.parametrize(
    ("written", "about", "correction", "expected"),
    [
        ("Grim; Meh; Jolly", "order", {"order": ["grim", "Meh", "Jolly"]}, [1, 2, 3]),
        ("Never; 1; 2; 3; Always", "order", {"order": ["Never", "1", "2", "3", "Always"]}, [0, 1, 2, 3, 4]),
        (
            "Poor; 2; 3; Good; Pass",
            "order",
            {"order": ["Poor", "2", "3", "Good"], "missing": ["pass"]},
            [1, 2, 3, 4, N],
        ),
        ("1; 2; 3; 4; 5; 9", "stray value", {"missing": ["9"]}, [1, 2, 3, 4, 5, N]),
        ("1; 2; 3; 4; 5; 9", "stray value", {"is_nps": True}, [1, 2, 3, 4, 5, 9]),
        ("1; 2; 3; 4; 5; 55", "stray value", {"missing": ["55"]}, [1, 2, 3, 4, 5, N]),
        ("1 Gold; 2 Silver; 3 Bronze", "best end", {"low_is_best": True}, [1, 2, 3]),
        ("1 Gold; 2 Silver; 3 Bronze", "best end", {"order": ["Bronze", "Silver", "Gold"]}, [1, 2, 3]),
    ],
)
def test_what_cannot_be_told_is_asked_and_can_be_settled(written, about, correction, expected):
    assert column(written).description.doubt.about == about
    np.testing.assert_array_equal(numbers(settled := column(written, **correction)), expected)
    assert settled.description.low_is_best == ("Gold" in written)


@pytest.mark.parametrize("written", ["0E+00; 9E+00; 1E+01; 9.9E+01", "0.000e+00; 9.000e+00; 1.000e+01; 9.900e+01"])
def test_ratings_may_be_in_scientific_notation(written):
    assert column(written, use=None).kind == "scale"
    np.testing.assert_array_equal(numbers(column(written)), [0, 9, 10, N])


def test_the_sum_in_a_row_of_totals_is_asked_about():
    assert column("1; 2; 3; 4; 5; " * 4 + "99; 159", times=1).description.doubt.about == "stray value"


def test_a_value_that_the_given_scale_lacks_is_named():
    assert column("Grim; Meh; Jolly", order=["Grim", "Jolly"]).description.doubt.words.endswith("lacks “Meh”")


@pytest.mark.parametrize(
    ("written", "codes", "line"),
    [
        ("1 - Very poor; 3; 5 - Very good; Don't know", None, "1 Very poor to 5 Very good; 10 Don't know left out"),
        ("1 = Excellent; 2; 5 = Poor", None, "1 Excellent to 5 Poor, where 1 is best"),
        ("1; 3; 5; 99 = Don't know", None, "1 to 5, where 5 is best; 10 “99 = Don't know” left out"),
        ("1; 4 stars; 98", None, "1 to 4, where 4 is best; 10 coded 98 left out"),
        ("Agree", {"Agree": 1.0, "Disagree": 2.0, "Refused": 9.0}, "1 Agree to 2 Disagree, where 1 is best"),
        ("0 Awful; 1", {"0 Awful": 1.0, "1": 2.0, "2 Best": 3.0}, "0 Awful to 2 Best"),
    ],
)
def test_a_scale_is_described_in_a_line(written, codes, line):
    assert column(written, info=ColumnInfo(codes=codes)).description.line("Rating") == f"Rating: {line}"


@pytest.mark.parametrize(
    ("name", "label", "written", "is_nps"),
    [
        ("NPS", "", "9; 10", True),
        ("likelyToRecommend", "", "0; 8", True),
        ("Q1", "Würden Sie uns weiterempfehlen?", "0; 10", True),
        ("ease_of_assembly", "", "0; 10", False),
        ("recommend", "", "1; 5", False),
    ],
)
def test_only_a_likelihood_to_recommend_has_a_net_promoter_score(name, label, written, is_nps):
    assert column(written, name, info=ColumnInfo(label=label)).description.is_nps == is_nps


@pytest.mark.parametrize(
    ("written", "weights"),
    [("0,875;  1,250; 2; ", [0.875, 1.25, 2, N]), ("950.5; 1,250.5; 1e-3; #N/A", [950.5, 1250.5, 0.001, N])],
)
def test_weights_are_read_as_spreadsheets_save_them(written, weights):
    np.testing.assert_array_equal(numbers(column(written, use="weight")), weights)


@pytest.mark.parametrize(
    ("written", "cause"),
    [("1; -2; inf", "unlike “-2” and “inf”"), ("0; ", "no weight is above 0"), ("950; 1,250", "“1,250” could be")],
)
def test_bad_weights_are_named(written, cause):
    assert cause in column(written, use="weight").description.doubt.words


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        (["App", "Web;App"], ["App", "Web", "App"]),
        (["App|Shop", "Web|App"], ["App", "Shop", "Web", "App"]),
        (["App, Shop (own, franchise)", "App", "Shop (own, franchise), by post"], None),
        (["['App', 'Web']", "['Web']", "['App']"], ["App", "Web", "Web", "App"]),
        (["Leeds, UK", "York, UK", "Lyon, France"], "as they are"),
        (["Yes, always", "Yes, sometimes", "Yes", "No"], "as they are"),
        (["1,5", "2", "2,5", "1", "5"], "as they are"),
    ],
)
def test_several_answers_are_told_from_one_with_a_comma(cells, answers):
    shop = "Shop (own, franchise)"
    expected = cells if answers == "as they are" else answers or ["App", shop, "App", shop, "by post"]
    assert list(Column("q", pd.Series(cells, dtype="str"), use="group").answers) == expected


def test_a_columns_kind():
    rows = range(90)
    kinds = {
        "Response ID": ([f"R_{n}" for n in rows], "id"),
        "order id": ([str(n) for n in rows], "number"),
        "wt": ([f"1,{n + 100}" for n in rows], "weight"),
        "Marca temporal": ([f"2025/01/{n % 28 + 1} 1:10:30 a. m. GMT-5" for n in rows], "date"),
        "price": ([str(40_000 + n) for n in rows], "number"),
        "q1": (["Agree", "Disagree", "Don't know"] * 30, "scale"),
        "site": (["Branch 1", "Branch 2"] * 45, "one answer"),
        "why": ([f"It was good, on {n} of our visits in 2025." for n in rows], "text"),
    }
    found = {name: Column(name, pd.Series(cells, dtype="str")).description.kind for name, (cells, _) in kinds.items()}
    assert found == {name: kind for name, (_, kind) in kinds.items()}


def test_a_few_remarks_outweigh_addresses_and_timestamps():
    frame = pd.DataFrame({"where": [f"{n} Long Road, Sampletown, ST 100{n}, United States" for n in range(12)]})
    frame["said"] = [f"The parcel came {n} days late, and it was dented." if n % 3 == 0 else "" for n in range(12)]
    assert guess_text_column(frame.astype("str")) == "said"
