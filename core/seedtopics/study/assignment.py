"""Dealing a rater a survey: topics balanced over subjects, labels balanced over methods, the neediest first."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from random import Random
from typing import NamedTuple

from seedtopics.study.design import RATINGS_NEEDED, Design, StudyTopic, rated_as

# A topic's id, and what a label is rated as.
LabelKey = tuple[str, str]

# The English stop list has words like "room", which a careful rater might like.
_ENGLISH_DISTRACTORS = ("the", "and", "of", "with", "which", "but", "because", "those", "whose", "than", "into", "was")
_DISTRACTORS = 30


class Slot(NamedTuple):
    topic_id: str
    label: str
    distractor: bool


@dataclass
class _Candidate:
    key: LabelKey
    label: str
    ranks: dict[str, int] = field(default_factory=dict)


class Dealer:
    """`counts` says how many ratings each label has or is about to get. Dealing adds to it."""

    def __init__(self, design: Design, counts: Mapping[LabelKey, int]) -> None:
        self._design, self._counts = design, Counter(counts)
        self._candidates: dict[str, dict[str, _Candidate]] = {id: {} for id in design.asked_topics}
        for name in design.asked_labels:
            key = rated_as(name.label)
            blank = _Candidate((name.topic_id, key), name.label)
            self._candidates[name.topic_id].setdefault(key, blank).ranks[name.method] = name.rank

    @property
    def labels(self) -> list[LabelKey]:
        return [candidate.key for candidates in self._candidates.values() for candidate in candidates.values()]

    @property
    def lacking(self) -> int:
        """How many labels lack their two ratings."""
        return sum(self._counts[key] < RATINGS_NEEDED for key in self.labels)

    def deal(self, random: Random, seen: Collection[LabelKey] = ()) -> list[list[Slot]]:
        """Questions, in the order to ask them. No label in `seen` comes again, so there may be none."""
        unseen = {
            id: [c for c in candidates.values() if c.key not in seen] for id, candidates in self._candidates.items()
        }
        questions = []
        for topic in self._topics({id: candidates for id, candidates in unseen.items() if candidates}, random):
            chosen = self._labels(unseen[topic.id], random)
            self._counts.update(candidate.key for candidate in chosen)
            slots = [Slot(topic.id, candidate.label, False) for candidate in chosen]
            slots += [Slot(topic.id, word, True) for word in self._distractor(topic, seen, random)]
            questions.append(random.sample(slots, len(slots)))
        return random.sample(questions, len(questions))

    def surveys_needed(self) -> int:
        """How many more careful raters would give every label its two ratings. It uses the dealer up."""
        surveys, random = 0, Random(0)
        while self.lacking:
            self.deal(random)
            surveys += 1
        return surveys

    def _topics(self, unseen: Mapping[str, list[_Candidate]], random: Random) -> list[StudyTopic]:
        def urgency(id: str) -> tuple[bool, int, int, float]:
            counts = [self._counts[candidate.key] for candidate in unseen[id]]
            # A lone rating is dropped, so a study that ends early gains most from completing it.
            waiting = counts.count(1) >= min(self._design.labels_a_question, len(counts)) / 2
            return not waiting, -sum(max(0, RATINGS_NEEDED - count) for count in counts), min(counts), random.random()

        by_subject: dict[str, list[StudyTopic]] = {}
        for id in sorted(unseen, key=urgency):
            topic = self._design.asked_topics[id]
            by_subject.setdefault(topic.subject, []).append(topic)
        in_turn = filter(None, chain.from_iterable(zip_longest(*by_subject.values())))
        return list(islice(in_turn, self._design.questions))

    def _labels(self, left: list[_Candidate], random: Random) -> list[_Candidate]:
        """The method that has had the fewest picks next. A label that two methods gave is a pick of both."""
        picks: Counter[str] = Counter()
        chosen: list[_Candidate] = []
        offers = [
            (self._turn(candidate), rank, random.random(), by, candidate)
            for candidate in left
            for by, rank in candidate.ranks.items()
        ]
        offers.sort(key=lambda offer: offer[:3])
        while offers and len(chosen) < self._design.labels_a_question:
            picked = min(offers, key=lambda offer: picks[offer[3]])[4]
            picks.update(picked.ranks.keys())
            chosen.append(picked)
            offers = [offer for offer in offers if offer[4] is not picked]
        return chosen

    def _turn(self, candidate: _Candidate) -> int:
        """Labels with one rating, then those with none, then those with the fewest."""
        count = self._counts[candidate.key]
        return -count if count < RATINGS_NEEDED else count

    def _distractor(self, topic: StudyTopic, seen: Collection[LabelKey], random: Random) -> list[str]:
        """A stop word that is not among the topic's terms or labels, and new to this rater while any is."""
        taken = {*self._candidates[topic.id], *topic.terms}
        free = [word for word in _stop_words(self._design.language) if word not in taken]
        free = [word for word in free if (topic.id, word) not in seen] or free
        return random.sample(free, min(1, len(free)))


def _stop_words(language: str) -> Collection[str]:
    if language == "en":
        return _ENGLISH_DISTRACTORS
    from stopwordsiso import stopwords

    # A language's shortest words are the likeliest to mean nothing alone.
    words = (word for word in stopwords(language) if len(word) > 1 and word.isalpha())
    return sorted(words, key=lambda word: (abs(len(word) - 3), word))[:_DISTRACTORS] or _ENGLISH_DISTRACTORS
