from colorsys import rgb_to_hls

import pytest

from seedtopics import Codebook, Topic
from seedtopics.analysis.findings.stubs import Stubs
from seedtopics.plots.counts import GroupBar, Size, topic_bars
from seedtopics.plots.style import NO_TOPIC_COLOUR, codebook_colours, topic_colour


def sizes(*counts, of=100):
    return [Size(count, count / of) for count in counts]


def test_sorting_by_size_keeps_names_counts_and_colours_together():
    figure = topic_bars(["none", "small", "<b>$all$</b>"], sizes(0, 50, 100), ["red", "green", "blue"], *sizes(0))
    bars = figure.data[0]
    assert list(zip(figure.layout.yaxis.ticktext, bars.x, bars.marker.color, strict=True)) == [
        ("&lt;b&gt;&#36;all&#36;&lt;/b&gt;", 1, "blue"),
        ("small", 0.5, "green"),
        ("none", 0, "red"),
        ("No topic", 0, NO_TOPIC_COLOUR),
    ]


def test_a_rare_topic_is_not_shown_as_absent():
    assert topic_bars(["rare"], sizes(2, of=600), ["red"], *sizes(0)).data[0].text == ("2 · &lt;1%", "0 · 0%")


def test_a_count_is_of_texts_although_its_share_is_weighted():
    assert topic_bars(["Price"], [Size(23, 0.16)], ["red"], Size(77, 0.84)).data[0].text == ("23 · 16%", "77 · 84%")


def test_many_topics_have_as_many_colours():
    assert len({topic_colour(place) for place in range(100)}) == 100


def test_a_group_stands_above_its_topics_or_in_their_place():
    groups = [GroupBar("Fit", *sizes(60), [0, 2], is_open=True), GroupBar("Cloth", *sizes(90), [3], is_open=False)]
    figure = topic_bars(["Small", "Price", "Large", "Soft"], sizes(20, 70, 50, 90), ["red"] * 4, *sizes(5), groups)
    assert list(zip(figure.layout.yaxis.ticktext, [round(100 * x) for x in figure.data[0].x], strict=True)) == [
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
    bars = topic_bars(names, sizes(1) * len(names), ["red"] * len(names), *sizes(1)).layout.yaxis.ticktext
    stubs = Stubs(Codebook(dict.fromkeys(names, "word")))
    assert bars[-1] == stubs.names[-1] == ("Untagged texts" if len(names) == 1 else "Other untagged texts")
    assert len(set(stubs.tidy_names)) == len(names) + 1
