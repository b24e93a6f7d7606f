import io
import re
from dataclasses import replace
from datetime import datetime

import numpy as np
import openpyxl
import pytest
from reporting import figures, report_on, section, slides_of, words_in_files, workbook_of

from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.checks.answers import TEACHING, Check
from seedtopics.errors import SeedtopicsError
from seedtopics.report.formats import part_html, report_bytes
from seedtopics.report.origin import Origin
from seedtopics.rows.audit_frames import likely_frame
from seedtopics.rows.filters import Filters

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


def test_the_first_page_has_the_corrected_share_the_cost_and_the_trend(made_up_run):
    report = report_on(made_up_run(SCORES, TABLE), audit(ROWS[ROWS % 50 < 10]), compare_by=["group"])
    page = part_html("first_page", report.summary)
    assert [cell.text for cell in report.summary.key_figures] == ["1,000", "3.60", "1 of 2"]
    assert "“Price” (30%)" in page
    assert "“Price” costs the mean rating 0.92 points" in page
    assert "“Price” is commoner where group is Fort: by the audit, it is in 40% of those texts, against 20%" in page
    assert "“Price” rose" in page
    assert "50% of their mentions are found" in page


@pytest.mark.parametrize("checks", [[], audit(range(4)), [Check(c.text, c.answers, TEACHING) for c in audit(ROWS)]])
def test_without_an_audit_nothing_is_claimed(made_up_run, checks):
    report = report_on(made_up_run(SCORES, TABLE), checks)
    assert "uncorrected" in report.summary.caveats[0]
    assert figures(report, "share")["Price"].estimate == pytest.approx(0.15)
    assert "have not been measured" in " ".join(section(report, "method").lead)
    assert section(report, "shares").sheets()["Shares"].filter(like="Corrected").isna().all(axis=None)


def test_a_later_file_is_not_passed_off_as_audited(made_up_run):
    tagged = in_files(made_up_run, 2)
    report = report_on(tagged, audit(range(100), drawn_from=tagged.file_marks[:1]), compare_by=["uploaded file"])
    assert figures(report, "share")["Price"][4:6] == (500, pytest.approx(0.2))
    assert all("does not cover “file1.csv”" in words for words in words_in_files(report))
    by_file = section(report, "crosstabs").sheets()["Groups"].query("Topic == 'Price'")
    np.testing.assert_allclose(by_file[["Counted share", "Corrected share"]], [[0.1, 0.2], [0.2, np.nan]])


@pytest.mark.parametrize("known_by", ["its record", "its date", "its texts"])
def test_an_audit_of_ten_small_files_does_not_cover_ten_later_ones(made_up_run, known_by):
    tagged, rows = in_files(made_up_run, 20), ROWS[:500][ROWS[:500] % 50 < 10]
    files = [replace(file, added_at=datetime(2025, 1, 1 + number)) for number, file in enumerate(tagged.files)]
    tagged = replace(tagged, files=files)
    how = {
        "its record": {"drawn_from": tagged.file_marks[:10]},
        "its date": {"given_at": datetime(2025, 1, 10, 12)},
        "its texts": {"drawn_from": likely_frame(tagged, audit(rows))},
    }[known_by]
    assert "are of 500 texts, and leave out 500" in report_on(tagged, audit(rows, **how)).summary.caveats[0]
    later = audit(ROWS[500:][ROWS[500:] % 100 < 10], drawn_from=tagged.file_marks)
    share = figures(report_on(tagged, audit(rows, **how) + later), "share")["Price"]
    assert (share.base, share.estimate) == (1000, pytest.approx(0.3, abs=0.005))


def test_every_file_has_every_caveat_the_filter_and_the_comments(made_up_run):
    tagged = made_up_run(SCORES, TABLE | {"text": [TABLE["text"][row if row < 900 else 0] for row in ROWS]})
    checks = audit(range(30), saw_suggestions=True) + audit(range(30, 100), saw_suggestions=False)
    many = [f"Caveat {number} " + "is long " * 40 + "and ends." for number in range(12)]
    origin = Origin(caveats=many, tuned=["Tuned on the audit."]).with_sentiment("judge", is_read=False)
    edits = ReportEdits(comments={"summary": "Read this first.", "shares": "Prices rose.", "quotes": "So they say."})
    report = report_on(
        tagged, checks, origin=origin, filters=Filters(stars=(None, 4)), edits=edits, compare_by=["group"]
    )
    told = [*report.summary.caveats, *report.summary.trust, *edits.comments.values(), "of 1,000 texts: rated up to 4."]
    told += [text for each in report.sections for text in (*each.warnings, *each.notes, *each.headlines)]
    told += [*many, "Tuned on the audit.", "has not been read yet", "30 of the 100 audited", "up to 11.1 times"]
    for words in words_in_files(report):
        assert [text for text in told if text not in words] == []


