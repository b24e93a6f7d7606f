"""Labelling a set of topics: retrieving names, building BART-TL's training sets, and ranking what it generates."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.naming import candidates, weak_labels
from seedtopics.naming.judge import Judge
from seedtopics.naming.names import (
    DEFAULT,
    RETRIEVAL_METHODS,
    SUPERVISED,
    TOP,
    UNSUPERVISED,
    Scored,
    TopicName,
    best_first,
    name_stems,
    rankings,
    without_near_duplicates,
    without_topic_id,
)
from seedtopics.naming.phrases import Phrases, noun_phrases
from seedtopics.naming.rankers import shipped_weights, supervised_features, trigram_cosines, weighted
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.text.sample import TextSample

# How many of a topic's candidates the entailment model is asked about.
_SHORTLIST = 15
# The default ranker favours what the texts' writers say often, so that "color" beats "blue color". The ratings that
# its other weights are fitted to come with no texts, so this one was set by reading names.
_FAMILIARITY = 0.025
_USES_OF_ANOTHER_NAME = 10


class Namer:
    """`titles` maps each title to its PageRank, or NaN. `supervised_weights` take the place of the shipped ones.

    With `only`, those are the candidates, by topic id, and none are retrieved.
    """

    def __init__(
        self,
        topics: Sequence[TopicTerms],
        judge: Judge,
        language: str = "en",
        sample: TextSample | None = None,
        titles: Mapping[str, float] | None = None,
        supervised_weights: Mapping[str, float] | None = None,
        only: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.topics, self._judge, self._language, self._sample = topics, judge, language, sample
        self._titles, self._only = candidates.usable_titles(titles or {}), only or {}
        self._weights = {**shipped_weights(), **({SUPERVISED: supervised_weights} if supervised_weights else {})}

    @cached_property
    def candidates(self) -> list[list[str]]:
        """For each topic, NETL's hundred."""
        if self._only:
            return [list(dict.fromkeys(self._only[topic.id])) for topic in self.topics]
        pool = list(self._titles)
        # The titles are embedded apart, so that the cache serves them to any corpus.
        self._judge.embed(pool)
        pool += candidates.common_phrases(self._phrases) if self._phrases else []
        # Pairs that nobody wrote, like "fit and medium", outrank real names by holding two terms: a last resort.
        from_terms = [
            candidates.term_candidates(t, self._language, len(pool) < candidates.CANDIDATES) for t in self.topics
        ]
        self._judge.embed([*pool, *(phrase for topic in self.topics for phrase in topic.top(100))])
        self._judge.prepare(self.topics, from_terms)
        vectors = self._judge.embed(pool)
        return [
            candidates.retrieve(topic, pool, vectors, more, self._judge.embed)
            for topic, more in zip(self.topics, from_terms, strict=True)
        ]

    def retrieved(self, set_aside: Collection[str] = ()) -> list[TopicName]:
        """The top ten by each ranker, the default first. A topic that is set aside takes no other's name."""
        return [
            label
            for ranker, method in RETRIEVAL_METHODS.items()
            for label in rankings(self._scored(ranker, self.candidates), method, self._language, set_aside)
        ]

    def ranked_verbatim(self, given: Mapping[str, Sequence[str]]) -> list[TopicName]:
        """Exactly these labels, by topic id, in the default ranker's order."""
        topics = [topic for topic in self.topics if given.get(topic.id)]
        frames = self._judge.features(topics, [[label.lower() for label in given[topic.id]] for topic in topics])
        return [
            TopicName(topic.id, rank, label, DEFAULT, None)
            for topic, frame in zip(topics, frames, strict=True)
            for rank, (label, _) in enumerate(best_first(given[topic.id], weighted(frame, self._weights[DEFAULT])), 1)
        ]

    def training_set(self, dataset: str, seed: int) -> list[list[str]]:
        """Each topic's targets. `dataset` is one of `labels.DATASETS`."""
        parts = [self.candidates]
        if dataset != "baseline":
            parts.append([weak_labels.ngrams(topic, seed) for topic in self.topics])
        if dataset == "all":
            if self._sample is None or self._phrases is None:
                raise SeedtopicsError(
                    "The training set “all” has sentences from the texts; give --texts, or choose ng."
                )
            parts.append(weak_labels.sentence_groups(self.topics, self._sample))
            parts.append(weak_labels.typical_phrases(self.topics, self._sample, self._phrases))
        return [[label for part in topic_parts for label in part] for topic_parts in zip(*parts, strict=True)]

    def generated(self, beams: Sequence[Scored], method: str, trained_on: Collection[str] | None) -> list[TopicName]:
        """Each topic's ten likeliest outputs in the beam's order, and in each ranker's."""
        texts = [without_near_duplicates([label for label, _ in outputs], self._language)[:TOP] for outputs in beams]
        labels = rankings(
            {topic.id: outputs for topic, outputs in zip(self.topics, beams, strict=True)}, method, self._language
        )
        for ranker in RETRIEVAL_METHODS:
            labels += rankings(self._scored(ranker, texts), f"{method}-{ranker}", self._language)
        netl = [
            without_topic_id(label)
            for ranker in (UNSUPERVISED, SUPERVISED)
            for label in rankings(self._scored(ranker, self.candidates), ranker, self._language)
        ]
        known = {name_stems(label) for label in (*netl, *(trained_on or ()))}
        unseen = None if trained_on is None else True
        return [replace(name, new=False if name_stems(without_topic_id(name)) in known else unseen) for name in labels]

    def _scored(self, ranker: str, labels: Sequence[Sequence[str]]) -> dict[str, Scored]:
        pairs = [(topic, offered) for topic, offered in zip(self.topics, labels, strict=True) if offered]
        if ranker == DEFAULT:
            pairs = [(topic, self._shortlist(topic, offered)) for topic, offered in pairs]
            frames = self._judge.features(*zip(*pairs, strict=True)) if pairs else []
            scores = [self._by_default(frame, offered) for frame, (_, offered) in zip(frames, pairs, strict=True)]
        elif ranker == SUPERVISED:
            scores = [weighted(supervised_features(*pair, self._titles), self._weights[SUPERVISED]) for pair in pairs]
        else:
            scores = [trigram_cosines(*pair) for pair in pairs]
        return {topic.id: best_first(offered, score) for (topic, offered), score in zip(pairs, scores, strict=True)}

    def _shortlist(self, topic: TopicTerms, labels: Sequence[str]) -> list[str]:
        ranked = best_first(labels, self._by_default(self._judge.quick_features(topic, labels), labels))
        return without_near_duplicates([label for label, _ in ranked], self._language)[:_SHORTLIST] or [labels[0]]

    def _by_default(self, features: pd.DataFrame, labels: Sequence[str]) -> np.ndarray:
        uses = np.array([self._uses.get(label, _USES_OF_ANOTHER_NAME) for label in labels])
        return weighted(features, self._weights[DEFAULT]) + _FAMILIARITY * np.log(uses)

    @cached_property
    def _uses(self) -> dict[str, int]:
        return dict(zip(self._phrases.texts, self._phrases.uses, strict=True)) if self._phrases else {}

    @cached_property
    def _phrases(self) -> Phrases | None:
        return noun_phrases(self._sample) if self._sample else None
