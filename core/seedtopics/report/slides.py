"""A report as PowerPoint slides. Words that do not fit a slide go on to another, so that no caveat is cut."""

import io
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from seedtopics.plots.style import INK, PAPER
from seedtopics.report.document import Report
from seedtopics.report.section import MARK_SIGNS, MARK_WORDS, Cell, ReportTable, Section
from seedtopics.report.slide_charts import Box, add_chart, printable, rgb
from seedtopics.report.summary import Summary

# In points, like every size here.
_WIDTH, _HEIGHT, _MARGIN, _GAP = 960, 540, 36, 24
_ACROSS, _TOP, _DOWN = _WIDTH - 2 * _MARGIN, 88, 416
_CHART_WIDTH, _KEY_FIGURES_HEIGHT = 580, 62
# As parts of the font's size. They err on the large side, since the reader's font is unknown.
_LETTER_WIDTH, _LINE_HEIGHT, _PARAGRAPH_GAP = 0.49, 1.22, 0.5
# What is added to the size of words that have a slide to themselves, as far as it has room.
_LARGER = (4, 3, 2, 1, 0)
_TITLE_ONLY = 5
_GREY, _GREEN, _AMBER = "#56615d", "#1f6f5c", "#7a4f00"
_FILLS = {"base": "#f2f0e9", "above": "#d5e8df", "below": "#e4dff0"}

Part = TypeVar("Part")


class _Words(NamedTuple):
    text: str
    size: int = 15
    colour: str = INK
    is_bold: bool = False

    def height(self, width: float) -> float:
        lines = textwrap.wrap(self.text, max(1, int(width / (_LETTER_WIDTH * self.size))))
        return self.size * (_LINE_HEIGHT * max(1, len(lines)) + _PARAGRAPH_GAP)


Block = Sequence[_Words]


def report_slides(report: Report) -> bytes:
    deck = _Deck(report)
    _summary(deck, report.title, report.summary)
    for section in report.sections:
        _section(deck, section)
    deck.presentation.save(file := io.BytesIO())
    return file.getvalue()


class _Deck:
    def __init__(self, report: Report) -> None:
        self.presentation: Any = Presentation()
        self.presentation.slide_width, self.presentation.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
        about = self.presentation.core_properties
        about.title, about.author, about.last_modified_by, about.comments = printable(report.title)[:255], "", "", ""
        about.created = about.modified = datetime.now(UTC)
        layouts = self.presentation.slide_layouts
        self._layout = layouts[_TITLE_ONLY]
        # The others are laid out for 4:3.
        for layout in [each for each in layouts if each != self._layout]:
            layouts.remove(layout)
        title = self._layout.placeholders[0]
        title.left, title.top, title.width, title.height = map(Pt, (_MARGIN, 18, _ACROSS, _TOP - 26))
        self._layout.background.fill.solid()
        self._layout.background.fill.fore_color.rgb = rgb(PAPER)
        marks = ", ".join(f"{MARK_SIGNS[mark]} {words}" for mark, words in MARK_WORDS.items())
        # A slide may be passed on alone.
        self._footer = f"{report.summary.filter} {report.summary.in_brief} Topics: {marks}.".strip()

    def slide(self, title: str) -> Any:
        slide = self.presentation.slides.add_slide(self._layout)
        frame = slide.shapes.title.text_frame
        _fill(frame, [_Words(title, 26 if len(title) <= 90 else 20, INK, True)])
        frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        footer = _Words(f"{len(self.presentation.slides)}   {self._footer}", 10, _GREY)
        _add_words(slide, [footer], (_MARGIN, _TOP + _DOWN + 4, _ACROSS, 28))
        return slide

    def in_columns(self, title: str, blocks: Iterable[Block], first: Any = None, taken: float = 0) -> None:
        """Lay blocks out in two columns a slide. The `first` may be there already, with a height `taken` at its top."""
        width, slide, given = (_ACROSS - _GAP) / 2, first, list(filter(None, blocks))

        def height(block: Block) -> float:
            return sum(words.height(width) for words in block)

        for more in _LARGER:
            larger = [[words._replace(size=words.size + more) for words in block] for block in given]
            heights = list(map(height, larger))
            # Columns of about one height, if one slide takes them.
            room = min(_DOWN - taken, (sum(heights) + max(heights, default=0)) / 2)
            if len(columns := list(_pages(larger, height, room))) <= 2:
                break
        for number, column in enumerate(columns):
            if number % 2 == 0 and (number or not first):
                slide, taken = self.slide(f"{title}, continued" if number else title), 0
            box = (_MARGIN + number % 2 * (width + _GAP), _TOP + taken, width, _DOWN - taken)
            _add_words(slide, [words for block in column for words in block], box)


def _summary(deck: _Deck, title: str, summary: Summary) -> None:
    slide, width = deck.slide(title), _ACROSS / len(summary.key_figures)
    for place, figure in enumerate(summary.key_figures):
        words = [_Words(figure.text, 26, _GREEN, True), _Words(f"{figure.strong} {figure.small}", 11, _GREY)]
        _add_words(slide, words, (_MARGIN + place * width, _TOP - 10, width, _KEY_FIGURES_HEIGHT), gap=0)
    findings = [[_Words(name, 14, _GREEN, True), *(_Words(t, 12) for t in texts)] for name, texts in summary.findings]
    deck.in_columns(title, [*_paragraphs([summary.comment], 13, _GREEN), *findings], slide, _KEY_FIGURES_HEIGHT)
    trust = _paragraphs([summary.filter, summary.base, *summary.trust])
    deck.in_columns("How far to trust it", [*trust, *_paragraphs(summary.caveats, colour=_AMBER)])


