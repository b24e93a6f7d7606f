"""Drafting: from remarks and candidates to a codebook of specific complaints and praise, with ranked names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from seedtopics.cache import Cache
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.discovery.candidates import Candidate
from seedtopics.discovery.choosing import Chooser
from seedtopics.discovery.coherence import coherences, passages
from seedtopics.discovery.counting import Count, Read, read_more
from seedtopics.discovery.draft import Draft, DraftTopic, capitalised
from seedtopics.discovery.remarks import Remarks
from seedtopics.discovery.seeding import seeds_of, telling_terms
from seedtopics.discovery.topics import Found, FoundTopic
from seedtopics.naming.namer import Namer
from seedtopics.naming.names import DEFAULT, TopicName
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.progress import OnProgress, Progress
from seedtopics.readers.protocol import Claim, Reader

# Of the texts that a draft reads. More would change it little.
MOST_CHARACTERS = 500_000
USUAL_COUNT = 20
_FEWEST_READ, _MOST_READ, _REMARKS_FOR_EACH_READ, _PAIRS_FOR_KNOWN_TOPICS = 4, 30, 20, 400
# A remark weighs so much more as a complaint, and so much more again in a text with the worst rating.
_COMPLAINT, _WORST_RATING = 0.5, 1.0
_LEAST_LIKENESS, _CLEAR_SIDE = 0.4, 0.2
_EXAMPLES, _EXAMPLE_WORDS = 3, range(6, 26)


@dataclass(frozen=True)
class Plan:
    """For each round, its candidates a wanted topic and its pairs in all. At least `fewest_topics` count as wanted."""

    rounds: Sequence[tuple[float, int]]
    fewest_topics: int = 1


DRAFT_PLAN, REASON_PLAN = Plan(((5, 800), (2, 640), (1.4, 670)), USUAL_COUNT), Plan(((3.5, 250), (1.2, 220)))


@dataclass(frozen=True)
class Drafter:
    """`claim_of` words a topic for the reader. `namer` takes topics and their only candidate names, by id."""

    remarks: Remarks
    reader: Reader
    claim_of: Callable[[Topic], Claim]
    namer: Callable[[Sequence[TopicTerms], Mapping[str, Sequence[str]]], Namer]
    cache: Cache
    on_progress: OnProgress

    def chooser(self, known: Codebook, ratings: np.ndarray) -> Chooser:
        """Return what chooses beside the analyst's `known` topics. `ratings` are the sampled texts', or NaN."""
        remarks, taken = self.remarks, Count.of_all([Candidate(topic) for topic in known], self.remarks)
        self._read(taken, _PAIRS_FOR_KNOWN_TOPICS, "Finding your topics")
        # A stock answer that is given a thousand times must not decide the draft.
        by_text = np.sqrt(remarks.sample.repeats) * (1 + _WORST_RATING * self._lowness(ratings))
        return Chooser((remarks.owners.T @ by_text) * (1 + _COMPLAINT * (remarks.polarities < 0)), taken)

    def _lowness(self, ratings: np.ndarray) -> np.ndarray:
        """Return 1 for the worst rating and 0 for the best. The texts' tone says which end is which."""
        lowness, rated = np.zeros(len(ratings)), ~np.isnan(ratings)
        if len(values := np.unique(ratings[rated])) > 1:
            places = np.searchsorted(values, ratings[rated]) / (len(values) - 1)
            tones = (self.remarks.owners @ self.remarks.polarities)[rated]
            lowness[rated] = 1 - places if np.cov(places, tones)[0, 1] > 0 else places
        return lowness

    def chosen(self, candidates: Sequence[Candidate], chooser: Chooser, most: int, plan: Plan) -> list[Count]:
        """Return the best candidates. Each round reads more about fewer, so the time is the same for any file."""
        counts = [count for count in Count.of_all(candidates, self.remarks) if count.likeness.max() >= _LEAST_LIKENESS]
        counts.sort(key=lambda count: -np.sort(count.likeness)[-_FEWEST_READ:].mean())
        for number, (breadth, pairs) in enumerate(plan.rounds):
            width = round(breadth * max(most, plan.fewest_topics))
            counts = chooser.best(counts, width) if number else counts[:width]
            self._read(counts, pairs, f"Counting the candidates, round {number + 1} of {len(plan.rounds)}")
        return chooser.best(counts, most)

    def _read(self, counts: Sequence[Count], pairs: int, step: str) -> None:
        if counts:
            most = min(_MOST_READ, len(self.remarks) // _REMARKS_FOR_EACH_READ)
            read_more(counts, max(_FEWEST_READ, min(pairs // len(counts), most)), self._reading(step))

    def _reading(self, step: str) -> Read:
        def read(pairs: Sequence[tuple[str, Topic]]) -> np.ndarray:
            asked = [(text, self.claim_of(topic)) for text, topic in pairs]
            return self.reader.verdicts(asked, self.cache, step, self.on_progress) if asked else np.empty(0)

        return read

    def sides(self, counts: Sequence[Count]) -> list[int]:
        """Return +1 for each topic that praises and -1 for a complaint, by its wording, or 0 if that is not clear."""
        topics = [count.candidate.topic for count in counts]
        stated = [(f"{topic.name}. {topic.description}", "experience") for topic in topics]
        read = (
            self.reader.polarities(stated, self.cache, "Telling the sides", self.on_progress) if stated else np.empty(0)
        )
        leanings = (own + count.leaning for own, count in zip(read, counts, strict=True))
        return [int(np.sign(leaning)) if abs(leaning) >= _CLEAR_SIDE else 0 for leaning in leanings]

    def written_up(self, counts: Sequence[Count], taken: Sequence[Count] = ()) -> tuple[Found, list[TopicName]]:
        """Return the topics with their seeds, names and quotes. The largest come first, among groups and in each."""
        remarks, topics = self.remarks, list[DraftTopic]()
        seed_lists = seeds_of(counts, remarks, self._reading("Choosing the seeds"))
        for count, seeds, side in zip(counts, seed_lists, self.sides(counts), strict=True):
            topic, tagged = count.candidate.topic, np.flatnonzero(remarks.texts_with(count.found)).tolist()
            words = topic.name, topic.group, topic.description, seeds, self._examples(count)
            topics.append(DraftTopic("", *words, tagged, side=side, exclude=list(topic.exclude)))
        covered = remarks.texts_with(np.any([np.zeros(len(remarks), bool), *(count.found for count in taken)], axis=0))
        draft = Draft([], len(remarks.sample.texts), np.flatnonzero(covered).tolist(), remarks.sample.repeats.tolist())
        order = sorted(range(len(topics)), key=lambda place: -draft.share(topics[place].tagged))
        groups = [topics[place].group for place in order]
        order.sort(key=lambda place: groups.index(group) if (group := topics[place].group) else len(groups))
        topics = [replace(topics[place], id=str(number)) for number, place in enumerate(order, start=1)]
        return self._named(replace(draft, topics=topics), [counts[place] for place in order])

    def _named(self, draft: Draft, counts: Sequence[Count]) -> tuple[Found, list[TopicName]]:
        """Rank each topic's names. A written topic keeps its own, and any other takes the best of its wordings."""
        self.on_progress(Progress("Naming the topics", 0, 1))
        pairs = list(zip(draft.topics, counts, strict=True))
        terms = [TopicTerms(topic.id, *telling_terms(count, self.remarks, topic.seeds)) for topic, count in pairs]
        wordings = {t.id: count.candidate.wordings or {t.name: t.description} for t, count in pairs}
        offered = {topic.id: [*wordings[topic.id], *topic.seeds] for topic in draft.topics}
        ranked = self.namer(terms, offered).retrieved() if terms else []
        labels, topics = [label for label in ranked if label.method != DEFAULT], list[DraftTopic]()
        for topic in draft.topics:
            own = [label.label for label in ranked if (label.topic_id, label.method) == (topic.id, DEFAULT)]
            free = [name for name in [*own, *wordings[topic.id]] if name in wordings[topic.id]]
            others = {each.name.casefold() for each in [*draft.topics, *topics] if each.id != topic.id}
            name = next((name for name in free if name.casefold() not in others), free[0])
            labels += [TopicName(topic.id, n, each, DEFAULT) for n, each in enumerate(dict.fromkeys([name, *own]), 1)]
            topics.append(replace(topic, name=capitalised(name), description=wordings[topic.id][name]))
        draft = replace(draft, topics=topics)
        return Found(self._found(terms, draft), [], [], draft), sorted(labels, key=lambda name: name.method != DEFAULT)

    def _examples(self, count: Count) -> list[str]:
        """Return remarks that the reader confirmed, those of a readable length first."""
        rows = sorted(count.confirmed, key=lambda row: len(self.remarks.split[row]) not in _EXAMPLE_WORDS)
        return [self.remarks.texts[row] for row in rows[:_EXAMPLES]]

    def _found(self, terms: list[TopicTerms], draft: Draft) -> list[FoundTopic]:
        words = list({term for topic in terms for term in topic.terms})
        measured = coherences([topic.terms for topic in terms], passages(self.remarks.sample, words, by_sentence=True))
        return [
            FoundTopic(
                **vars(topic),
                coherence=None if np.isnan(coherence) else round(float(coherence), 3),
                size=draft.share(drafted.tagged),
                examples=drafted.examples,
                distinctive=drafted.seeds,
                set_aside=False,
            )
            for topic, drafted, coherence in zip(terms, draft.topics, measured, strict=True)
        ]
