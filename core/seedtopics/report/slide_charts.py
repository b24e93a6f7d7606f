"""A report's charts as PowerPoint's own, whose figures, colours and words can be edited."""

import math
from collections.abc import Iterable
from typing import Any

from pptx.chart.data import CategoryChartData, XyChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.util import Pt

from seedtopics.analysis.findings.sentiment import SENTIMENT_NAMES
from seedtopics.plots.charts import SIDE_COLOURS, SIDE_NAMES, Bars, Chart, Dots, Lines, Stacks
from seedtopics.plots.style import INK, topic_colour

# Left, top, width and height, in points.
Box = tuple[float, float, float, float]

_GRID = "#e6e3da"
_LABEL_POSITIONS = {
    "right": XL_LABEL_POSITION.RIGHT,
    "left": XL_LABEL_POSITION.LEFT,
    "top": XL_LABEL_POSITION.ABOVE,
    "bottom": XL_LABEL_POSITION.BELOW,
    "top right": XL_LABEL_POSITION.ABOVE,
    "bottom right": XL_LABEL_POSITION.BELOW,
}
_MOST_ROOMY_BARS, _MOST_LINES, _MOST_LABELS = 16, 4, 10


def rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour[1:])


def printable(text: str) -> str:
    """Replace the control characters, which XML cannot hold."""
    return "".join(letter if letter >= " " and letter not in "\ufffe\uffff" else " " for letter in text)


def add_chart(slide: Any, chart: Chart, box: Box) -> None:
    match chart:
        case Bars():
            drawn = _bars(slide, chart, box)
        case Stacks():
            drawn = _stacks(slide, chart, box)
        case Lines():
            drawn = _lines(slide, chart, box)
        case Dots():
            drawn = _dots(slide, chart, box)
    _write(drawn.chart_title.text_frame, chart.title, 14, bold=True)


def _added(slide: Any, kind: XL_CHART_TYPE, data: Any, box: Box, has_legend: bool) -> Any:
    drawn = slide.shapes.add_chart(kind, *map(Pt, box), data).chart
    drawn.font.size, drawn.font.color.rgb, drawn.has_legend = Pt(12), rgb(INK), has_legend
    if has_legend:
        drawn.legend.position, drawn.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    drawn.value_axis.major_gridlines.format.line.color.rgb = rgb(_GRID)
    drawn.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    drawn.category_axis.major_tick_mark = drawn.value_axis.major_tick_mark = XL_TICK_MARK.NONE
    return drawn


def _table(categories: Iterable[str], series: Iterable[tuple[str, Iterable[float]]], form: str) -> CategoryChartData:
    data = CategoryChartData(form)
    data.categories = list(map(_cell, categories))
    for name, values in series:
        data.add_series(_cell(name), [None if math.isnan(value) else round(float(value), 4) for value in values])
    return data


def _cell(text: str) -> str:
    """Return text for the chart's sheet. An invisible joiner keeps "=…" from being a formula and "http:…" a link."""
    is_misread = text.startswith(("=", "{=")) or ":" in text.partition(" ")[0][:-1]
    return "\u2060" + printable(text) if is_misread else printable(text)


def _write(frame: Any, text: str, size: int, bold: bool = False) -> None:
    frame.text = printable(text)
    for run in frame.paragraphs[0].runs:
        run.font.size, run.font.bold = Pt(size), bold


def _in_rows(drawn: Any, colours: Iterable[str]) -> None:
    drawn.category_axis.reverse_order = True
    drawn.value_axis.visible = drawn.value_axis.has_major_gridlines = False
    drawn.plots[0].overlap, drawn.plots[0].gap_width, drawn.plots[0].vary_by_categories = 100, 45, False
    for series, colour in zip(drawn.series, colours, strict=True):
        series.invert_if_negative = False
        series.format.fill.solid()
        series.format.fill.fore_color.rgb = rgb(colour)