def _section(deck: _Deck, section: Section) -> None:
    blocks = [
        *_paragraphs([*section.headlines, *section.lead], 14),
        *_paragraphs([section.comment], 14, _GREEN),
        *_paragraphs(section.warnings, 13, _AMBER),
    ]
    notes, width = _paragraphs(section.notes, 11, _GREY), _ACROSS - _CHART_WIDTH - _GAP
    # The findings stand beside the first chart, and the notes on reading them beside the last, or below a table.
    if not section.tables:
        blocks, notes = ([*blocks, *notes], []) if len(section.charts) < 2 else (blocks, notes)
    for number, chart in enumerate(section.charts):
        slide = deck.slide(section.title if number else section.claim or section.title)
        add_chart(slide, chart, (_MARGIN, _TOP, _CHART_WIDTH, _DOWN))
        if number:
            blocks, notes = [*blocks, *notes], []
        beside = next(_pages(blocks, lambda block: block[0].height(width), _DOWN), [])
        _add_words(slide, [block[0] for block in beside], (_WIDTH - _MARGIN - width, _TOP, width, _DOWN))
        blocks = blocks[len(beside) :]
    quotes = [[_Words(str(topic), 14, _GREEN, True), *map(_quote, cells)] for topic, cells in section.quotes]
    deck.in_columns(f"{section.title}, continued" if section.charts else section.title, [*quotes, *blocks])
    for table in section.tables:
        _table(deck, table, _Words(" ".join(section.notes), 10, _GREY))


def _quote(cell: Cell) -> _Words:
    return _Words(f"“{cell.text}” ({cell.small})" if cell.small else f"“{cell.text}”", 12)


def _table(deck: _Deck, table: ReportTable, notes: _Words) -> None:
    widths = [_ACROSS / 4, *[0.75 * _ACROSS / (len(table.headers) - 1)] * (len(table.headers) - 1)]

    def words(cell: Cell, row: Sequence[Cell]) -> _Words:
        return _Words(str(cell), 10, INK, row[0].style == "net")

    def height(row: Sequence[Cell]) -> float:
        return max(words(cell, row).height(width - 8) for cell, width in zip(row, widths, strict=True)) - 1

    head = [Cell(header, style="net") for header in table.headers]
    below = notes.height(_ACROSS)
    for number, rows in enumerate(_pages(table.rows, height, _DOWN - height(head) - below)):
        slide, rows = deck.slide(f"{table.title}, continued" if number else table.title), [head, *rows]
        box = map(Pt, (_MARGIN, _TOP - 6, _ACROSS, sum(map(height, rows))))
        drawn = slide.shapes.add_table(len(rows), len(widths), *box).table
        for column, width in zip(drawn.columns, widths, strict=True):
            column.width = Pt(width)
        for row, drawn_row in zip(rows, drawn.rows, strict=True):
            drawn_row.height = Pt(height(row))
            for cell, drawn_cell in zip(row, drawn_row.cells, strict=True):
                _fill(drawn_cell.text_frame, [words(cell, row)], gap=0)
                drawn_cell.margin_left = drawn_cell.margin_right = Pt(4)
                drawn_cell.margin_top = drawn_cell.margin_bottom = Pt(1.5)
                drawn_cell.fill.solid()
                plain = "#dcd9cf" if row is head else "#f7f5ef" if row[0].style == "net" else PAPER
                drawn_cell.fill.fore_color.rgb = rgb(_FILLS.get(cell.style, plain))
        _add_words(slide, [notes], (_MARGIN, _TOP + _DOWN - below + 4, _ACROSS, below - 4))


def _paragraphs(texts: Iterable[str], size: int = 14, colour: str = INK) -> list[Block]:
    """Return the texts as paragraphs, each short enough for the narrowest column."""
    lines = (line for text in texts for line in text.splitlines())
    return [[_Words(part, size, colour)] for line in lines for part in textwrap.wrap(line, 800)]


def _pages(parts: Iterable[Part], height: Callable[[Part], float], room: float) -> Iterator[list[Part]]:
    page: list[Part] = []
    for part in parts:
        if page and sum(map(height, [*page, part])) > room:
            yield page
            page = []
        page.append(part)
    if page:
        yield page


def _add_words(slide: Any, paragraphs: Block, box: Box, gap: float = _PARAGRAPH_GAP) -> None:
    if paragraphs:
        _fill(slide.shapes.add_textbox(*map(Pt, box)).text_frame, paragraphs, gap)


def _fill(frame: Any, paragraphs: Block, gap: float = _PARAGRAPH_GAP) -> None:
    frame.word_wrap, frame.margin_left, frame.margin_right = True, 0, 0
    for number, (text, size, colour, is_bold) in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_after = PP_ALIGN.LEFT, Pt(gap * size)
        run = paragraph.add_run()
        run.text, run.font.size, run.font.bold, run.font.color.rgb = printable(text), Pt(size), is_bold, rgb(colour)
