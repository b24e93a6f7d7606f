"""Files as people really have them, from `tag` to a figure. Each once gave a wrong one."""

from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

FAULTS = Path(__file__).parents[1] / "faults"


@pytest.fixture
def tag(run):
    def tag(fault, *options, out="tagged.csv"):
        given, codebook = (next((FAULTS / fault).glob(f"{stem}.*")) for stem in ("input", "codebook"))
        status, _, err = run("tag", given, "--codebook", codebook, "--preset", "fast", "--out", out, *options)
        assert status == 0, err
        return err

    return tag


@pytest.fixture
def report(run):
    def report(*options, tagged="tagged.csv"):
        status, _, err = run("report", tagged, "--out", "figures.csv", *options)
        assert status == 0, err
        figures = pd.read_csv("figures.csv", keep_default_na=False).set_index(["figure", "topic", "value"])
        return {key: (row.base, round(row.estimate, 2)) for key, row in figures.iterrows()}, err

    return report


RATING, NPS = ("rating", "", ""), ("nps", "", "")


@pytest.mark.parametrize("out", ["tagged.csv", "tagged.sav"])
@pytest.mark.parametrize(
    ("fault", "column", "rating", "nps", "said"),
    [
        ("rating-dont-know-codes", "satisfaction", (21, 3.19), None, "2 coded 98 and 1 coded 97 left out"),
        ("rating-ends-in-words", "recommend", (24, 6.42), (24, -12.5), "0 Not at all likely to 10 Extremely likely"),
        ("rating-word-scale", "satisfaction", (24, 2.83), None, "1 Very dissatisfied to 5 Very satisfied"),
        ("rating-google-star-words", "starRating", (12, 2.83), None, "1 to 5"),
        ("nps-on-other-scale", "ease_of_assembly", (24, 6.42), None, "0 to 10"),
    ],
)
def test_ratings(tag, report, out, fault, column, rating, nps, said):
    tag(fault, out=out)
    figures, err = report("--rating-column", column, tagged=out)
    assert (figures[RATING], figures.get(NPS), said in err) == (rating, nps, True)


@pytest.mark.parametrize(
    ("name", "mean"),
    [("dk99.csv", 3.56), ("dkm99.csv", 3.56), ("sav_dontknow.sav", 3.56), ("mixed_scales.csv", 3.54)],
)
def test_codes_and_mixed_scales_do_not_hide_what_costs_the_rating(report, name, mean):
    figures, _ = report("--rating-column", "rating", tagged=FAULTS / "tagged" / name)
    assert (figures[RATING][1], figures["cost", "Price", ""][1]) == (mean, pytest.approx(-0.43, abs=0.02))


@pytest.mark.parametrize("name", ["sav_reversed.sav", "rev_labelled.csv"])
def test_labels_say_which_end_is_best(run, name):
    assert run("report", FAULTS / "tagged" / name, "--rating-column", "rating", "--out", "r.html")[0] == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert ("“Price” costs" in page, "“Price” helps" in page, "where 1 is best" in page) == (True, False, True)


def test_a_net_promoter_score_with_words_at_its_ends_or_on_request(report, tag):
    assert round(report("--rating-column", "nps", tagged=FAULTS / "tagged" / "nps_endwords.csv")[0][NPS][1]) == 12
    tag("nps-on-other-scale")
    assert report("--rating-column", "ease_of_assembly", "--nps")[0][NPS] == (24, -12.5)


def test_the_options_settle_what_a_file_leaves_open(run, report):
    moods = ["Yes, jolly", "Meh", "Grim", "Pass", "Meh"]
    texts = ["One", "Two", "Three", "Four", "n/a"]
    rows = pd.DataFrame({"who": [1, 2, 3, 4, 5], "text": texts, "mood": moods, "topics": "A", "score:A": 1})
    pd.concat([rows[:1].assign(mood="Grim"), rows]).to_csv("tagged.csv", index=False)
    assert "as --rating-scale" in run("report", "tagged.csv", "--rating-column", "mood", "--out", "r.csv")[2]
    scale = ["--rating-scale", "Grim,Meh,Yes, jolly", "--no-rating", "pass"]
    figures, _ = report(
        "--rating-column", "mood", *scale, "--id-column", "who", "--non-answer", "N/A", "--text-column", "text"
    )
    assert (figures[RATING], figures["share", "A", ""]) == ((3, 2), (4, 1))


