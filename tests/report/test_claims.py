from pathlib import Path

import pandas as pd
import pytest
from pptx import Presentation
from report_claims import Setting, measure

from seedtopics.cli import main

FAULTS = Path(__file__).parents[1] / "faults" / "tagged"


def test_a_report_seldom_claims_what_is_false_and_finds_what_is_planted():
    found = pd.Series(measure(Setting(600, is_skewed=True, is_repeated=True), draws=20))
    # Of 160 chances, 5% would exceed this about once in a hundred seeds.
    assert found.filter(like="false").mean() <= 9
    assert found.filter(like="covers").min() >= 93
    assert found.filter(like="found").mean() >= 20


@pytest.fixture
def reported(tmp_path):
    def run(name):
        """Return the file's figures, and the words on its slides."""
        columns = pd.read_csv(path := FAULTS / f"{name}.csv", nrows=1)
        options = {"rating": "--rating-column", "nps": "--rating-column", "date": "--date-column", "site": "--by"}
        given = [word for column, option in options.items() if column in columns for word in (option, column)]
        for suffix in ("csv", "pptx"):
            assert main(["report", str(path), *given, "--out", str(tmp_path / f"out.{suffix}")]) == 0
        table = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
        shapes = (shape for slide in Presentation(tmp_path / "out.pptx").slides for shape in slide.shapes)
        return table, " ".join(shape.text_frame.text for shape in shapes if shape.has_text_frame)

    return run


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("false_driver", "No topic that can be relied on is clearly linked to worse ratings"),
        ("null_dup2", "Repeats of another row"),
        ("null_spam", "Repeats of another row"),
        ("simpson", "A change in the mix of site explains the overall rise in “Price”: within each site, it fell"),
        ("null_long", "Texts are longer where site is A, and their length explains why"),
        ("tiny5", "too few texts for any finding"),
    ],
)
def test_a_misleading_file_gives_no_finding_and_the_reason(reported, name, said):
    table, words = reported(name)
    # The sites of that one do differ, which is why their mix matters.
    claims = "figure != 'share'" if name == "simpson" else "figure != 'share' or by != ''"
    assert table.query(f"headline == 1 and ({claims})").to_dict("records") == []
    assert said in words


def test_a_tiny_base_has_possible_intervals(reported):
    table = reported("tiny5")[0].query("by == ''").set_index("figure")
    assert -100 <= table.loc["nps", "low"] < 50 < table.loc["nps", "high"] <= 100
    assert table.loc["rating", "low"] < table.loc["rating", "high"] <= 10