def test_users_text_stays_text_in_every_file(made_up_run):
    hostile = "=1+1 </script><img src=x onerror=alert(1)> $x$"
    table = TABLE | {
        "text": [f"{hostile} \x07 {row}" for row in ROWS],
        "group": np.where(ROWS < 500, "007", "http://a.b/\x07"),
    }
    tagged = made_up_run({hostile: SCORES["Price"], "Rain": SCORES["Rain"]}, table)
    report = report_on(tagged, title=hostile, compare_by=["group"], edits=ReportEdits(comments={"time": hostile}))
    page, workbook = report_bytes(report, ".html").decode(), workbook_of(report)
    assert ("<img src=x" in page, "&lt;img src=x onerror" in page) == (False, True)
    assert [cell.value for cell in workbook["Shares"][2]][:7] == [hostile, None, None, None, 0.15, 150, 1000]
    assert workbook["Groups"]["B2"].value == "007"
    assert f"\nshare,'{hostile}," in report_bytes(report, ".csv").decode()
    charts = [shape.chart for slide in slides_of(report) for shape in slide.shapes if shape.has_chart]
    books = [workbook, *(openpyxl.load_workbook(io.BytesIO(c.part.chart_workbook.xlsx_part.blob)) for c in charts)]
    cells = [cell for book in books for sheet in book for row in sheet for cell in row]
    assert (len(charts), [cell.value for cell in cells if cell.data_type == "f" or cell.hyperlink]) == (5, [])


def test_slides_have_native_charts_of_the_reports_figures_in_the_chosen_order(made_up_run):
    edits = ReportEdits().without_section("time").exchanging("drivers", "shares")
    report = report_on(made_up_run(SCORES, TABLE), edits=edits)
    slides = slides_of(report)
    assert [slide.shapes.title.text for slide in slides[:4]] == [
        "Visitors",
        "How far to trust it",
        "“Price” comes up most, in 15% of texts",
        "“Price” costs the rating most",
    ]
    plot = next(shape for shape in slides[2].shapes if shape.has_chart).chart.plots[0]
    assert list(plot.categories) == ["Price ○", "Rain ○", "(no topic)"]
    assert {series.name: series.values for series in plot.series} == {
        "Complaint": (0.15, None, None),
        "Neither, or both": (None, 0, 0.85),
    }
    assert [each.key for each in report.left_out] == ["time"]
    assert ["“Price” rose" in words for words in words_in_files(report)] == [False, False, True]
    assert report_on(made_up_run(SCORES, TABLE), edits=edits.with_section("time")).sections[-2].key == "time"


def test_model_names_are_only_in_the_appendix(made_up_run):
    report = report_on(made_up_run(SCORES, TABLE), origin=Origin().with_sentiment("/home/me/judge-v2", is_read=True))
    page = words_in_files(replace(report, title=""))[0].partition("Appendix")
    assert ("judge-v2" in page[0], "read by judge-v2." in page[2], "/home/me" in page[2]) == (False, True, False)


@pytest.mark.parametrize(("rows", "score", "topics"), [(1, 1.0, 1), (3, 0.0, 2), (40, 1.0, 2), (400, 0.0, 40)])
def test_tiny_empty_and_full_results_are_reported(made_up_run, rows, score, topics):
    table = {name: cells[:rows] for name, cells in TABLE.items()}
    report = report_on(made_up_run({f"t{n}": np.full(rows, score) for n in range(topics)}, table), compare_by=["group"])
    assert figures(report, "share")["t0"].estimate == score
    assert not any(re.search(r"\b(nan|inf)\b", words) for words in words_in_files(report))
    assert workbook_of(report)["Shares"].max_row == topics + 1


def test_a_filter_that_nothing_passes_is_named(made_up_run):
    with pytest.raises(SeedtopicsError, match="No text passes this filter"):
        report_on(made_up_run(SCORES, TABLE), filters=Filters(words="zebra"))
