"""Seeds for a drafted topic, in the words that its texts use."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from seedtopics.discovery.claims import VERDICTS
from seedtopics.discovery.counting import Count, Read
from seedtopics.discovery.remarks import Remarks
from seedtopics.text.stop_words import is_content_word
from seedtopics.text.words import best_words, split_words

_SEEDS, _TERMS, _FEWEST_FOUND = 10, 30, 3
# The share of a seed's remarks that must have the topic. One that was written for it is trusted further.
_LEAST_PRECISION, _LEAST_IF_WRITTEN = 0.35, 0.2
_COMMON, _MOSTLY = 8, 0.5
# So many of a topic's phrases go before the reader, and one with a lower verdict means something else.
_ASKED, _LEAST_VERDICT = 14, -1.2


def seeds_of(counts: Sequence[Count], remarks: Remarks, read: Read) -> list[list[str]]:
    """Return each topic's seeds: its own that the texts use, then the texts' own. No two topics share one."""
    own = [[seed for seed in dict.fromkeys(count.seeds) if _is_used_for(count, remarks, seed)] for count in counts]
    pairs = zip(counts, own, strict=True)
    more = [_likely_phrases(count, remarks, remarks.having(seeds)) for count, seeds in pairs]
    asked = [(phrase, count.candidate.topic) for count, phrases in zip(counts, more, strict=True) for phrase in phrases]
    verdicts, taken, found = iter(read(asked)), {*VERDICTS}, list[list[str]]()
    # A subject that two topics are named after, as good and poor service are, cannot tell them apart.
    named = Counter(word for count in counts for word in set(split_words(count.candidate.topic.name)))
    taken.update(word for word, topics in named.items() if topics > 1)
    for seeds in own:
        seeds[:] = [seed for seed in seeds if seed not in taken]
        taken.update(seeds)
    for count, seeds, phrases in zip(counts, own, more, strict=True):
        fitting = [
            phrase
            for phrase in phrases
            if (next(verdicts) >= _LEAST_VERDICT or _is_its_own(count, remarks, phrase)) and phrase not in taken
        ]
        found.append(
            [*seeds[: _SEEDS - min(len(fitting), _SEEDS // 3)], *fitting][:_SEEDS]
            or _words_of_its_name(count, remarks, taken)
        )
        taken.update(found[-1])
    return found


def _words_of_its_name(count: Count, remarks: Remarks, taken: set[str]) -> list[str]:
    words = split_words(count.candidate.topic.name)
    usable = compress(words, is_content_word(words, remarks.words.language))
    return [word for word in usable if word not in taken and remarks.having([word])[count.found].any()]


def _is_its_own(count: Count, remarks: Remarks, phrase: str) -> bool:
    """Return whether a phrase is common and mostly of this topic, as a bare subject is that claims nothing alone."""
    has = remarks.having([phrase])
    return bool((has & count.found).sum() >= max(_COMMON, _MOSTLY * has.sum()))


def _is_used_for(count: Count, remarks: Remarks, seed: str) -> bool:
    has = remarks.having([seed])
    return bool(has.any() and count.found[has].mean() >= _LEAST_IF_WRITTEN)


def _likely_phrases(count: Count, remarks: Remarks, seeded: np.ndarray) -> list[str]:
    """Return the phrases that best find a topic's remarks. Each counts for those that earlier ones have missed."""
    presence, unfound, phrases = remarks.presence, (count.found & ~seeded).astype(float), list[str]()
    hits = presence.T @ count.found.astype(float)
    precision = hits / (presence.getnnz(axis=0) + 1)
    precision *= (hits >= _FEWEST_FOUND) & (precision >= _LEAST_PRECISION)
    while len(phrases) < _ASKED and (gains := precision * (presence.T @ unfound)).any():
        phrases.append(remarks.phrases[best := gains.argmax()])
        # The reader may yet refuse this one, so its remarks still count a little.
        unfound[presence[:, best].indices] /= 4
        precision[best] = 0
    return phrases


def telling_terms(count: Count, remarks: Remarks, seeds: Sequence[str]) -> tuple[list[str], list[float]]:
    """Return the phrases that are most a topic's own, with weights that add up to 1, as a topic model would."""
    hits = remarks.presence.T @ count.found.astype(float)
    merits = hits**2 / remarks.presence.getnnz(axis=0)
    best = {remarks.phrases[place]: merits[place] for place in best_words(merits, _TERMS)}
    best = best or dict.fromkeys(seeds or count.candidate.topic.terms, 1.0)
    return [term.replace(" ", "_") for term in best], [
        round(float(each / sum(best.values())), 5) for each in best.values()
    ]
