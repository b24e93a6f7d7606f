"""A report's charts as PowerPoint's own, whose figures, colours and words can be edited."""

import math
from collections.abc import Iterable
from typing import Any

from pptx.chart.data import CategoryChartData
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
from seedtopics.plots.charts import GAP_COLOURS, SIDE_COLOURS, SIDE_NAMES, Bars, Chart, Gaps, Lines, Stacks
from seedtopics.plots.style import INK

# Left, top, width and height, in points.
Box = tuple[float, float, float, float]

_GRID = "#e6e3da"
_MOST_ROOMY_BARS, _TIME_TICKS = 10, 3
_ROW_HEIGHT, _ABOVE_ROWS = 44, 50
_SHARE = '[=0]0%;[<0.005]"<1%";0%'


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
        case Gaps():
            drawn = _gaps(slide, chart, box)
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
    # python-pptx does not escape a format's “<” here.
    data = CategoryChartData("0%" if form == _SHARE else form)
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
    bars, form = chart.bars, "+0.00;−0.00" if chart.in_points else _SHARE
    sides = sorted({bar.side for bar in bars})
    series = ((SIDE_NAMES[side], [bar.value if bar.side == side else math.nan for bar in bars]) for side in sides)
    labels = [bar.label.upper() if bar.is_heading else bar.label for bar in bars]
    drawn = _added(
        slide, XL_CHART_TYPE.BAR_CLUSTERED, _table(labels, series, form), _no_taller(box, len(bars)), len(sides) > 1
    )
    _in_rows(drawn, (SIDE_COLOURS[side] for side in sides))
    drawn.font.size = Pt(13 if len(bars) <= _MOST_ROOMY_BARS else 10)
    ends = [0, chart.reach, *(bar.value for bar in bars if not math.isnan(bar.value))]
    _with_values(drawn, form, min(ends), max(ends))
    return drawn


def _gaps(slide: Any, chart: Gaps, box: Box) -> Any:
    shares = [[float(gap.share.value) for gap in chart.gaps], [float(gap.rest.value) for gap in chart.gaps]]
    data = _table([gap.label for gap in chart.gaps], zip(GAP_COLOURS, shares, strict=True), _SHARE)
    drawn = _added(slide, XL_CHART_TYPE.BAR_CLUSTERED, data, _no_taller(box, 1.5 * len(chart.gaps) + 1), True)
    _in_rows(drawn, GAP_COLOURS.values())
    drawn.plots[0].overlap, drawn.font.size = 0, Pt(13)
    _with_values(drawn, _SHARE, 0, max(map(max, shares)))
    return drawn


def _no_taller(box: Box, rows: float) -> Box:
    return *box[:3], min(box[3], _ABOVE_ROWS + _ROW_HEIGHT * rows)


def _with_values(drawn: Any, form: str, low: float, high: float) -> None:
    """Show each bar's value at its end, and leave room for it."""
    room = 0.2 * (high - low or 1)
    drawn.value_axis.minimum_scale, drawn.value_axis.maximum_scale = low - room if low < 0 else 0.0, high + room
    for series in drawn.series:
        labels = series.data_labels
        labels.show_value, labels.number_format, labels.number_format_is_linked = True, form, False
        labels.position = XL_LABEL_POSITION.OUTSIDE_END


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
    """Draw one line, with its quoted points labelled and a few of its periods named."""
    (line,), step = chart.lines, math.ceil(len(chart.periods) / _TIME_TICKS)
    form, colour = "0.00" if line.in_points else _SHARE, SIDE_COLOURS[line.side]
    periods = [name.removeprefix("week to ") for name in chart.periods]
    drawn = _added(
        slide, XL_CHART_TYPE.LINE_MARKERS, _table(periods, [(line.label, line.values.value)], form), box, False
    )
    drawn.value_axis.minimum_scale, drawn.value_axis.maximum_scale = line.range
    drawn.font.size = Pt(10)
    _format_ticks(drawn.value_axis, "0.0" if line.in_points else "0%")
    axis = drawn.category_axis._element
    axis.xpath("./c:lblOffset")[0].addnext(axis.makeelement(axis.tag.replace("catAx", "tickLblSkip"), val=str(step)))
    (series,) = drawn.series
    series.smooth, series.format.line.color.rgb, series.format.line.width = False, rgb(colour), Pt(2)
    _mark(series, colour, 5)
    for period, is_above in line.labels.items():
        label = series.points[period].data_label
        _write(label.text_frame, line.shown(line.values.value[period]), 13, bold=True)
        label.position = XL_LABEL_POSITION.ABOVE if is_above else XL_LABEL_POSITION.BELOW
    for shown in drawn.element.xpath(".//c:dLbls/c:showVal | .//c:dLbl/c:showSerName"):
        shown.set("val", "0")
    for body in drawn.element.xpath(".//c:dLbl//a:bodyPr"):
        body.set("wrap", "none")
    return drawn


def _format_ticks(axis: Any, form: str) -> None:
    axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = form, False


def _mark(series: Any, colour: str, size: int) -> None:
    marker = series.marker
    marker.style, marker.size = XL_MARKER_STYLE.CIRCLE, size
    marker.format.fill.solid()
    marker.format.fill.fore_color.rgb = marker.format.line.color.rgb = rgb(colour)
