"""A report as PowerPoint slides: the answer, one slide for each main question, and a short appendix."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from seedtopics.plots.charts import Chart, Lines
from seedtopics.plots.style import AGAINST_COLOUR, INK
from seedtopics.report.deck import (
    ACROSS,
    AMBER,
    DOWN,
    GAP,
    GREEN,
    GREY,
    MARGIN,
    TOP,
    Block,
    Deck,
    Words,
    add_box,
    add_words,
    fitted,
    paragraphs,
)
from seedtopics.report.document import Report
from seedtopics.report.section import Cell, Problem, ReportTable, Section
from seedtopics.report.slide_charts import add_chart

_MAIN = ("shares", "drivers", "time", "crosstabs")
_KEY_FIGURES_HEIGHT, _MOST_ABOVE_A_CHART, _PADDING = 92, 170, 12
_LONGEST_QUOTE = 240
# In points less than the usual size.
_CARD_SIZES = range(-3, 7)


def report_slides(report: Report) -> bytes:
    deck = Deck(report.title, f"{report.summary.filter} {report.summary.in_brief}".strip())
    overflow = list(_answer(deck, report))
    for section in report.sections:
        if section.key in _MAIN and section.claim:
            overflow += _finding(deck, section)
    _appendix(deck, report, overflow)
    deck.presentation.save(file := io.BytesIO())
    return file.getvalue()


def _answer(deck: Deck, report: Report) -> Iterator[Block]:
    """Draw the first slide, and yield a comment that it has no room for."""
    summary = report.summary
    slide = deck.slide(f"{report.title}: {summary.advice}" if summary.advice else report.title)
    width = ACROSS / max(4, len(summary.key_figures))
    for place, figure in enumerate(summary.key_figures):
        words = [Words(figure.text, 40, GREEN, True), Words(figure.strong, 14, GREY)]
        add_words(slide, words, (MARGIN + place * width, TOP, width - GAP / 2, _KEY_FIGURES_HEIGHT), gap=0)
    room, comment = DOWN - _KEY_FIGURES_HEIGHT - GAP, paragraphs([summary.comment], 18, GREEN)
    shown, left = fitted([[Words(text, 26)] for text in summary.answer], comment, ACROSS, room)
    add_words(slide, shown, (MARGIN, TOP + DOWN - room, ACROSS, room))
    intervals = [f"{each.strong}: {each.text} {each.small}" for each in summary.key_figures]
    deck.annotate(slide, [*intervals, summary.base, *summary.trust, *summary.caveats])
    yield from left


def _finding(deck: Deck, section: Section) -> Iterator[Block]:
    """Draw a main section's slide, and yield a comment that it has no room for."""
    slide, charts = deck.slide(section.claim), section.charts_in_brief or section.charts
    said = [] if section.problems else [*paragraphs([*section.headlines, *section.lead], 15)]
    said += paragraphs(section.warnings, 13, AMBER)
    most = _MOST_ABOVE_A_CHART / (3 if section.problems else 1) if charts or section.problems else DOWN
    shown, left = fitted(said, paragraphs([section.comment], 15, GREEN), ACROSS, most)
    taken = sum(words.height(ACROSS) for words in shown)
    add_words(slide, shown, (MARGIN, TOP - 6, ACROSS, taken))
    if section.problems:
        _problems(slide, section.problems, TOP + taken)
    else:
        _charts(slide, charts, TOP + taken)
    cards = (f"{each.name.text}: {each.action}" for each in section.problems if each.action)
    deck.annotate(slide, [*section.headlines, *section.lead, *cards, *_intervals(charts), *section.notes])
    yield from left


def _charts(slide: Any, charts: Sequence[Chart], top: float) -> None:
    """Draw charts side by side. Each line gets a plot of its own, so that no two lines' labels meet."""
    apart = [one for chart in charts for one in (chart.apart() if isinstance(chart, Lines) else [chart])]
    if charts and isinstance(charts[0], Lines):
        add_words(slide, [Words(charts[0].title, 13, GREY)], (MARGIN, top, ACROSS, 22))
        top += 22
    for place, chart in enumerate(apart):
        add_chart(slide, chart, (MARGIN + place * ACROSS / len(apart), top, ACROSS / len(apart), TOP + DOWN - top))


def _intervals(charts: Sequence[Chart]) -> Iterator[str]:
    for chart in charts:
        if lines := chart.in_words():
            yield f"{chart.title}, with 95% intervals: {'; '.join(lines)}."


def _problems(slide: Any, problems: Sequence[Problem], top: float) -> None:
    width, height = (ACROSS - GAP) / 3, TOP + DOWN - top
    cards, inner = [list(_card(number, each)) for number, each in enumerate(problems, start=1)], width - 2 * _PADDING
    # All cards are sized alike, as large as the fullest allows.
    for less in _CARD_SIZES:
        if all(sum(words.less(less).height(inner) for words in card) <= height - _PADDING for card in cards):
            break
    for place, card in enumerate(cards):
        left = MARGIN + place * (width + GAP / 2)
        add_box(slide, (left, top, width, height))
        box = left + _PADDING, top + _PADDING / 2, inner, height - _PADDING
        add_words(slide, [words.less(less) for words in card], box)


def _card(number: int, problem: Problem) -> Iterator[Words]:
    yield Words(f"{number}. {problem.name.label}", 20, INK, True)
    yield Words(problem.of_texts, 14, GREY, lead=f"{problem.size} ", lead_size=30, lead_colour=AGAINST_COLOUR)
    for title, fact in problem.facts_in_brief():
        yield Words(fact, 14, lead=f"{title}: ")
    if problem.quote:
        text = problem.quote.text
        yield Words(f"“{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '…'}”", 14, GREY)
    if problem.action:
        yield Words(problem.action, 15, GREEN, True, lead="Action: ")


def _appendix(deck: Deck, report: Report, overflow: list[Block]) -> None:
    summary, method = report.summary, report.sections[-1]
    told = [summary.filter, summary.base, *summary.trust, *method.lead]
    warned = paragraphs([*summary.caveats, *method.warnings], 11, AMBER)
    deck.in_columns(
        "Appendix: how far to trust it", [*warned, *paragraphs(told, 11), *paragraphs([method.comment], 11, GREEN)]
    )
    deck.in_columns("Appendix: comments", overflow)
    for section in report.sections[:-1]:
        if section.key not in _MAIN and (section.comment or section.is_chosen):
            _aside(deck, section)
        for table in section.tables:
            _table(deck, table, section)


def _aside(deck: Deck, section: Section) -> None:
    """Draw a lesser section that the analyst has commented on, or chosen quotes for."""
    title = f"Appendix: {section.title.lower()}"
    said = [*paragraphs(section.lead), *paragraphs([section.comment], colour=GREEN)]
    quotes = [[Words(str(topic), 14, GREEN, True), *map(_quote, cells)] for topic, cells in section.quotes]
    for chart in section.charts:
        _charts(deck.slide(title), [chart], TOP)
    deck.in_columns(title, [*said, *quotes, *paragraphs(section.notes, 11, GREY)])


def _quote(cell: Cell) -> Words:
    return Words(f"“{cell.text}” ({cell.small})" if cell.small else f"“{cell.text}”", 12)


def _table(deck: Deck, table: ReportTable, section: Section) -> None:
    for slide in deck.table(
        f"Appendix: {table.title[0].lower()}{table.title[1:]}", table, Words(section.notes[0], 10, GREY)
    ):
        deck.annotate(slide, section.notes)
