import numpy as np
from reporting import report_on, section

from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.findings.sentiment import Sentiments
from seedtopics.checks.answers import TEACHING, Check
from seedtopics.report.findings import Findings
from seedtopics.report.sections.quotes import Quotes

ROWS = np.arange(200)
COMPLAINTS = [f"The cut of dress {row} is unflattering and boxy on me." for row in range(40)]
TEXTS = ["I find the cut of the dress very flattering on me.", *COMPLAINTS, *(f"Fine {row}." for row in range(159))]
SCORES = {"Unflattering": np.select([ROWS == 0, ROWS <= 40], [0.99, 0.9 - ROWS / 200])}
TABLE = {"text": TEXTS, "rating": np.where((ROWS > 0) & (ROWS <= 40), 1 + ROWS % 2, 5)}


def quoted(tagged, **choices):
    return Quotes(Findings(tagged, **choices)).of(0)


def test_no_quote_is_contradicted_by_its_rating_and_checked_ones_come_first(made_up_run):
    tagged = made_up_run(SCORES, TABLE)
    misread = Sentiments(ROWS[:41], np.zeros(41, dtype=int), np.full(41, -4.0))
    for sentiments in (None, misread):
        texts = [quote.cell.text for quote in quoted(tagged, all_sentiments=sentiments)]
        assert (len(texts), set(texts) <= set(COMPLAINTS[:12])) == (2, True)
    checks = [
        Check(COMPLAINTS[30], {"Unflattering": True}, TEACHING),
        Check(texts[0], {"Unflattering": False}, TEACHING),
    ]
    first, second = (quote.cell for quote in quoted(tagged, checks=checks))
    assert (first.text, first.small, second.text != texts[0]) == (COMPLAINTS[30], "rated 2, checked", True)


def test_a_quote_can_be_swapped_and_pinned(made_up_run):
    tagged = made_up_run(SCORES, TABLE)
    first, second = quoted(tagged)
    edits = ReportEdits().pinning("Unflattering", second.key).swapping("Unflattering", first.key)
    pinned, new = quoted(tagged, edits=edits)
    assert (pinned, new.key not in (first.key, second.key)) == (second._replace(is_pinned=True), True)
    assert second.key not in [quote.key for quote in quoted(tagged, edits=edits.swapping("Unflattering", second.key))]


def test_topics_that_the_tagger_confuses_are_a_warning_unless_checks_bear_them_out(made_up_run):
    tagged = made_up_run({"Too short": 0.9 * (ROWS < 40), "Too long": 0.9 * (abs(ROWS - 35) < 25)}, {"text": TEXTS})
    report = report_on(tagged)
    assert "may be confusing “Too short” with “Too long”" in report.summary.caveats[-1]
    assert "Too short" not in section(report, "pairs").lead[0]
    checks = [Check(text, {"Too short": True, "Too long": True}, TEACHING) for text in TEXTS[20:26]]
    assert "are in 29 texts together, 3.0 times" in section(report_on(tagged, checks), "pairs").lead[0]
