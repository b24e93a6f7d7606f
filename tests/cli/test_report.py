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
            "topics": ["|".join(["Rude"] * int(a) + ["Slow"] * int(b)) for a, b in zip(RUDE, SLOW, strict=True)],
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
    assert list(table.columns) == ["base", "estimate", "low", "high"]
    expected = {
        ("share", "Rude", "", ""): 0.3,
        ("share", "Rude", "Site", "Fort"): 0.5,
        ("share", "group:Service", "", ""): (RUDE | SLOW).mean(),
        ("effect", "Rude", "", ""): -2,
        ("cost", "Rude", "", ""): -0.6,
        ("trend", "Rude", "", ""): 0.4,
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


def test_checks_correct_the_shares_as_in_the_shares_command(report):
    labels = np.where(RUDE | (ROWS % 10 == 9), "Rude", "")
    pd.DataFrame({"text": [f"This is what guest number {row} wrote." for row in ROWS], "labels": labels})[::7].to_csv(
        "checks.csv", index=False
    )
    found = report("--checks", "checks.csv").loc["share", "Rude", "", ""].tolist()[1:]
    assert main(["shares", "tagged.csv", "--checks", "checks.csv", "--out", "shares.csv"]) == 0
    assert found == pytest.approx(pd.read_csv("shares.csv").iloc[0].tolist()[1:], abs=1e-4)
    assert found[0] == pytest.approx(0.4, abs=0.03)


def test_a_coded_files_sentiment_and_evidence_reach_the_slides(report):
    coded = {
        "sentiment:Slow": np.where(ROWS % 2, "Negative", "Positive"),
        "evidence:Rude": "They snapped at all of us.",
    }
    slides = Presentation(report("--rating-column", "Stars", "--title", "March", out="out.PPTX", **coded)).slides
    words = " ".join(shape.text_frame.text for slide in slides for shape in slide.shapes if shape.has_text_frame)
    assert (slides[0].shapes.title.text, "“Slow, negative”" in words, "“They snapped" in words) == ("March", True, True)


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
        (["--date-column", "Site"], "No cell in “Site” is a date"),
        (["--rating-column", "Site"], "No cell in “Site” is a number"),
        (["--weight-column", "Site"], "“Site”"),
        (["--leave-out", "Fast"], "which is no topic"),
    ],
)
def test_mistakes_are_named_and_write_nothing(report, options, message, capsys, tmp_path):
    assert report(*options) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("out.*"))
