import io
from datetime import datetime

import numpy as np
import openpyxl
import pytest

from seedtopics.analysis.findings.breakdowns import periods_for
from seedtopics.analysis.findings.sentiment import Sentiments
from seedtopics.checks.answers import TEACHING, Check
from seedtopics.report.document import report_html, report_sections, report_workbook, section_html
from seedtopics.report.findings import Findings
from seedtopics.workspace.views.audit_frames import likely_frame

ROWS = np.arange(1000)
# A fifth of the first half mention price, and two fifths of the second. The tagger finds every other one.
PRICE = np.where(ROWS < 500, 2, 4) > ROWS % 10
TAGGED = PRICE & (ROWS % 2 == 0)
TABLE = {
    "text": [f"This is what visitor number {row} wrote." for row in ROWS],
    "date": np.datetime64("2025-01-01") + ROWS // 3,
    "rating": np.where(PRICE, 1, 4) + ROWS % 2,
    "group": np.where(ROWS < 500, "Zoo", "Fort"),
}
SCORES = {"Rain": 0.0 * ROWS, "Price": 0.9 * TAGGED}


def audit(rows, **how):
    return [Check(TABLE["text"][row], {"Price": bool(PRICE[row]), "Rain": False}, **how) for row in rows]


def in_files(made_up_run, count):
    parts = np.split(ROWS, count)
    return made_up_run(SCORES, *({name: np.array(cells)[part] for name, cells in TABLE.items()} for part in parts))


def sections_of(metadata, checks=(), sentiments=None):
    colours, period = ["#2f6fae"] * len(metadata.result.tags.codebook), next(iter(periods_for(metadata.dates)), None)
    findings = Findings(metadata, colours, checks, 0, metadata.comparable_columns[:1], period, sentiments, "judge")
    return {section.title: section for section in report_sections(findings)}


def words(section):
    return "".join(section_html(section))


def test_the_headline_is_corrected_with_its_mood_and_trend(made_up_run):
    rows = np.flatnonzero(TAGGED)
    sentiments = Sentiments(rows, np.ones_like(rows), np.where(rows % 100 == 0, 4.0, -4.0))
    sections = sections_of(made_up_run(SCORES, TABLE), audit(ROWS[ROWS % 50 < 10]), sentiments)
    topic, finding, counted = sections["What the texts mention"].tables[0].rows[0]
    assert (topic.text, counted.text) == ("Price", "15%")
    assert finding.text == "30% mention it (25 to 35), mostly negatively, and rising"
    assert "Price is tagged in 20% of the “Fort” texts, against 10% of the “Zoo” ones" in words(sections["By group"])
    assert "large enough to correct every group" in words(sections["By group"])
    assert "too small to correct any month" in words(sections["Over time"])
    assert "Associated with lower ratings, in points of the rating: Price" in words(sections["Topics and the rating"])
    assert "recall (the share of mentions found) is 50%" in words(sections["Method"])
    assert [quote.small for quote in sections["Typical quotes"].points[0][1]] == ["Negative", "Negative", "Positive"]


@pytest.mark.parametrize("checks", [[], audit(range(4)), [Check(c.text, c.answers, TEACHING) for c in audit(ROWS)]])
def test_without_an_audit_nothing_is_claimed(made_up_run, checks):
    sections = sections_of(made_up_run(SCORES, TABLE), checks)
    assert "uncorrected" in sections["What the texts mention"].warnings[0]
    assert "15% are tagged with it" in words(sections["What the texts mention"])
    assert "have not been measured" in words(sections["Method"])
    assert sections["What the texts mention"].sheets["Shares"].filter(like="Corrected").isna().all(axis=None)


def test_a_later_file_is_not_passed_off_as_audited(made_up_run):
    metadata = in_files(made_up_run, 2)
    sections = sections_of(metadata, audit(range(100), drawn_from=metadata.result.file_marks[:1]))
    shares = words(sections["What the texts mention"])
    assert "500 texts in “file0.csv”" in shares
    assert "does not cover “file1.csv”" in shares
    assert "20% mention it" in shares
    by_file = sections["By uploaded file"].sheets["Groups"].query("Topic == 'Price'")
    np.testing.assert_allclose(by_file[["Counted share", "Corrected share"]], [[0.1, 0.2], [0.2, np.nan]])


