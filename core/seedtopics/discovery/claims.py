"""Candidate topics from the texts' own remarks: what is often said of a subject, such as "cold food"."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from seedtopics.codebook.topics import Topic
from seedtopics.discovery.candidates import Candidate
from seedtopics.discovery.draft import capitalised
from seedtopics.discovery.remarks import Remarks
from seedtopics.text.word_kinds import WordKinds, are_proper, are_reviewed_or_kin
from seedtopics.text.words import join_words, parts_of_speech


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_IS = _words("is was are were s been be feels felt feel looks looked seems seemed")
_DEGREES = _words("very so really too extremely quite pretty super absolutely incredibly just always also bit rather")
_WISHES = _words("need needs needed should could want wish employ provide")
_NEGATIONS = _words("not t never no without")
# They judge a subject and say nothing of it, so all of one side are one claim.
_PRAISE = _words(
    """good great excellent amazing awesome fantastic wonderful nice lovely brilliant superb outstanding perfect best
    incredible exceptional fabulous beautiful gorgeous stunning pretty cute"""
)
_BLAME = _words("bad poor terrible horrible awful worst disappointing mediocre dreadful appalling")
VERDICTS = _PRAISE | _BLAME
_NO_QUALITIES = _words(
    "fine ok okay decent average better worse other same different many much few little more able sure left given true"
)
# What is said of these is a bare verdict.
_NO_SUBJECTS = _words(
    """experience job day night evening place spot visit review idea point choice option reason purchase product item
    addition piece pair work stuff star problem issue complaint comment improvement need year week month hour minute
    amount deal side end luck sense doubt thank touch help situation investment notch change excuse worry worries fault
    mix system company brand store shop retailer business restaurant hotel airline meal reviewer pound dollar
    euro money"""
)
_FEWEST_REMARKS, _FEWEST_OF_A_REASON, _MOST_OF_A_SUBJECT, _MOST_NAMES = 3, 2, 3, 4
# The mean polarity from which a claim takes a side, and from which one remark does.
_SIDED_CLAIM, _SIDED = 0.3, 0.6
_SHORT_WORDS, _LONGEST_NAME, _FEWEST_OF_A_NOUN = range(3, 12), 40, 10
# A name must be this common, beside a claim's commonest.
_AS_USUAL = 0.6


class _Saying(NamedTuple):
    """A claim in a remark. All that have the same `subject` and `quality` are one."""

    subject: str
    quality: str
    name: str
    statement: str = ""


@dataclass(frozen=True)
class Claims:
    """The claims in some remarks.

    Outside English, a claim is a common word with one side of the remarks that have it.

    Where all the remarks are `within` one topic, they share its side, and any subject that they name may be a reason.
    """

    remarks: Remarks
    within: Topic | None = None

    def candidates(self, most: int) -> list[Candidate]:
        """Return the commonest claims. Complaints count double, since they are rarer and more wanted."""
        said = defaultdict[tuple[str, str], dict[int, _Saying]](dict)
        for place in range(len(self.remarks)):
            for saying in self._in_english(place) if self._is_english else self._by_side(place):
                said[saying.subject, saying.quality][place] = saying
        made, merits = self.remarks.times.clip(max=_FEWEST_REMARKS), {}
        for (subject, quality), sayings in said.items():
            side, count = self.remarks.polarities[list(sayings)].mean(), made[list(sayings)].sum()
            is_sided = abs(side) >= _SIDED_CLAIM if quality not in ("", "lack") else side <= -_SIDED_CLAIM
            is_sided &= bool(quality) or count >= _FEWEST_OF_A_NOUN
            if self.within and count >= (_FEWEST_OF_A_REASON if quality else _FEWEST_REMARKS):
                merits[subject, quality] = count * (2 if quality or " " in subject else 1)
            elif count >= _FEWEST_REMARKS and is_sided:
                merits[subject, quality] = count * (2 if side < 0 and quality else 1)
        taken, found = Counter[str](), list[Candidate]()
        for key in sorted(merits, key=lambda key: (-merits[key], key)):
            taken[key[0]] += 1
            if len(found) < most and (not key[0] or taken[key[0]] <= _MOST_OF_A_SUBJECT):
                found.append(self._candidate(*key, said[key]))
        return [
            each for each in found if self._is_english or not self.remarks.is_a_bare_verdict(each.topic.description)
        ]

    def _candidate(self, subject: str, quality: str, sayings: dict[int, _Saying]) -> Candidate:
        uses, rows = Counter(sayings.values()), list(sayings)
        common = [saying for saying, count in uses.most_common(_MOST_NAMES) if count >= _AS_USUAL * max(uses.values())]
        wordings = {saying.name: saying.statement for saying in common}
        if not self._is_english:
            # No rule here can make a claim of a word, so the most typical short remarks state it.
            remarks, typical = self.remarks, self.remarks.vectors[rows].mean(axis=0)
            rows.sort(key=lambda row: (len(remarks.split[row]) not in _SHORT_WORDS, -remarks.vectors[row] @ typical))
            stated = [remarks.texts[row].strip(' .!?,-–"()*。！').replace("|", " ") for row in rows[:_MOST_NAMES]]  # noqa: RUF001
            short = {text: capitalised(text) + "." for text in stated if len(text) <= _LONGEST_NAME}
            wordings = short or dict.fromkeys(wordings, capitalised(stated[0]) + ".")
        name, statement = next(iter(wordings.items()))
        topic = Topic(capitalised(name), [saying.name for saying in common], description=statement)
        return Candidate(topic, tuple(rows), wordings, (subject,) if subject else (), bool(self.within and not quality))

    def _in_english(self, place: int) -> Iterator[_Saying]:
        words = self.remarks.split[place]
        for at, word in enumerate(words):
            before, after = words[at - 1] if at else "", words[at + 1] if at + 1 < len(words) else ""
            is_denied = not _NEGATIONS.isdisjoint(words[max(0, at - 6) : at])
            if before == "too" and word in self._qualities and word not in VERDICTS and not is_denied:
                yield _Saying("", word, f"too {word}", f"It was too {word}.")
            if word not in self._subjects or after in self._subjects:
                continue
            start = at - (before in self._subjects)
            subject, key = " ".join(words[start : at + 1]), " ".join([*words[start:at], self._usual[word]])
            lead, was = words[start - 1] if start else "", "were" if word in self._plurals else "was"
            if self.within:
                claim = (self.within.description or self.within.name).rstrip(".")
                yield _Saying(key, "", subject, f"{claim}, as regards the {subject}.")
            elif start < at:
                yield _Saying(key, "", subject, f"The {subject} {was} a problem.")
            if lead == "no":
                yield _Saying(key, "lack", f"no {subject}", f"There {was} no {subject}.")
            if lead == "more" and (start == 1 or not _WISHES.isdisjoint(words[:start])):
                yield _Saying(key, "lack", f"more {subject} needed", f"There should be more {subject}.")
            stated = next((each for each in words[at + 2 :] if each not in _DEGREES), "") if after in _IS else ""
            for quality in () if is_denied else sorted({lead, stated} & self._qualities):
                verdict = "good" if quality in _PRAISE else "bad" if quality in _BLAME else quality
                yield _Saying(key, verdict, f"{quality} {subject}", f"The {subject} {was} {quality}.")

    def _by_side(self, place: int) -> Iterator[_Saying]:
        words, polarity = self.remarks.split[place], self.remarks.polarities[place]
        for at, word in enumerate(words if self.within or abs(polarity) >= _SIDED else ()):
            if word in self._subjects:
                near = (other for step in (1, 2, 3) for other in (at - step, at + step) if 0 <= other < len(words))
                other = next((other for other in near if words[other] in self._subjects), at)
                yield _Saying(
                    self._usual[word],
                    "within" if self.within else str(polarity > 0),
                    join_words(words[min(at, other) : max(at, other) + 1]),
                )

    @property
    def _is_english(self) -> bool:
        return self.remarks.words.language == "en"

    @cached_property
    def _kinds(self) -> WordKinds:
        return WordKinds.of(self.remarks.words)

    def _where(self, marked: np.ndarray) -> set[str]:
        return {self.remarks.words.vocabulary[id] for id in np.flatnonzero(marked)}

    @cached_property
    def _usual(self) -> dict[str, str]:
        vocabulary = self.remarks.words.vocabulary
        return {word: vocabulary[id] for word, id in zip(vocabulary, self._kinds.usual_forms, strict=True)}

    @cached_property
    def _subjects(self) -> set[str]:
        words = self.remarks.words
        nouns = self._where(self._kinds.nouns & ~are_proper(words) & ~are_reviewed_or_kin(words)) - self._qualities
        return {noun for noun in nouns if _NO_SUBJECTS.isdisjoint([noun, noun.removesuffix("s")])}

    @cached_property
    def _plurals(self) -> set[str]:
        nouns = list(self._subjects)
        return {noun for noun, part in zip(nouns, parts_of_speech(nouns), strict=True) if part == "NNS"}

    @cached_property
    def _qualities(self) -> set[str]:
        """The adjectives that these texts say of things, as "is cold", and not only before them, as "main course"."""
        if not self._is_english:
            return set()
        uses, stated, leads = Counter[str](), Counter[str](), _IS | _DEGREES
        for words in self.remarks.split:
            uses.update(words)
            stated.update(word for before, word in pairwise(words) if before in leads)
        parts = zip(stated, parts_of_speech(list(stated)), strict=True)
        adjectives = {word for word, part in parts if part in ("JJ", "VBN") and stated[word] >= 0.15 * uses[word]}
        return (adjectives | VERDICTS) - _NO_QUALITIES
