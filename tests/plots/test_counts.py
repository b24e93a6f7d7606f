from colorsys import rgb_to_hls

import pytest

from seedtopics import Codebook, Topic
from seedtopics.analysis.findings.stubs import Stubs
from seedtopics.plots.counts import GroupBar, topic_bars
from seedtopics.plots.style import NO_TOPIC_COLOUR, codebook_colours, topic_colour


def test_sorting_by_size_keeps_names_counts_and_colours_together():
    figure = topic_bars(["none", "small", "<b>$all$</b>"], [0, 50, 150], ["red", "green", "blue"], 0, 150)
    bars = figure.data[0]
    assert list(zip(figure.layout.yaxis.ticktext, bars.x, bars.marker.color, strict=True)) == [
        ("&lt;b&gt;&#36;all&#36;&lt;/b&gt;", 150, "blue"),
        ("small", 50, "green"),
        ("none", 0, "red"),
        ("No topic", 0, NO_TOPIC_COLOUR),
    ]


def test_a_rare_topic_is_not_shown_as_absent():
    assert topic_bars(["rare"], [2], ["red"], 0, 600).data[0].text == ("2 · &lt;1%", "0 · 0%")


def test_many_topics_have_as_many_colours():
    assert len({topic_colour(place) for place in range(100)}) == 100


def test_a_group_stands_above_its_topics_or_in_their_place():
    groups = [GroupBar("Fit", 60, [0, 2], is_open=True), GroupBar("Cloth", 90, [3], is_open=False)]
    figure = topic_bars(["Small", "Price", "Large", "Soft"], [20, 70, 50, 90], ["red"] * 4, 5, 100, groups)
    assert list(zip(figure.layout.yaxis.ticktext, figure.data[0].x, strict=True)) == [
        ("<b>Cloth</b>", 90),
        ("<b>Price</b>", 70),
        ("<b>Fit</b>", 60),
        ("Large", 50),
        ("Small", 20),
        ("No topic", 5),
    ]


def test_a_groups_topics_share_a_hue_that_no_other_topic_has():
    codebook = Codebook(Topic(f"t{n}", group=group) for n, group in enumerate(["A", "", "B", "A", "B", "A"]))
    colours = codebook_colours(codebook, {id: place for place, id in enumerate(codebook.ids)})
    hues = [round(20 * rgb_to_hls(*bytes.fromhex(colours[id][1:]))[0]) for id in codebook.ids]
    assert (hues[0], hues[2]) == (hues[3], hues[4]) == (hues[5], hues[4])
    assert (len(set(hues)), len(set(colours.values()))) == (3, 6)


@pytest.mark.parametrize("names", [["No topic"], ["(no topic)"], ["no  TOPIC", "Untagged texts"]])
def test_texts_with_no_topic_are_not_called_what_a_topic_is(names):
    bars = topic_bars(names, [1] * len(names), ["red"] * len(names), 1, 9).layout.yaxis.ticktext
    stubs = Stubs(Codebook(dict.fromkeys(names, "word")))
    assert bars[-1] == stubs.names[-1] == ("Untagged texts" if len(names) == 1 else "Other untagged texts")
    assert len(set(stubs.tidy_names)) == len(names) + 1
