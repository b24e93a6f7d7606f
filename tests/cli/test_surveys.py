from pathlib import Path

import pandas as pd
import pytest
from guest_survey import JANUARY, frame_of
from pspp import read_with_pspp


@pytest.fixture
def apply(run, tagger):
    tagger.save("model")
    Path("survey.csv").write_text(JANUARY.replace("nps", "Promoter score: 0 to 10"))
    return lambda *arguments: run("apply", "model", *arguments)


def test_several_text_columns_are_one_text(apply):
    assert (
        apply("survey.csv", "--text-column", "country", "--text-column", "Disliked", "--evidence", "--out", "o.csv")[0]
        == 0
    )
    tagged = frame_of(Path("o.csv").read_text())
    assert (tagged["evidence:Price"][0], tagged["evidence:Staff"][3]) == ("Far too expensive.", "The waiter was rude.")


@pytest.mark.parametrize("between", ["first.csv", "first.xlsx", "first.sav"])
def test_two_questions_are_chained_into_one_spss_file(apply, run, tmp_path, between):
    apply("survey.csv", "--text-column", "liked", "--prefix", "q1", "--indicators", "--out", between)
    apply(between, "--text-column", "disliked", "--prefix", "q2", "--indicators", "--out", "both.sav")
    values, labels = read_with_pspp(tmp_path / "both.sav")
    assert (labels["q1_has_Staff"], labels["q2_score_Price"]) == ("q1 has:Staff", "q2 score:Price")
    assert (list(values["id"][:2]), list(values["weight"][:3])) == (["001", "002"], ["3", "1", "0.5"])
    named = read_with_pspp(tmp_path / "both.sav", "LABELS")[0]
    assert list(named["q1_has_Staff"][1:4]) == ["Mentioned", "Not mentioned", ""]
    assert list(named["q2_has_Staff"][3:]) == ["Mentioned", "", "Not mentioned"]

    Path("checks.csv").write_text("text,labels\nFar too expensive.,Price\nThe waiter was rude.,Staff\n")
    shares = ["shares", "both.sav", "--checks", "checks.csv", "--out", "shares.csv"]
    assert "results under “q1”, “q2”; give one as --prefix" in run(*shares)[2]
    assert "5 texts in “disliked”" in run(*shares, "--prefix", "q2")[2]


def test_shares_take_weights_and_name_bad_ones(run):
    tagged = pd.DataFrame({"text": [f"text {n}" for n in range(100)], "w": [3, 0.5] * 50, "topics": ["Price", ""] * 50})
    tagged = tagged.assign(**{"score:Price": [0.9, 0.1] * 50})
    tagged.to_csv("tagged.csv", index=False)
    tagged[:40].rename(columns={"topics": "labels"})[["text", "labels"]].to_csv("checks.csv", index=False)
    shares = ["shares", "tagged.csv", "--checks", "checks.csv", "--out", "shares.csv", "--weight-column"]
    # 175² ÷ 462.5, and 150 ÷ 175.
    assert "effective sample size of 66" in run(*shares, "W")[2]
    assert pd.read_csv("shares.csv")["share"][0] == 0.8571
    assert "a weight is a number of 0 or more, unlike “text 0”" in run(*shares, "text")[2]