def test_an_spss_file_keeps_its_missing_codes(tag):
    tag("spss-missing-codes-lost", out="tagged.sav")
    files = FAULTS / "spss-missing-codes-lost" / "input.sav", "tagged.sav"
    (before, was), (after, now) = (pyreadstat.read_sav(file, user_missing=True) for file in files)
    assert after["q2"].equals(before["q2"])
    for part in ("missing_ranges", "variable_measure", "variable_value_labels", "original_variable_types"):
        assert getattr(now, part)["q2"] == getattr(was, part)["q2"]


def test_a_platforms_code_and_a_listed_non_answer_are_outside_the_base(tag, report):
    assert "such as -99: 10." in tag("unanswered-code-in-text")
    assert report()[0]["share", "Delivery", ""] == (10, 0.4)
    tag("unanswered-code-in-text", "--non-answer", "the staff explained the kettle patiently")
    assert report()[0]["share", "Delivery", ""] == (9, 0.44)


def test_several_answers_in_a_cell_each_count(tag, report):
    tag("multi-select-breakdown")
    figures, _ = report("--by", "channels")
    assert {value for _, _, value in figures} == {"", "App", "Shop", "Website"}
    assert (
        figures["share", "Delivery", "App"]
        == report("--where", "channels=app")[0]["share", "Delivery", ""]
        == (16, 0.5)
    )


@pytest.mark.parametrize(
    ("fault", "column", "options"),
    [
        ("dates-german-months", "date", []),
        ("dates-french-months", "date", []),
        ("dates-google-forms-spanish", "Marca temporal", ["--language", "es"]),
    ],
)
def test_dates(tag, report, fault, column, options):
    assert "column “Coment" in tag(fault, *options).replace("comment", "Coment")
    assert "2025 to " in (line := report("--date-column", column)[1])
    assert "left out" not in line.lower()


def test_addresses_are_not_taken_for_the_text(tag):
    assert "“properties.review_text_published”" in tag("takeout-address-as-text")


def test_code_frames(tag):
    tag("codeframe-merged-net-cells", "--indicators")
    assert pd.read_csv("tagged.csv")[["group:Shipping", "group:Cost"]].sum().tolist() == [5, 4]
    tag("codeframe-net-rows", "--indicators")
    tagged = pd.read_csv("tagged.csv", dtype={"topic codes": str})
    assert tagged.filter(like="group:").mean().to_dict() == {"group:SHIPPING": 0.4, "group:COST": 0.4}
    assert list(tagged["topic codes"][:4]) == ["101", "102", "201", "202"]


@pytest.mark.parametrize("fault", ["checks-code-columns", "checks-doccano-hash", "checks-label-studio-choices"])
def test_answers_that_were_coded_in_other_tools(tag, run, fault):
    tag(fault, "--text-column", "comment")
    assert run("shares", "tagged.csv", "--checks", FAULTS / fault / "checks.csv", "--out", "shares.csv")[0] == 0
    assert pd.read_csv("shares.csv")["share"].tolist()[:2] == [0.5, 0.5]


def test_an_unknown_name_under_topics_is_refused(run):
    status, _, err = run("report", FAULTS / "tagged" / "topics_typo.csv", "--out", "r.csv")
    assert (status, "which no score: column is named after" in err) == (1, True)


def test_checks_match_although_excel_has_curled_their_apostrophes(run):
    files = FAULTS / "tagged" / "tagged80.csv", "--checks", FAULTS / "tagged" / "checks_curly.csv"
    assert "corrected by 40 audit checks" in run("shares", *files, "--out", "shares.csv")[2]


def test_an_answer_that_lacks_a_topics_sign_is_not_that_topic(run):
    Path("in.csv").write_text("text\nF\nF#\nDisney\nDisney+\nI mostly write F# at work\n")
    Path("book.csv").write_text("topic,seed_words\nF#,\nDisney+,\n")
    run("tag", "in.csv", "--codebook", "book.csv", "--preset", "fast", "--out", "out.csv")
    assert list(pd.read_csv("out.csv")["topics"].fillna("")) == ["", "F#", "", "Disney+", "F#"]