@pytest.mark.parametrize("known_by", ["its record", "its date", "its texts"])
def test_an_audit_of_ten_small_files_does_not_cover_ten_later_ones(made_up_run, known_by):
    metadata, rows = in_files(made_up_run, 20), ROWS[:500][ROWS[:500] % 50 < 10]
    for number, file in enumerate(metadata.files):
        file.created_at = datetime(2025, 1, 1 + number)
    how = {
        "its record": {"drawn_from": metadata.result.file_marks[:10]},
        "its date": {"given_at": datetime(2025, 1, 10, 12)},
        "its texts": {"drawn_from": likely_frame(metadata.result, audit(rows))},
    }[known_by]
    shares = words(sections_of(metadata, audit(rows, **how))["What the texts mention"])
    assert ("Shares of the 500 texts" in shares, "leave out 500 texts" in shares) == (True, True)
    later = audit(ROWS[500:][ROWS[500:] % 100 < 10], drawn_from=metadata.result.file_marks)
    assert "30% mention it" in words(sections_of(metadata, audit(rows, **how) + later)["What the texts mention"])


def test_both_exports_say_what_flatters_a_figure_and_how_texts_are_weighted(made_up_run):
    metadata = made_up_run(SCORES, TABLE | {"text": [TABLE["text"][row if row < 900 else 0] for row in ROWS]})
    checks = audit(range(30), saw_suggestions=True) + audit(range(30, 100), saw_suggestions=False)
    plain = report_html("", list(sections_of(metadata, audit(range(1, 100), saw_suggestions=False)).values())).decode()
    metadata.result.run.settings_json["thresholds"], metadata.result.run.tuned_on = {"Price": 0.3}, {"audited": 40}
    sections = list(sections_of(metadata, checks).values())
    workbook = openpyxl.load_workbook(io.BytesIO(report_workbook(sections)))
    cells = " ".join(str(cell.value) for sheet in workbook for row in sheet for cell in row)
    for caveat in ("with 40 audited texts in view", "Precision, tuned", "30 of the 100 audited", "up to 11.1 times"):
        assert (caveat in cells, caveat in report_html("", sections).decode(), caveat in plain) == (True, True, False)


def test_users_text_stays_text_in_both_exports(made_up_run):
    hostile = "=1+1 </script><img src=x onerror=alert(1)> $x$"
    table = TABLE | {"text": [f"{hostile} {row}" for row in ROWS], "group": np.where(ROWS < 500, hostile, "007")}
    sections = list(sections_of(made_up_run({hostile: SCORES["Price"], "Rain": SCORES["Rain"]}, table)).values())
    page = report_html(hostile, sections).decode()
    assert "<img src=x" not in page
    assert "&lt;img src=x onerror" in page
    workbook = openpyxl.load_workbook(io.BytesIO(report_workbook(sections)))
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} == {"s", "n"}
    assert [cell.value for cell in workbook["Shares"][2]] == [hostile, None, None, None, 0.15, 150, 1000, 0]
    assert workbook["Groups"]["B2"].value == "007"


@pytest.mark.parametrize(("rows", "score", "topics"), [(1, 1.0, 1), (3, 0.0, 2), (40, 1.0, 2), (40, 0.0, 40)])
def test_tiny_empty_and_full_results_are_reported(made_up_run, rows, score, topics):
    table = {name: cells[:rows] for name, cells in TABLE.items()}
    sections = sections_of(made_up_run({f"t{n}": np.full(rows, score) for n in range(topics)}, table))
    assert f"{score:.0%} are tagged with it" in words(sections["What the texts mention"])
    assert not any("nan" in words(section) for section in sections.values())
    assert openpyxl.load_workbook(io.BytesIO(report_workbook(list(sections.values()))))["Shares"].max_row == topics + 1
