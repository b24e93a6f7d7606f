from seedtopics.plots.counts import topic_bars
from seedtopics.plots.style import NO_TOPIC_COLOUR, topic_colour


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
