"""Finding the remarks that make each candidate's claim. The reader reads a few, and their likes are taken to agree."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from seedtopics.codebook.topics import Topic
from seedtopics.discovery.candidates import Candidate, in_words
from seedtopics.discovery.remarks import Remarks

# From pairs of remark and topic to the reader's verdicts, in log-odds.
Read = Callable[[Sequence[tuple[str, Topic]]], np.ndarray]

# Below this verdict, the reader is mostly going by the subject.
_YES, _FEWEST_TIMES = 1.0, 2
# What one of a topic's words adds to a remark's cosine.
_HIT_WORTH = 0.15
# The first reading goes this far down the ranking. Later ones go between these multiples of the size so far.
_FIRST_DEPTH, _FROM, _TO, _FURTHER = 150, 0.3, 8, 40
# The remarks beyond this share of the ranking are taken for a no. So many of them stand for all.
_DEEPEST, _UNREAD_NOES = 0.4, 200
_LIKENESS_WEIGHT, _SIDE_WEIGHT, _TRUST = 3.0, 0.25, 30


class Count:
    """What is known of one candidate's remarks. `found` marks them, and `hits` those that have one of its terms."""

    def __init__(self, candidate: Candidate, remarks: Remarks, wording: np.ndarray) -> None:
        self.candidate, self.wording, self._remarks = candidate, wording, remarks
        self.seeds, self.leaning = list(candidate.topic.seeds), float(remarks.polarity_of(wording))
        self.hits = remarks.having(candidate.topic.terms)
        self.hits[list(candidate.examples)] = True
        own = normalize([remarks.vectors[list(candidate.examples)].sum(axis=0)])
        direction = normalize(normalize([wording - remarks.embeddings.mean(axis=0)]) + own)[0]
        self.likeness = remarks.vectors @ direction + _HIT_WORTH * self.hits
        self._ranking, self._verdicts = np.argsort(-self.likeness, kind="stable"), dict[int, float]()
        self.found = np.zeros(len(remarks), dtype=bool)

    @classmethod
    def of_all(cls, candidates: Sequence[Candidate], remarks: Remarks) -> list["Count"]:
        # At once, which is quicker than one by one when they are needed.
        remarks.embed([subject for candidate in candidates for subject in candidate.subjects])
        wordings = remarks.embed([in_words(candidate.topic) for candidate in candidates])
        return [cls(each, remarks, wording) for each, wording in zip(candidates, wordings, strict=True)]

    @property
    def confirmed(self) -> list[int]:
        """The remarks that the reader said yes to, the likest first."""
        return [int(self._ranking[rank]) for rank in sorted(self._verdicts) if self._verdicts[rank] > _YES]

    @cached_property
    def names_its_subject(self) -> np.ndarray:
        """Whether each remark has a noun of the topic's, if that has any."""
        subjects = self.candidate.subjects
        return self._remarks.having(subjects) if subjects else np.ones(len(self._remarks), dtype=bool)

    @cached_property
    def subject_vectors(self) -> np.ndarray:
        return self._remarks.embed(self.candidate.subjects)

    @property
    def is_borne_out(self) -> bool:
        """The reader hears "Fast delivery" in an ambulance that came soon, so the texts must name the subject too."""
        times = self._remarks.times
        return bool(min(times[self.confirmed].sum(), times @ (self.names_its_subject & self.found)) >= _FEWEST_TIMES)

    def take_its_examples(self) -> None:
        """Take the remarks that it was made from for all that it has, unread."""
        self.found[list(self.candidate.examples)] = True
        self._verdicts = dict.fromkeys(np.flatnonzero(self.found[self._ranking]).tolist(), np.inf)

    def ranks_to_read(self, most: int) -> list[int]:
        """Return unread ranks at ever wider steps. The nearest remarks alone cannot tell a topic's size."""
        size = self.found.sum()
        deepest = min(_TO * size + _FURTHER if self._verdicts else _FIRST_DEPTH, max(_DEEPEST * len(self.found), most))
        ranks: list[int] = []
        for rank in (np.geomspace(max(1, _FROM * size), deepest, most).astype(int) - 1).tolist():
            ranks.append(next(r for r in range(rank, 2**31) if r not in self._verdicts and r not in ranks))
        return [rank for rank in ranks if rank < len(self.found)]

    def pairs(self, ranks: Sequence[int]) -> list[tuple[str, Topic]]:
        return [(self._remarks.texts[row], self.candidate.topic) for row in self._ranking[list(ranks)]]

    def learn(self, ranks: Sequence[int], verdicts: np.ndarray) -> None:
        """Take in verdicts. Each stands for the ranks around it, which gives the size; a classifier says which."""
        self._verdicts |= zip(ranks, verdicts.tolist(), strict=True)
        read, answers = np.array([*self._verdicts]), np.array([*self._verdicts.values()]) > _YES
        nearest = abs(np.log1p(np.arange(read.max() + 1))[:, None] - np.log1p(read)).argmin(axis=1)
        scores, rows = self.likeness.copy(), self._ranking[read]
        far = np.setdiff1d(self._ranking[round(_DEEPEST * len(scores)) :], rows)[:_UNREAD_NOES]
        if answers.any() and len(far):
            remarks = self._remarks
            features = np.c_[remarks.vectors, _LIKENESS_WEIGHT * self.likeness, _SIDE_WEIGHT * remarks.polarities]
            model = LogisticRegression(C=_TRUST).fit(features[[*rows, *far]], [*answers, *[False] * len(far)])
            scores = model.decision_function(features)
        scores[rows] = np.where(answers, np.inf, -np.inf)
        self.found = np.zeros(len(scores), dtype=bool)
        self.found[np.argsort(-scores, kind="stable")[: answers[nearest].sum()]] = True


def read_more(counts: Sequence[Count], each: int, read: Read) -> None:
    """Have so many more remarks read for each count."""
    wanted = [count.ranks_to_read(each) for count in counts]
    asked = (count.pairs(ranks) for count, ranks in zip(counts, wanted, strict=True))
    verdicts = read([pair for pairs in asked for pair in pairs])
    for count, ranks, own in zip(counts, wanted, np.split(verdicts, np.cumsum([*map(len, wanted)])), strict=False):
        count.learn(ranks, own)
