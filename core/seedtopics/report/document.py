"""A whole report: its sections, as HTML and as a workbook."""

from collections.abc import Sequence
from datetime import date

import pandas as pd
from plotly.offline import get_plotlyjs

from seedtopics.report import comparisons, overall
from seedtopics.report.findings import Findings
from seedtopics.report.method import method_section
from seedtopics.report.section import Section
from seedtopics.tables.excel import workbook_bytes
from seedtopics.templates import templates

# In pixels: what an A4 or Letter page has between its margins.
_FIGURE_WIDTH = 700


def report_sections(findings: Findings) -> list[Section]:
    """Those that the texts' columns allow."""
    sections = [
        overall.shares_section(findings),
        overall.groups_of_topics_section(findings),
        overall.sentiment_section(findings),
        comparisons.time_section(findings),
        *comparisons.group_sections(findings),
        overall.rating_section(findings),
        overall.pairs_section(findings),
        overall.quotes_section(findings),
        method_section(findings),
    ]
    return [section for section in sections if section]


def section_html(section: Section) -> tuple[str, str]:
    """What stands above a section's figure, and what stands below it."""
    macros = vars(templates("report").get_template("section.html").module)
    return str(macros["above"](section)), str(macros["below"](section))


def report_html(title: str, sections: Sequence[Section]) -> bytes:
    """One file that holds all it needs, and is forbidden to fetch anything."""
    options = {"full_html": False, "include_plotlyjs": False, "config": {"displayModeBar": False, "responsive": False}}
    figures = [
        section.figure and section.figure.to_html(default_width=_FIGURE_WIDTH, **options) for section in sections
    ]
    page = templates("report").get_template("report.html")
    return page.render(
        title=title, sections=sections, figures=figures, plotly=get_plotlyjs(), day=date.today()
    ).encode()


def report_workbook(sections: Sequence[Section]) -> bytes:
    """Sections that name the same sheet share it."""
    names = dict.fromkeys(name for section in sections for name in section.sheets)
    sheets = {name: pd.concat(section.sheets[name] for section in sections if name in section.sheets) for name in names}
    columns = (column for sheet in sheets.values() for column in sheet.columns)
    return workbook_bytes(
        sheets, [header for header in columns if "share" in header or header.startswith(("Precision", "Recall"))]
    )
