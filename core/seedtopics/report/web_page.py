"""A report as HTML: in parts for the app, or as one file."""

from datetime import date

from plotly.offline import get_plotlyjs

from seedtopics.plots.findings import figure_of
from seedtopics.plots.style import PICTURE_BUTTON
from seedtopics.report.document import Report
from seedtopics.report.section import MARK_SIGNS, MARK_WORDS
from seedtopics.templates import templates

# In pixels: what an A4 or Letter page has between its margins.
_FIGURE_WIDTH = 700
_MARKS = {"signs": MARK_SIGNS, "mark_words": MARK_WORDS, "review": ""}


def part_html(macro: str, part: object, review_address: str = "") -> str:
    """From a macro of section.html. With an address, to which a topic's id is added, its mark is a link."""
    module = templates("report").get_template("section.html").make_module(_MARKS | {"review": review_address})
    return str(getattr(module, macro)(part))


def report_html(report: Report) -> bytes:
    """One file that holds all it needs, and is forbidden to fetch anything."""
    config = PICTURE_BUTTON | {"responsive": False}
    options = {"full_html": False, "include_plotlyjs": False, "default_width": _FIGURE_WIDTH, "config": config}
    figures = [
        [figure_of(chart).update_layout(paper_bgcolor="white").to_html(**options) for chart in section.charts]
        for section in report.sections
    ]
    page = templates("report").get_template("report.html")
    return page.render(report=report, figures=figures, plotly=get_plotlyjs(), day=date.today(), **_MARKS).encode()
