from random import Random

import numpy as np

from seedtopics.naming.names import TopicName
from seedtopics.plots.counts import Size, topic_bars
from seedtopics.plots.maps import stage_maps
from seedtopics.study.assignment import Dealer
from seedtopics.study.design import Design, StudyTopic
from seedtopics.tables.joining import with_results

COUNTS = {"small": 50, "middle": 100, "large": 150}


def test_topics_entered_smallest_first_keep_their_names_in_chart_map_export_and_survey(made_up_run):
    owners, names = np.repeat(list(COUNTS), list(COUNTS.values())), list(COUNTS)
    result = made_up_run({name: (owners == name) * 0.9 for name in names}, {"text": owners})
    tags, colours = result.tags, ["#111111", "#222222", "#333333"]

    exported = with_results(result.files[0].table, tags.to_frame()).frame
    assert list(exported[0]) == list(exported[1]) == list(owners)
    (bars,) = topic_bars(names, [Size(n, n / 300) for n in tags.tagged.sum(axis=0)], colours, Size(0, 0)).data
    assert list(zip(bars.x, bars.marker.color, strict=True))[:3] == [
        (1 / 2, "#333333"),
        (1 / 3, "#222222"),
        (1 / 6, "#111111"),
    ]
    series = stage_maps(np.zeros((3, 300, 2)), owners, tags.tagged, tags.scores, names, colours).data[1:4]
    assert [list(owners[list(trace.customdata)]) for trace in series] == [
        [trace.name] * COUNTS[trace.name] for trace in series
    ]
    assert [trace.marker.color for trace in series] == colours

    labels = [TopicName(name, 1, f"{name} label", "m") for name in reversed(names)]
    design = Design([StudyTopic(name, [name]) for name in names], labels, ["m"])
    asked = [slot for slots in Dealer(design, {}).deal(Random(0)) for slot in slots if not slot.distractor]
    assert {design.asked_topics[slot.topic_id].terms[0]: slot.label for slot in asked} == {
        n: f"{n} label" for n in names
    }
