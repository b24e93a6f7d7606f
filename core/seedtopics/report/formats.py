"""The files that a report can be written as."""

from seedtopics.report.document import Report
from seedtopics.report.tidy import tidy_table
from seedtopics.report.web_page import report_html
from seedtopics.report.workbook import report_workbook
from seedtopics.tables.export import write_table_bytes

FORMATS = {".pptx": "Slides (PowerPoint)", ".html": "Report (HTML)", ".xlsx": "Tables (Excel)", ".csv": "Figures (CSV)"}


def report_bytes(report: Report, suffix: str) -> bytes:
    """`suffix` is one of `FORMATS`."""
    if suffix == ".pptx":
        from seedtopics.report.slides import report_slides

        return report_slides(report)
    if suffix == ".csv":
        figures = (figure for section in report.all_sections for figure in section.figures())
        return write_table_bytes(tidy_table(figures), suffix)
    return report_html(report) if suffix == ".html" else report_workbook(report)
