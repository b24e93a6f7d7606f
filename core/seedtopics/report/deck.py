"""Laying out words and tables on slides. What does not fit a slide goes on to another, so that no caveat is cut."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from seedtopics.plots.style import INK, PAPER
from seedtopics.report.section import Cell, ReportTable
from seedtopics.report.slide_charts import Box, printable, rgb

# In points, like every size here.
_WIDTH, _HEIGHT, MARGIN, GAP = 960, 540, 36, 24
ACROSS, TOP, DOWN = _WIDTH - 2 * MARGIN, 88, 416
GREY, GREEN, AMBER = "#56615d", "#1f6f5c", "#7a4f00"
# As parts of the font's size. They err on the large side, since the reader's font is unknown.
_LETTER_WIDTH, _LINE_HEIGHT, _PARAGRAPH_GAP = 0.49, 1.22, 0.5
# What is added to the size of words that have a slide to themselves, as far as it has room.
_LARGER = (4, 3, 2, 1, 0)
_MOST_SHRINKING = 5
_TITLE_ONLY = 5
_FILLS = {"base": "#f2f0e9", "above": "#d5e8df", "below": "#e4dff0"}

Part = TypeVar("Part")


class Words(NamedTuple):
    """A paragraph. Its `lead` comes first and is bold, in the paragraph's own size and colour unless it has others."""

    text: str
    size: int = 15
    colour: str = INK
    is_bold: bool = False
    lead: str = ""
    lead_size: int = 0
    lead_colour: str = ""

    def height(self, width: float) -> float:
        lines = textwrap.wrap(self.lead + self.text, max(1, int(width / (_LETTER_WIDTH * self.size))))
        return (
            self.size * (_LINE_HEIGHT * max(1, len(lines)) + _PARAGRAPH_GAP)
            + max(0, self.lead_size - self.size) * _LINE_HEIGHT
        )

    def less(self, points: int) -> "Words":
        return self._replace(size=self.size - points)


Block = Sequence[Words]


class Deck:
    """A presentation. Each slide has the `footer`, since a slide may be passed on alone."""

    def __init__(self, title: str, footer: str) -> None:
        self.presentation: Any = Presentation()
        self.presentation.slide_width, self.presentation.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
        about = self.presentation.core_properties
        about.title, about.author, about.last_modified_by, about.comments = printable(title)[:255], "", "", ""
        about.created = about.modified = datetime.now(UTC)
        layouts = self.presentation.slide_layouts
        self._layout = layouts[_TITLE_ONLY]
        # The others are laid out for 4:3.
        for layout in [each for each in layouts if each != self._layout]:
            layouts.remove(layout)
        box = self._layout.placeholders[0]
        box.left, box.top, box.width, box.height = map(Pt, (MARGIN, 18, ACROSS, TOP - 26))
        self._layout.background.fill.solid()
        self._layout.background.fill.fore_color.rgb = rgb(PAPER)
        self._footer = footer

    def slide(self, title: str) -> Any:
        slide = self.presentation.slides.add_slide(self._layout)
        frame = slide.shapes.title.text_frame
        _fill(frame, [Words(title, 26 if len(title) <= 70 else 22 if len(title) <= 160 else 16, INK, True)])
        frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        footer = Words(f"{len(self.presentation.slides)}   {self._footer}", 10, GREY)
        add_words(slide, [footer], (MARGIN, TOP + DOWN + 4, ACROSS, 28))
        return slide

    def in_columns(self, title: str, blocks: Iterable[Block]) -> None:
        """Lay blocks out in two columns a slide."""
        width, given = (ACROSS - GAP) / 2, list(filter(None, blocks))

        def height(block: Block) -> float:
            return sum(words.height(width) for words in block)

        for more in _LARGER:
            larger = [[words.less(-more) for words in block] for block in given]
            heights = list(map(height, larger))
            # Columns of about one height, if one slide takes them.
            room = min(DOWN, (sum(heights) + max(heights, default=0)) / 2)
            if len(columns := list(_pages(larger, height, room))) <= 2:
                break
        for number, column in enumerate(columns):
            if number % 2 == 0:
                slide = self.slide(f"{title}, continued" if number else title)
            box = (MARGIN + number % 2 * (width + GAP), TOP, width, DOWN)
            add_words(slide, [words for block in column for words in block], box)

    def annotate(self, slide: Any, notes: Iterable[str]) -> None:
        """Write a slide's speaker notes."""
        slide.notes_slide.notes_text_frame.text = "\n".join(map(printable, filter(None, notes)))

    def table(self, title: str, table: ReportTable, notes: Words) -> Iterator[Any]:
        """Draw a table above its notes, and yield each slide that it takes."""
        widths = [ACROSS / 4, *[0.75 * ACROSS / (len(table.headers) - 1)] * (len(table.headers) - 1)]

        def words(cell: Cell, row: Sequence[Cell]) -> Words:
            return Words(str(cell), 10, INK, row[0].style == "net")

        def height(row: Sequence[Cell]) -> float:
            return max(words(cell, row).height(width - 8) for cell, width in zip(row, widths, strict=True)) - 1

        head = [Cell(header, style="net") for header in table.headers]
        below = notes.height(ACROSS)
        for number, rows in enumerate(_pages(table.rows, height, DOWN - height(head) - below)):
            slide, rows = self.slide(f"{title}, continued" if number else title), [head, *rows]
            box = map(Pt, (MARGIN, TOP - 6, ACROSS, sum(map(height, rows))))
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
            add_words(slide, [notes], (MARGIN, TOP + DOWN - below + 4, ACROSS, below - 4))
            yield slide


