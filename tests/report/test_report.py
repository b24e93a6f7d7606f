import io
import re
from dataclasses import replace
from datetime import datetime

import numpy as np
import openpyxl
import pytest
from reporting import figures, report_on, section, slides_of, words_in_files, workbook_of

from seedtopics import Codebook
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
    "rating": np.where(PRICE, 1, 4) + ROWS // 10 % 2,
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
    assert [cell.text for cell in report.summary.key_figures] == ["1,000", "3.60", "30%"]
    assert report.summary.answer == [
        "The commonest topic that goes with worse ratings: “Price” (30% of texts).",
        "No topic changed clearly from Oct 2025 to Nov 2025.",
        "“Price” costs the mean rating most: 0.90 points.",
    ]
    assert section(report, "crosstabs").headlines == [
        "“Price” is commoner where group is Fort: 40% of texts, against 20% elsewhere."
    ]
    assert "“Price” rose from 22% of texts in Jan 2025 to 39%" in section(report, "time").headlines[1]
    assert "50% of the mentions are found" in part_html("trust", report.summary)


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
    np.testing.assert_allclose(by_file[["Counted share", "Corrected share"]], [[0.1, 0.2], [0.2, 0.4]])
    assert "any other as if the tagger erred alike" in " ".join(section(report, "crosstabs").notes)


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
    main = [each for each in report.sections if each.key in ("shares", "drivers", "time", "crosstabs", "method")]
    told += [text for each in main for text in (*each.warnings, *each.notes, *each.headlines)]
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
    assert (len(charts), [cell.value for cell in cells if cell.data_type == "f" or cell.hyperlink]) == (4, [])


def test_five_slides_state_the_findings_with_native_charts_and_the_analysts_action(made_up_run):
    table = TABLE | {
        "other": np.array(["Bus", "Car"])[ROWS // 10 % 2],
        "third": np.array(["Wet", "Dry"])[ROWS // 20 % 2],
    }
    tagged = made_up_run(SCORES, table)
    edits = ReportEdits(actions={"Price": "Bring in a family ticket."})
    slides = slides_of(report_on(tagged, edits=edits, compare_by=["group", "other", "third"]))
    assert [slide.shapes.title.text for slide in slides] == [
        "Visitors: look first at “Price”",
        "“Price” is the commonest topic that goes with worse ratings",
        "“Price” costs the rating most",
        "No clear change in Nov 2025, but “Price” rose over the whole time",
        "“Price” is commoner where group is Fort",
        "Appendix: how far to trust it",
        *(f"Appendix: by {name}" for name in ("group", "other", "third")),
    ]
    plot = next(shape for shape in slides[1].shapes if shape.has_chart).chart.plots[0]
    assert (list(plot.categories), plot.series[0].values) == (["Price"], (0.15,))
    assert "Price 15% (13 to 17)" in slides[1].notes_slide.notes_text_frame.text
    card = " ".join(shape.text_frame.text for shape in slides[2].shapes if shape.has_text_frame)
    assert all(part in card for part in ("15%", "Cost:", "Direction:", "Fort", "visitor", "Action: Bring in a family"))


def test_a_group_is_never_smaller_than_its_topic(made_up_run):
    tagged = made_up_run(SCORES | {"Rain": 0.9 * (ROWS % 50 == 9)}, TABLE)
    topics = Codebook(replace(topic, group="All") for topic in tagged.tags.codebook)
    tagged, random = replace(tagged, tags=replace(tagged.tags, codebook=topics)), np.random.default_rng(0)
    for _ in range(5):
        shares = figures(report_on(tagged, audit(random.choice(ROWS, 40, replace=False))), "share")
        assert shares["group:All"].estimate >= shares["Price"].estimate


def test_a_filtered_part_is_compared_with_the_rest(made_up_run):
    report = report_on(made_up_run(SCORES, TABLE), filters=Filters(values={"group": ["Fort"]}), compare_by=["group"])
    assert section(report, "crosstabs").headlines == [
        "“Price” is commoner where group is Fort: 20% of texts tagged, against 10% elsewhere."
    ]


def test_sections_can_be_left_out_and_moved(made_up_run):
    edits = ReportEdits().without_section("time").exchanging("drivers", "shares")
    report = report_on(made_up_run(SCORES, TABLE), edits=edits)
    assert slides_of(report)[1].shapes.title.text == "“Price” costs the rating most"
    assert [each.key for each in report.left_out] == ["time"]
    assert ["Over the whole time, “Price” rose" in words for words in words_in_files(report)] == [False, False, True]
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
