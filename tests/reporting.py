"""Making a report on made-up rows, and reading its files back."""

import html
import io
import re

import openpyxl
from pptx import Presentation

from seedtopics.report.document import Report
from seedtopics.report.findings import Findings
from seedtopics.report.formats import report_bytes


def report_on(tagged, checks=(), title="Visitors", **choices):
    return Report.of(title, Findings(tagged, checks=checks, **choices))


def section(report, key):
    return next(each for each in report.all_sections if each.key == key)


def figures(report, figure, by=""):
    """Return a kind of figure by topic, or with `by`, by topic and value."""
    rows = (row for row in report.figures() if (row.figure, row.by) == (figure, by))
    return {(row.topic, row.value) if by else row.topic: row for row in rows}


def workbook_of(report):
    return openpyxl.load_workbook(io.BytesIO(report_bytes(report, ".xlsx")))


def slides_of(report):
    return list(Presentation(io.BytesIO(report_bytes(report, ".pptx"))).slides)


def words_in_files(report):
    """Return the words of the HTML file, the slides with their notes, and the workbook."""
    body = report_bytes(report, ".html").decode().partition("</head>")[2]
    page = html.unescape(re.sub(r"<script.*?</script>|<[^>]+>", " ", body, flags=re.DOTALL))
    sheets = [each for slide in slides_of(report) for each in (slide, slide.notes_slide)]
    slides = (shape.text_frame.text for each in sheets for shape in each.shapes if shape.has_text_frame)
    cells = (str(cell) for sheet in workbook_of(report) for row in sheet.values for cell in row)
    return [" ".join(words.split()) for words in (page, " ".join(slides), " ".join(cells))]