def fitted(needed: Sequence[Block], wanted: Sequence[Block], width: float, room: float) -> tuple[Block, list[Block]]:
    """Return the words as large as the room allows, and the `wanted` blocks if even small they do not fit."""
    for blocks in ([*needed, *wanted], needed):
        for less in range(_MOST_SHRINKING):
            shown = [words.less(less) for block in blocks for words in block]
            if sum(words.height(width) for words in shown) <= room:
                return shown, [] if len(blocks) > len(needed) else list(wanted)
    return shown, list(wanted)


def add_box(slide: Any, box: Box) -> None:
    shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *map(Pt, box))
    shape.fill.solid()
    shape.fill.fore_color.rgb, shape.shadow.inherit = rgb(_FILLS["base"]), False
    shape.line.fill.background()


def paragraphs(texts: Iterable[str], size: int = 14, colour: str = INK) -> list[Block]:
    """Return the texts as paragraphs, each short enough for the narrowest column."""
    lines = (line for text in texts for line in text.splitlines())
    return [[Words(part, size, colour)] for line in lines for part in textwrap.wrap(line, 800)]


def _pages(parts: Iterable[Part], height: Callable[[Part], float], room: float) -> Iterator[list[Part]]:
    page: list[Part] = []
    for part in parts:
        if page and sum(map(height, [*page, part])) > room:
            yield page
            page = []
        page.append(part)
    if page:
        yield page


def add_words(slide: Any, blocks: Block, box: Box, gap: float = _PARAGRAPH_GAP) -> None:
    if blocks:
        _fill(slide.shapes.add_textbox(*map(Pt, box)).text_frame, blocks, gap)


def _fill(frame: Any, blocks: Block, gap: float = _PARAGRAPH_GAP) -> None:
    frame.word_wrap, frame.margin_left, frame.margin_right = True, 0, 0
    for number, words in enumerate(blocks):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_after = PP_ALIGN.LEFT, Pt(gap * words.size)
        lead = words.lead, words.lead_size or words.size, words.lead_colour or words.colour, True
        for text, size, colour, is_bold in (lead, words[:4]) if words.lead else (words[:4],):
            run = paragraph.add_run()
            run.text, run.font.size, run.font.bold, run.font.color.rgb = printable(text), Pt(size), is_bold, rgb(colour)
