"""Themes: phrases that mean much the same and come in like remarks. A theme of two minds becomes two."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.preprocessing import normalize

from seedtopics.discovery.remarks import Remarks

Poles = tuple[tuple[str, ...], ...]

_CLUSTERED, _PHRASES_A_THEME = 600, 3
# A phrase weighs more with its uses, with how alike its remarks are, and as a complaint, since those are wanted most.
_USES_POWER, _COMPLAINT_WEIGHT = 0.7, 2.0
# Of a phrase's side, beside its meaning.
_SIDE_WEIGHT = 0.3
_CLUSTERINGS = 15
_SEEDS, _SIDED_SEEDS, _TERMS = 10, 8, 30
# A remark takes a side from this polarity on, and a phrase from this mean of its remarks' sides.
_SIDED_REMARK, _SIDED_PHRASE, _SIDED_THEME = 0.6, 0.35, 0.4
# The part of a theme's remarks that its rarer side needs, and how few those may be, also as a part of all.
_TWO_MINDS, _FEWEST_OF_A_SIDE, _RAREST_SIDE = 0.15, 8, 0.012
# The part of a side's remarks that its seeds must find.
_LEAST_FOUND = 0.3
_TOPICS_A_SPLIT, _TOPICS_A_GROUP = 6, 3.3
_OPPOSITES = (
    (("small", "tight", "snug", "narrow"), ("large", "big", "loose", "wide")),
    (("short",), ("long",)),
    (("thin", "sheer"), ("thick", "heavy")),
    (("hot", "warm"), ("cold",)),
    (("hard", "firm"), ("soft",)),
    (("easy", "simple"), ("hard", "difficult")),
    (("early",), ("late",)),
)
_DEGREES = ("too", "runs", "ran", "little")


@dataclass(frozen=True)
class Theme:
    """A theme. `terms` have their merits, and `remarks` are the most typical first. `side` is +1 for praise, -1 or 0.

    A theme that is one side of a subject has the whole as its `subject`. "Too small" `is_excess`.
    """

    seeds: list[str]
    terms: dict[str, float]
    remarks: np.ndarray
    side: int
    centre: np.ndarray
    subject: "Theme | None" = field(default=None, repr=False)
    is_excess: bool = False


@dataclass(frozen=True)
class Themes:
    """Arrays are by phrase."""

    remarks: Remarks

    @property
    def most(self) -> int:
        """That these texts have phrases enough for."""
        return min(len(self.remarks.phrases), _CLUSTERED) // _PHRASES_A_THEME

    def found(self, count: int, seed: int) -> list[Theme]:
        """Return at most `count` themes. Room is left for as many splits as there turn out to be."""
        splits = count // _TOPICS_A_SPLIT
        while True:
            themes = self._clustered(count - splits, seed)
            pairs = zip(themes, _poles_of(themes), strict=True)
            sides = [self._opposites(theme, poles) or self._sides(theme) for theme, poles in pairs]
            rarer = [min((len(side.remarks) * (1 + 3 * side.is_excess) for side in each), default=0) for each in sides]
            split = [place for place in np.argsort(rarer, kind="stable")[::-1][:splits] if rarer[place]]
            if len(split) == splits:
                break
            splits -= 1
        themes = [each for place, theme in enumerate(themes) for each in (sides[place] if place in split else [theme])]
        excesses = {seed for theme in themes if theme.is_excess for seed in theme.seeds}
        apart = (t if t.is_excess else replace(t, seeds=[s for s in t.seeds if s not in excesses]) for t in themes)
        return [theme for theme in apart if theme.seeds]

    @cached_property
    def meanings(self) -> np.ndarray:
        return self.centred(self.remarks.phrases)

    def centred(self, phrases: list[str]) -> np.ndarray:
        return normalize(self.remarks.embed(phrases) - self._phrase_centre)

    @cached_property
    def _phrase_centre(self) -> np.ndarray:
        return self.remarks.embed(self.remarks.phrases).mean(axis=0)

    @cached_property
    def _uses(self) -> np.ndarray:
        return self.remarks.presence.getnnz(axis=0)

    @cached_property
    def _contexts(self) -> np.ndarray:
        """The mean of its remarks, which is short where those have little in common, or are few."""
        return self.remarks.presence.T @ self.remarks.vectors / (self._uses[:, None] + 3)

    @cached_property
    def _leanings(self) -> np.ndarray:
        return self.remarks.presence.T @ np.tanh(self.remarks.polarities) / (self._uses + 2)

    def _clustered(self, count: int, seed: int) -> list[Theme]:
        places = np.c_[normalize(self.meanings + normalize(self._contexts)), _SIDE_WEIGHT * self._leanings]
        weights = self._uses**_USES_POWER * (self._contexts**2).sum(axis=1) + 1e-9
        weights *= 1 + _COMPLAINT_WEIGHT * (-self._leanings).clip(min=0)
        top = np.argsort(-weights, kind="stable")[:_CLUSTERED]
        fit = _consensus(places[top], weights[top], count, seed)
        nearness = self.remarks.vectors @ normalize(fit.cluster_centers_[:, :-1]).T
        themes, owners = [], nearness.argmax(axis=1)
        for number in np.unique(fit.labels_):
            centre, members, merits = fit.cluster_centers_[number], top[fit.labels_ == number], np.zeros(len(weights))
            merits[members] = weights[members] * (places[members] @ centre).clip(min=1e-3) ** 3
            own, leaning = np.flatnonzero(owners == number), centre[-1] / _SIDE_WEIGHT
            own = own[np.argsort(-nearness[own, number], kind="stable")]
            side = int(np.sign(leaning)) if abs(leaning) >= _SIDED_THEME else 0
            themes.append(Theme(self._seeds(merits, _SEEDS), self._terms(merits), own, side, centre[:-1]))
        return themes

    def _sides(self, whole: Theme) -> list[Theme]:
        """Return a theme's complaints and its praise, or nothing unless each is common and has words of its own."""
        sides, presence = [], self.remarks.presence
        remarks = self._having(whole.seeds[: _SIDED_SEEDS // 2], whole.remarks)
        for side in () if whole.side else (-1, 1):
            own = remarks[side * self.remarks.polarities[remarks] > _SIDED_REMARK]
            if len(own) < max(_FEWEST_OF_A_SIDE, _TWO_MINDS * len(remarks), _RAREST_SIDE * presence.shape[0]):
                return []
            hits, centre = presence[own].getnnz(axis=0), self.remarks.vectors[own].mean(axis=0)
            merits = hits * (hits / (self._uses + 2)) ** 1.5 * (self.meanings @ centre).clip(min=0)
            merits *= side * self._leanings > _SIDED_PHRASE
            seeds = self._seeds(merits, _SIDED_SEEDS)
            if len(found := self._having(seeds, own)) < _LEAST_FOUND * len(own):
                return []
            sides.append(Theme(seeds, self._terms(merits), found, side, whole.centre, whole))
        return sides

    def _opposites(self, whole: Theme, poles: Poles) -> list[Theme]:
        """Return a theme's two excesses, such as too small and too big. Both are complaints, and embed much alike."""
        sides = []
        for pole in poles:
            excesses = [f"{degree} {word}" for degree in _DEGREES for word in pole]
            merits = np.isin(self.remarks.phrases, excesses) * self._uses.astype(float)
            if merits.sum() < _FEWEST_OF_A_SIDE:
                return []
            seeds = self._seeds(merits, _SIDED_SEEDS)
            found = self._having(seeds, np.argsort(self.remarks.polarities, kind="stable"))
            sides.append(Theme(seeds, self._terms(merits), found, -1, whole.centre, whole, is_excess=True))
        return sides

    def _having(self, phrases: list[str], remarks: np.ndarray) -> np.ndarray:
        return remarks[self.remarks.presence[:, np.isin(self.remarks.phrases, phrases)].getnnz(axis=1)[remarks] > 0]

    def _seeds(self, merits: np.ndarray, count: int) -> list[str]:
        """Return the best phrases. Each counts for the part of its remarks that earlier seeds have not found."""
        unfound, seeds = np.ones(len(self.remarks.words)), list[str]()
        while len(seeds) < count and (gains := merits * (self.remarks.presence.T @ unfound) / self._uses).any():
            seeds.append(self.remarks.phrases[gains.argmax()])
            unfound[self.remarks.presence[:, gains.argmax()].indices] = 0
        # Where a few seeds find every remark, the theme's other words still say what it is about.
        best = (self.remarks.phrases[place] for place in np.argsort(-merits, kind="stable")[: (merits > 0).sum()])
        return list(dict.fromkeys([*seeds, *(phrase for phrase in best if " " not in phrase)]))[:count]

    def _terms(self, merits: np.ndarray) -> dict[str, float]:
        best = np.argsort(-merits, kind="stable")[:_TERMS]
        return {self.remarks.phrases[place]: float(merits[place] / merits.sum()) for place in best if merits[place] > 0}


def _poles_of(themes: list[Theme]) -> list[Poles]:
    """Return each theme's opposites. A pair goes only to the theme most about both, or it would be drafted twice."""
    firsts, found = [dict(list(theme.terms.items())[:_SEEDS]) for theme in themes], [Poles()] * len(themes)
    for poles in reversed(_OPPOSITES):
        merits = [min(sum(first.get(word, 0) for word in pole) for pole in poles) for first in firsts]
        if max(merits):
            found[np.argmax(merits)] = poles
    return found


def _consensus(places: np.ndarray, weights: np.ndarray, count: int, seed: int) -> KMeans:
    """Fit k-means, started from what several runs of it agree on. The tightest single run often joins two subjects."""
    random = np.random.RandomState(seed)
    runs = [KMeans(count, random_state=random).fit_predict(places, sample_weight=weights) for _ in range(_CLUSTERINGS)]
    votes = np.hstack([np.eye(count)[labels] for labels in runs])
    agreed = KMeans(count, n_init=3, random_state=random).fit_predict(votes, sample_weight=weights)
    centres = [np.average(places[agreed == label], 0, weights[agreed == label]) for label in np.unique(agreed)]
    return KMeans(len(centres), init=np.array(centres), n_init=1).fit(places, sample_weight=weights)


def grouped(themes: list[Theme]) -> list[list[Theme]]:
    """Return the themes in groups. The largest come first, among groups and in each."""
    count = max(1, round(len(themes) / _TOPICS_A_GROUP))
    numbers, sizes = np.zeros(len(themes), dtype=int), Counter[int]()
    if count > 1:
        numbers = AgglomerativeClustering(count).fit_predict(normalize([theme.centre for theme in themes]))
    by_size = sorted(
        zip(numbers.tolist(), themes, strict=True), key=lambda pair: -len((pair[1].subject or pair[1]).remarks)
    )
    for number, theme in by_size:
        sizes[number] += len(theme.remarks)
    return [[theme for each, theme in by_size if each == number] for number, _ in sizes.most_common()]
