"""A report as a workbook: its words and caveats first, then every table."""

import io
from collections.abc import Iterator

import pandas as pd
import xlsxwriter

from seedtopics.report.document import Report
from seedtopics.report.section import Share

_WIDEST_COLUMN, _WIDEST_HEADER, _ROWS_MEASURED = 100, 16, 200
_OPTIONS = {"in_memory": True, "default_date_format": "yyyy-mm-dd"}


def report_workbook(report: Report) -> bytes:
    sheets = {"Summary": pd.DataFrame(_words(report), columns=["Part", report.title])}
    for section in report.all_sections:
        sheets |= section.sheets()
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, _OPTIONS) as workbook:
        for name, frame in sheets.items():
            _add_sheet(workbook, name, frame)
    return file.getvalue()


def _words(report: Report) -> Iterator[tuple[str, str]]:
    summary = report.summary
    parts = [
        ("Filter", [summary.filter]),
        *((each.strong, [f"{each.text} {each.small}"]) for each in summary.key_figures),
    ]
    parts += [("Base", [summary.base]), ("Comment", [summary.comment]), ("Caveat", list(summary.caveats))]
    parts.append(("How far to trust it", list(summary.trust)))
    for each in report.all_sections:
        parts.append((each.title, [*each.headlines, *each.lead, each.comment, *each.warnings, *each.notes]))
    return ((part, text) for part, texts in parts for text in texts if text)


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
