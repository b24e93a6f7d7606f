"""Words for a theme: names that take its side, a description, and typical remarks."""

from collections import Counter

import numpy as np

from seedtopics.discovery.remarks import Remarks
from seedtopics.discovery.themes import Theme
from seedtopics.text.sample import TextSample
from seedtopics.text.words import parts_of_speech, split_words

_VERDICTS = {-1: ("poor", "bad"), 1: ("good", "good")}
_SUBJECTS, _WRITTEN_NAMES = 4, 4
_EXAMPLES, _SHORTEST_EXAMPLE, _LONGEST_EXAMPLE = 3, 6, 30
_FEWEST_TOGETHER = 3


class Wording:
    """Sided names and descriptions are in English only."""

    def __init__(self, remarks: Remarks, sample: TextSample) -> None:
        self._remarks, self._is_english = remarks, sample.language == "en"
        self._nouns = {sample.sentences.vocabulary[id] for id in np.flatnonzero(sample.kinds.nouns)}

    def names(self, theme: Theme) -> list[str]:
        """Return candidate names. A sided one, such as "rude staff", is of words that its remarks have together."""
        subjects, adjectives = self._subjects(theme)[:_SUBJECTS], self._adjectives(theme)[:_SUBJECTS]
        if theme.is_excess:
            return [seed for seed in theme.seeds if not seed.startswith("little")][:2] or theme.seeds
        if not self._is_english:
            return [*theme.seeds[:1], *subjects]
        together = Counter[tuple[str, str]]()
        for words in (dict.fromkeys(split_words(self._remarks.words.texts[row])) for row in theme.remarks):
            together.update(
                (a, noun) for a in adjectives for noun in subjects if a in words and noun in words and a != noun
            )
        commonest = together.most_common(2) if theme.side else []
        sided = [" ".join(pair) for pair, count in commonest if count >= _FEWEST_TOGETHER]
        if theme.subject:
            return [*sided, f"{_VERDICTS[theme.side][0]} {(subjects or theme.subject.seeds)[0]}"]
        written = [term for term in list(theme.terms)[:_WRITTEN_NAMES] if " " in term]
        # "Good service" must not name a theme that has bad service too.
        written = [term for term in written if term in theme.seeds or set(term.split()) <= self._nouns]
        if theme.seeds[0] in adjectives:
            return [*sided, *written, *_paired(adjectives)] or adjectives
        if theme.side and (sided or written):
            return [*sided, *written]
        return [*written, *subjects, *_paired(subjects)] or theme.seeds

    def group_names(self, themes: list[Theme]) -> list[str]:
        heads = list(dict.fromkeys(noun for theme in themes for noun in self._subjects(theme)[:1]))[:_SUBJECTS]
        return ([*heads, *_paired(heads)] if self._is_english else heads) or themes[0].seeds

    def description(self, theme: Theme) -> str:
        if not self._is_english:
            return ""
        if theme.is_excess:
            return f"It was too {theme.seeds[0].split()[-1]}."
        if theme.subject and (subjects := self._subjects(theme)):
            verb = "were" if parts_of_speech(subjects[:1]) == ["NNS"] else "was"
            return f"The {subjects[0]} {verb} {_VERDICTS[theme.side][1]}."
        if theme.side and theme.seeds[0] in (adjectives := self._adjectives(theme)):
            return f"It was {_alternatives(adjectives)}."
        return f"It has to do with {_alternatives(self._subjects(theme) or theme.seeds)}."

    def examples(self, theme: Theme) -> list[str]:
        """Return a readable remark for each of the first seeds."""
        texts = [self._remarks.words.texts[row] for row in theme.remarks]
        found = [text for text in texts if _SHORTEST_EXAMPLE <= len(text.split()) <= _LONGEST_EXAMPLE] or texts
        by_seed = (next((text for text in found if seed in text.lower()), "") for seed in theme.seeds)
        return list(dict.fromkeys(filter(None, [*by_seed, *found[:_EXAMPLES]])))[:_EXAMPLES]

    def _adjectives(self, theme: Theme) -> list[str]:
        words = [seed for seed in theme.seeds if " " not in seed]
        return [word for word, part in zip(words, parts_of_speech(words), strict=True) if part in ("JJ", "VBN")]

    def _subjects(self, theme: Theme) -> list[str]:
        whole = theme.subject or theme
        return [term for term in whole.terms if term in self._nouns and term in whole.seeds]


def _paired(words: list[str]) -> list[str]:
    return [f"{words[0]} and {word}" for word in words[1:] if word[:4] != words[0][:4]]


def _alternatives(words: list[str]) -> str:
    *others, last = words[:3]
    return " or ".join(filter(None, [", ".join(others), last]))
