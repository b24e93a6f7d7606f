import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

from seedtopics.cli import main

ROWS = np.arange(600)
RUDE, SLOW = np.where(ROWS < 300, 1, 5) > ROWS % 10, ROWS % 7 == 0


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(
        {
            "said": [f"This is what guest number {row} wrote." for row in ROWS],
            "When": np.datetime64("2025-01-01") + ROWS // 2,
            "unclear": "03/04/2025",
            "Stars": 5 - 2 * RUDE - SLOW,
            "Site": np.where(ROWS < 300, "Zoo", "Fort"),
            "wt": np.where(RUDE, 2, 1),
            "topics": np.select([RUDE & SLOW, RUDE, SLOW], ["Rude|Slow", "Rude", "Slow"], ""),
            "score:Rude": 0.9 * RUDE,
            "score:Slow": 0.9 * SLOW,
        }
    )

    def run(*options, out="out.csv", **changed):
        frame.assign(**changed).to_csv("tagged.csv", index=False)
        if status := main(["report", "tagged.csv", "--out", out, *options]):
            return status
        return (
            pd.read_csv(out, keep_default_na=False).set_index(["figure", "topic", "by", "value"])
            if ".csv" in out
            else out
        )

    return run


def test_the_tidy_table_has_every_kind_of_figure(report, tmp_path):
    (tmp_path / "codebook.csv").write_text("topic,seed_words,group\nslow,wait,Service\nRude,rude,Service\nOther,x,\n")
    table = report("--rating-column", "stars", "--date-column", "when", "--by", "site", "--codebook", "codebook.csv")
    assert list(table.columns) == ["base", "estimate", "low", "high", "headline"]
    expected = {
        ("share", "Rude", "", ""): 0.3,
        ("share", "Rude", "Site", "Fort"): 0.5,
        ("share", "group:Service", "", ""): (RUDE | SLOW).mean(),
        ("effect", "Rude", "", ""): -2,
        ("cost", "Rude", "", ""): -0.6,
        ("trend", "Rude", "", ""): 0.4,
        ("recent", "Slow", "", ""): 0,
        ("rating", "", "", ""): 4.26,
    }
    assert {key: table["estimate"][key] for key in expected} == pytest.approx(expected, abs=0.02)
    assert ((table["low"] <= table["estimate"]) & (table["estimate"] <= table["high"])).all()


def test_filters_weights_and_corrections_typed_into_the_file_count(report):
    key = "share", "Rude", "", ""
    assert report("--where", "site=fort ").loc[key].tolist()[:2] == [300, 0.5]
    assert report("--where", "site=Fort", "--where", "site=Zoo", "--where", "stars=5").loc[key, "estimate"] == 0
    assert report("--weight-column", "wt").loc[key, "estimate"] == pytest.approx(0.6 / 1.3, abs=1e-6)
    assert report(topics="rude").loc[key, "estimate"] == 1
    assert ("effect", "Slow", "", "") not in report("--rating-column", "Stars", "--leave-out", "slow").index


def write_checks(rows):
    """Write an audit of these rows, in which a tenth of all texts are rude without the tagger's noticing."""
    labels = pd.Series(np.where(RUDE | (ROWS % 10 == 9), "Rude|", "")) + np.where(SLOW, "Slow", "")
    checks = pd.DataFrame({"text": [f"This is what guest number {row} wrote." for row in ROWS], "labels": labels})
    checks.iloc[rows].to_csv("checks.csv", index=False)


def shares_command(*options):
    assert main(["shares", "tagged.csv", "--checks", "checks.csv", "--out", "shares.csv", *options]) == 0
    return pd.read_csv("shares.csv", index_col="topic")


@pytest.mark.parametrize("is_taught", [False, True])
@pytest.mark.parametrize(("weights", "rude_share"), [([], 0.4), (["--weight-column", "wt"], 0.7 / 1.3)])
def test_checks_correct_the_shares_as_in_the_shares_command(report, weights, rude_share, is_taught):
    write_checks(audited := ROWS[::7])
    # The missed mentions score under the cut-off, but above the other texts.
    changed = {"score:Rude": np.where(RUDE, 0.8, np.where(ROWS % 10 == 9, 0.4, 0.05)) + ROWS % 3 / 50}
    if is_taught:
        is_checked = np.isin(ROWS, audited)
        rude = RUDE | (is_checked & (ROWS % 10 == 9))
        changed["taught"] = is_checked.astype(int)
        changed["topics"] = pd.Series(np.where(rude, "Rude|", "")) + np.where(SLOW, "Slow", "")
    reported, shares = report("--checks", "checks.csv", *weights, **changed), shares_command(*weights)
    for topic in ("Rude", "Slow"):
        assert reported.loc["share", topic, "", ""].tolist()[1:4] == pytest.approx(shares.loc[topic].tolist(), abs=1e-4)
    assert shares.loc["Rude", "share"] == pytest.approx(rude_share, abs=0.03)


def test_too_few_checks_for_a_report_still_correct_the_shares_command(report):
    write_checks(ROWS[::31])
    assert report("--checks", "checks.csv").loc["share", "Rude", "", ""]["estimate"] == 0.3
    assert shares_command().loc["Rude", "share"] == pytest.approx(0.4, abs=0.03)


def test_a_coded_files_sentiment_and_evidence_reach_the_slides(report):
    coded = {
        "sentiment:Slow": np.where(ROWS % 2, "Negative", "Positive"),
        "evidence:Rude": "They snapped at all of us.",
    }
    slides = Presentation(report("--rating-column", "Stars", "--title", "March", out="out.PPTX", **coded)).slides
    words = " ".join(shape.text_frame.text for slide in slides for shape in slide.shapes if shape.has_text_frame)
    assert slides[0].shapes.title.text == "March: look first at “Rude”"
    assert ("“Slow, negative”" in words, "“They snapped" in words) == (True, True)


def test_without_evidence_a_quote_is_the_text_without_its_markup(report):
    said = "<p>They were <b>rude</b> to me &amp; my son all day.</p>"
    slides = Presentation(report("--rating-column", "Stars", out="out.pptx", said=said)).slides
    words = " ".join(shape.text_frame.text for slide in slides for shape in slide.shapes if shape.has_text_frame)
    assert "“They were rude to me & my son all day.”" in words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "out.pdf"], "end --out in one of .pptx"),
        (["--by", "town"], "There is no column “town”"),
        (["--where", "site"], "write --where COLUMN=VALUE"),
        (["--where", "site=Park"], "its values include Fort, Zoo"),
        (["--date-column", "unclear"], "give --day-first or --month-first"),
        (["--date-column", "Site"], "In “Site”, no cell is a date"),
        (
            ["--rating-column", "Site"],
            "where “Zoo” and “Fort” would be on the scale; give its values from worst to best as --rating-scale",
        ),
        (["--weight-column", "Site"], "“Site”"),
        (["--leave-out", "Fast"], "which is no topic"),
    ],
)
def test_mistakes_are_named_and_write_nothing(report, options, message, capsys, tmp_path):
    assert report(*options) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("out.*"))
