"""A report as HTML parts for the app, and as each kind of file. The slides are drawn in slides.py."""

import io
from collections.abc import Iterator
from datetime import date

import pandas as pd
import xlsxwriter
from plotly.offline import get_plotlyjs

from seedtopics.plots.findings import figure_of
from seedtopics.plots.style import PICTURE_BUTTON
from seedtopics.report.document import Report
from seedtopics.report.section import MARK_SIGNS, MARK_WORDS, Problem, Share
from seedtopics.report.tidy import Figure
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.reader import Table
from seedtopics.templates import templates

FORMATS = {".pptx": "Slides (PowerPoint)", ".html": "Report (HTML)", ".xlsx": "Tables (Excel)", ".csv": "Figures (CSV)"}
# In pixels: what an A4 or Letter page has between its margins.
_FIGURE_WIDTH = 700
_MARKS = {"signs": MARK_SIGNS, "mark_words": MARK_WORDS, "link_query": ""}
_WIDEST_COLUMN, _WIDEST_HEADER, _ROWS_MEASURED = 100, 16, 200
_WORKBOOK_OPTIONS = {"in_memory": True, "default_date_format": "yyyy-mm-dd"}


def report_bytes(report: Report, suffix: str) -> bytes:
    """Return the report as a file. `suffix` is one of `FORMATS`."""
    if suffix == ".pptx":
        from seedtopics.report.slides import report_slides

        return report_slides(report)
    if suffix == ".csv":
        return write_table_bytes(Table.of(pd.DataFrame(report.figures(), columns=Figure._fields).round(6)), suffix)
    return report_html(report) if suffix == ".html" else report_workbook(report)


def part_html(macro: str, part: object, link_query: str = "") -> str:
    """Render a macro of section.html. With a URL's query, to which a topic's id is added, a mark is a link."""
    module = templates("report").get_template("section.html").make_module(_MARKS | {"link_query": link_query})
    return str(getattr(module, macro)(part))


def report_html(report: Report) -> bytes:
    """Return one file that holds all it needs, and is forbidden to fetch anything."""
    config = PICTURE_BUTTON | {"responsive": False}
    options = {"full_html": False, "include_plotlyjs": False, "default_width": _FIGURE_WIDTH, "config": config}
    figures = [
        [figure_of(chart).update_layout(paper_bgcolor="white").to_html(**options) for chart in charts]
        for charts in (report.summary.charts, *(section.charts for section in report.sections))
    ]
    page = templates("report").get_template("report.html")
    return page.render(report=report, figures=figures, plotly=get_plotlyjs(), day=date.today(), **_MARKS).encode()


def report_workbook(report: Report) -> bytes:
    """Return a workbook with the report's words and caveats first, and then every table."""
    sheets = {"Summary": pd.DataFrame(_words(report), columns=["Part", report.title])}
    for section in report.all_sections:
        sheets |= section.sheets()
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, _WORKBOOK_OPTIONS) as workbook:
        for name, frame in sheets.items():
            _add_sheet(workbook, name, frame)
    return file.getvalue()


def _words(report: Report) -> Iterator[tuple[str, str]]:
    summary = report.summary
    parts = [
        ("Filter", [summary.filter]),
        *((each.strong, [f"{each.text} {each.small}"]) for each in summary.key_figures),
    ]
    parts += [
        ("Base", [summary.base]),
        ("Answer", list(summary.answer)),
        ("Comment", [summary.comment]),
        ("Caveat", list(summary.caveats)),
    ]
    parts.append(("How far to trust it", list(summary.trust)))
    for each in report.all_sections:
        parts.append(
            (
                each.title,
                [
                    *each.headlines,
                    *map(_in_words, each.problems),
                    *each.lead,
                    each.comment,
                    *each.warnings,
                    *each.notes,
                ],
            )
        )
    return ((part, text) for part, texts in parts for text in texts if text)


def _in_words(problem: Problem) -> str:
    facts = [*problem.facts_in_brief(), *([("Action", problem.action)] if problem.action else [])]
    return " ".join(
        [f"{problem.name}: {problem.size} {problem.of_texts}.", *(f"{title}: {fact}" for title, fact in facts)]
    )


def _add_sheet(workbook: xlsxwriter.Workbook, name: str, frame: pd.DataFrame) -> None:
    sheet = workbook.add_worksheet(name)
    styles = ({"bold": True, "text_wrap": True}, {"num_format": "0.0%"}, {"text_wrap": True, "valign": "top"})
    heading, percent, wrapping = map(workbook.add_format, styles)
    sheet.freeze_panes(1, 1)
    for column, (header, cells) in enumerate(frame.items()):
        texts = [cell for cell in cells.head(_ROWS_MEASURED) if isinstance(cell, str)]
        width = max([min(len(header), _WIDEST_HEADER), 7, *map(len, texts)])
        sheet.set_column(column, column, min(_WIDEST_COLUMN, width + 2))
        sheet.write_string(0, column, header, heading)
        are_shares = "share" in header or header.startswith(("Precision", "Recall"))
        for row, cell in enumerate(cells.tolist(), start=1):
            if pd.isna(cell) or cell == "":
                continue
            if isinstance(cell, str):
                sheet.write_string(row, column, cell, wrapping)
            elif isinstance(cell, pd.Timestamp):
                sheet.write_datetime(row, column, cell)
            else:
                is_share = isinstance(cell, Share) or (are_shares and cells.dtype != object)
                sheet.write_number(row, column, round(cell, 4), percent if is_share else None)
