"""The reasons inside a topic: what its evidence says more specifically."""

from collections.abc import Sequence

import numpy as np

from seedtopics.codebook.sides import states_a_side
from seedtopics.codebook.topics import Topic
from seedtopics.discovery.candidates import Candidate, in_words
from seedtopics.discovery.choosing import Chooser
from seedtopics.discovery.counting import Count
from seedtopics.discovery.drafting import REASON_PLAN, Drafter
from seedtopics.discovery.remarks import Remarks
from seedtopics.naming.names import name_stems

MOST_REASONS = 6
# A candidate with this share of the texts, or whose wording has this cosine to the topic's, is the topic over again.
_NEARLY_ALL, _NEARLY_THE_SAME = 0.6, 0.72
_A_SYNONYM, _RAREST_SUBJECT = 0.47, 0.04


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
    chooser, subjects = (
        Chooser(remarks.times),
        _subjects([each for each in fresh if each.is_a_subject], remarks, topics),
    )
    claims = drafter.chosen([each for each in fresh if not each.is_a_subject], chooser, 2 * most, REASON_PLAN)
    for count in claims:
        count.found &= count.names_its_subject | count.candidate.is_written
        count.found[list(count.candidate.examples)] = True
    specific = [
        count
        for count, own in zip(claims, drafter.sides(claims), strict=True)
        if own * side >= 0 and all(count.wording @ whole.wording < _NEARLY_THE_SAME for whole in wholes)
    ]
    found = [each for each in [*specific, *subjects] if remarks.times @ each.found < _NEARLY_ALL * remarks.times.sum()]
    return chooser.best(found, most)


def _subjects(candidates: Sequence[Candidate], remarks: Remarks, topics: Sequence[Topic]) -> list[Count]:
    """Count subjects by their mentions, since all the remarks make the claim. "Price" is no reason in Too expensive."""
    counts, names = Count.of_all(candidates, remarks), remarks.embed([topic.name.lower() for topic in topics])
    for count in counts:
        count.take_its_examples()
    common = (count for count in counts if remarks.times @ count.found >= _RAREST_SUBJECT * remarks.times.sum())
    return [count for count in common if (count.subject_vectors @ names.T).max() < _A_SYNONYM]