def _bars(slide: Any, chart: Bars, box: Box) -> Any:
    bars, sides = chart.bars, sorted({bar.side for bar in chart.bars})
    forms = ("+0.00", "−0.00") if chart.in_points else ("0%", "0%")
    series = ((SIDE_NAMES[side], [bar.value if bar.side == side else math.nan for bar in bars]) for side in sides)
    labels = [bar.label.upper() if bar.is_heading else bar.label for bar in bars]
    data = _table(labels, series, "0.00" if chart.in_points else "0%")
    drawn = _added(slide, XL_CHART_TYPE.BAR_CLUSTERED, data, box, any(sides))
    _in_rows(drawn, (SIDE_COLOURS[side] for side in sides))
    drawn.font.size = Pt(12 if len(bars) <= _MOST_ROOMY_BARS and not chart.in_points else 10)
    ends = [0, *(bar.value for bar in bars if not math.isnan(bar.value))]
    room = (max(ends) - min(ends) or 1) * (2.2 if min(ends) < 0 < max(ends) else 0.8)
    drawn.value_axis.minimum_scale = min(ends) - room if min(ends) < 0 else 0.0
    drawn.value_axis.maximum_scale = max(ends) + room if max(ends) > 0 or not min(ends) else 0.0
    for place, bar in enumerate(bars):
        if not math.isnan(bar.value):
            label = drawn.series[sides.index(bar.side)].points[place].data_label
            label.position, label.font.size = XL_LABEL_POSITION.OUTSIDE_END, drawn.font.size
            _format_label(drawn, sides.index(bar.side), place, ";".join(f'{form}" {bar.aside}"' for form in forms))
    return drawn


def _format_label(drawn: Any, series: int, point: int, form: str) -> None:
    """Set a label's number format, so that its interval stays beside a value that still follows the chart's sheet."""
    (index,) = drawn.element.xpath(f"(.//c:ser)[{series + 1}]//c:dLbl/c:idx[@val='{point}']")
    index.addnext(index.makeelement(index.tag.removesuffix("idx") + "numFmt", formatCode=form, sourceLinked="0"))
    index.getparent().xpath("./c:txPr/a:bodyPr")[0].set("wrap", "none")
    for shown in index.getparent().getparent().xpath(".//c:showSerName | ./c:showVal"):
        shown.set("val", "0")


def _stacks(slide: Any, chart: Stacks, box: Box) -> Any:
    series = ((SENTIMENT_NAMES[sentiment], shares) for sentiment, shares in chart.shares.items())
    drawn = _added(slide, XL_CHART_TYPE.BAR_STACKED_100, _table(chart.labels, series, "0%"), box, True)
    _in_rows(drawn, (SIDE_COLOURS[sentiment] for sentiment in chart.shares))
    for each in drawn.series:
        # Dark figures need a lighter ground, and a sliver has no room for one.
        each.format.fill.fore_color.brightness = 0.4
        labels = each.data_labels
        labels.show_value, labels.number_format, labels.number_format_is_linked = True, '[<0.05]"";0%', False
    return drawn


def _lines(slide: Any, chart: Lines, box: Box) -> Any:
    data = _table(chart.periods, ((line.label, line.shares.value) for line in chart.lines[:_MOST_LINES]), "0%")
    drawn = _added(slide, XL_CHART_TYPE.LINE_MARKERS, data, box, True)
    drawn.value_axis.minimum_scale = 0
    _format_ticks(drawn.value_axis, "0%")
    for place, series in enumerate(drawn.series):
        series.smooth, series.format.line.color.rgb, series.format.line.width = False, rgb(topic_colour(place)), Pt(2)
        _mark(series, topic_colour(place), 5)
    return drawn


def _dots(slide: Any, chart: Dots, box: Box) -> Any:
    data = XyChartData()
    for dot in chart.dots:
        data.add_series(_cell(dot.label)).add_data_point(round(float(dot.share), 4), round(float(dot.effect), 4))
    drawn = _added(slide, XL_CHART_TYPE.XY_SCATTER, data, box, False)
    for series, dot, place in zip(drawn.series, chart.dots, chart.label_places, strict=True):
        _mark(series, SIDE_COLOURS[dot.side], 9)
        if place and dot in chart.dots[:_MOST_LABELS]:
            _write(series.points[0].data_label.text_frame, dot.label, 11)
            series.points[0].data_label.position = _LABEL_POSITIONS[place]
    for shown in drawn.element.xpath(".//c:dLbls/c:showVal | .//c:dLbl/c:showSerName"):
        shown.set("val", "0")
    for body in drawn.element.xpath(".//c:dLbl//a:bodyPr"):
        body.set("wrap", "none")
    axes = (drawn.category_axis, "Share of texts", "0%"), (drawn.value_axis, "Effect on a text’s rating", "0.0")
    for axis, title, form in axes:
        _format_ticks(axis, form)
        _write(axis.axis_title.text_frame, title, 12)
    return drawn


def _format_ticks(axis: Any, form: str) -> None:
    axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = form, False


def _mark(series: Any, colour: str, size: int) -> None:
    marker = series.marker
    marker.style, marker.size = XL_MARKER_STYLE.CIRCLE, size
    marker.format.fill.solid()
    marker.format.fill.fore_color.rgb = marker.format.line.color.rgb = rgb(colour)
