"""The reasons inside a topic: what its evidence says more specifically."""

from collections.abc import Sequence

import numpy as np

from seedtopics.codebook.sides import states_a_side
from seedtopics.codebook.topics import Topic
from seedtopics.discovery.candidates import Candidate, in_words
from seedtopics.discovery.choosing import Chooser
from seedtopics.discovery.counting import Count
from seedtopics.discovery.drafting import REASON_ROUNDS, Drafter
from seedtopics.discovery.remarks import Remarks
from seedtopics.naming.names import name_stems

MOST_REASONS = 6
# A candidate with this share of the texts, or whose wording has this cosine to the topic's, is the topic over again.
_NEARLY_ALL, _NEARLY_THE_SAME = 0.7, 0.8


def remarks_about(evidence: Remarks, topics: Sequence[Topic]) -> list[str]:
    """Return, for each row of evidence, the remark that is nearest to the topics. The rest of it is about others."""
    nearness = (evidence.embeddings @ evidence.embed(list(map(in_words, topics))).T).max(axis=1)
    rows = zip(evidence.owners.tolil().rows, evidence.sample.repeats.tolist(), strict=True)
    return [evidence.texts[max(own, key=nearness.__getitem__)] for own, repeats in rows if own for _ in range(repeats)]


def reasons(
    drafter: Drafter, candidates: Sequence[Candidate], topics: Sequence[Topic], side: int, most: int
) -> list[Count]:
    """Return the commonest reasons. None is on the other `side`, or else on the other side than all the topics."""
    remarks, wholes = drafter.remarks, Count.of_all([Candidate(topic) for topic in topics], drafter.remarks)
    side = side or int(np.fix(np.mean(np.multiply(drafter.sides(wholes), list(map(states_a_side, topics))))))
    # A group's own topics are no news, and a subject that a topic is named after is no reason.
    said = [name_stems(f"{topic.name} {topic.description}") for topic in topics]
    fresh = [each for each in candidates if not any(name_stems(each.topic.name) <= stems for stems in said)]
    chooser = Chooser(remarks.times)
    found = drafter.chosen(fresh, chooser, 2 * most, REASON_ROUNDS)
    for count in found:
        count.found &= count.names_its_subject | count.candidate.is_written
        count.found[list(count.candidate.examples)] = True
    specific = [
        count
        for count, own in zip(found, drafter.sides(found), strict=True)
        if own * side >= 0
        and np.average(remarks.texts_with(count.found), weights=remarks.sample.repeats) < _NEARLY_ALL
        and all(count.wording @ whole.wording < _NEARLY_THE_SAME for whole in wholes)
    ]
    return specific[:most]
