"""Discovery by LDA: texts in, topics out."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from seedtopics.cache import Cache
from seedtopics.discovery.coherence import coherences, passages
from seedtopics.discovery.lda import Neighbourhoods, fit_texts
from seedtopics.discovery.topics import (
    LEAST_COHERENCE,
    TOO_FEW_WORDS,
    Found,
    FoundTopic,
    check_request,
    sampling_notes,
)
from seedtopics.discovery.vocabulary import FEWEST_WORDS, Vocabulary, content_words, subject_words
from seedtopics.errors import SeedtopicsError
from seedtopics.naming.topic_terms import TopicTerms, term_matrix, topic_shares, typical_texts
from seedtopics.progress import OnProgress, Progress
from seedtopics.text.sample import TextSample
from seedtopics.text.words import best_words

_COUNTS_TO_TRY = (5, 8, 10, 12, 15, 20, 30)
_TRIAL_EFFORT = 0.2
# Coherence creeps up with the number of topics, so the fewest that come this near the best are suggested.
_NEAR_ENOUGH = 0.015
_WORDS_A_TOPIC = 3
_WORDS_A_SUGGESTED_TOPIC = 15
_TEXTS_FOR_THE_PAPERS_WAY = 1000
_TERMS = 100
_SEEDS = 6
_EXAMPLES = 3


def discover(
    sample: TextSample, count: int | None, seed: int, input: str, encoder: str, cache: Cache, on_progress: OnProgress
) -> Found:
    """Without a `count`, coherence suggests one. `input` is one of `topics.INPUTS`."""
    check_request(count, seed)
    vocabulary, fit, reference = _prepare(sample, input, encoder, cache, on_progress)
    notes = sampling_notes(sample)

    def fit_topics(count: int, effort: float, step: str, done: int, total: int) -> list[TopicTerms]:
        def report(share: float) -> None:
            on_progress(Progress(step, round(100 * (done + share)), 100 * total))

        return list(_top_terms(fit(count, seed, report, effort), vocabulary.words))

    tried = []
    if count is None:
        counts = [
            number for number in _COUNTS_TO_TRY if number * _WORDS_A_SUGGESTED_TOPIC <= len(vocabulary.words)
        ] or [3]
        counts = [min(number, len(vocabulary.words) // _WORDS_A_TOPIC) for number in counts]
        trials = [
            fit_topics(number, _TRIAL_EFFORT, "Trying numbers of topics", n, len(counts))
            for n, number in enumerate(counts)
        ]
        tried = list(zip(counts, _mean_coherences(trials, reference), strict=True))
        count = next(number for number, mean in tried if mean >= max(mean for _, mean in tried) - _NEAR_ENOUGH)
        notes.append(f"Coherence suggests {count} topics.")
    topics = fit_topics(min(count, len(vocabulary.words) // _WORDS_A_TOPIC), 1, "Finding topics", 0, 1)
    on_progress(Progress("Measuring coherence", 0, 1))
    found = _described(topics, coherences([topic.terms for topic in topics], reference), sample)
    if len(found) < count:
        notes.append(f"These texts have words enough for {len(found)} of the {count} topics that were asked for.")
    if not any(topic.set_aside for topic in found) and any((t.coherence or 0) < LEAST_COHERENCE for t in found):
        notes.append(f"Few topics reach a coherence of {LEAST_COHERENCE:.2f}, so all are kept; read them with doubt.")
    return Found(found, notes, tried)


def _prepare(
    sample: TextSample, input: str, encoder: str, cache: Cache, on_progress: OnProgress
) -> tuple[Vocabulary, Callable[..., np.ndarray], list[list[str]]]:
    """The words, a way to fit topics to them, and the passages that coherence is measured on."""
    vocabulary = _enough(content_words(sample)) if input != "neighbourhoods" and sample.texts else None
    if vocabulary and (input == "texts" or _are_long(vocabulary)):
        return vocabulary, partial(fit_texts, vocabulary), passages(sample, vocabulary.words, by_sentence=False)
    if input == "texts" or not sample.texts or not (vocabulary := _enough(subject_words(sample))):
        raise SeedtopicsError(TOO_FEW_WORDS)

    from seedtopics.pretrained.encoder import load_encoder

    embeddings = load_encoder(encoder, on_progress).embed(vocabulary.words, cache, "Reading the words", on_progress)
    # These topics are subjects of sentences. In whole reviews, fabric words meet only as often as by chance.
    reference = passages(sample, vocabulary.words, by_sentence=True)
    return vocabulary, Neighbourhoods(vocabulary, embeddings.numpy()).fit, reference


def _enough(vocabulary: Vocabulary) -> Vocabulary | None:
    return vocabulary if len(vocabulary.words) >= _WORDS_A_TOPIC else None


def _are_long(vocabulary: Vocabulary) -> bool:
    """Whether the paper's own threshold would keep most texts, and those would be many."""
    return bool(
        (vocabulary.lengths >= FEWEST_WORDS).sum() >= max(_TEXTS_FOR_THE_PAPERS_WAY, len(vocabulary.lengths) / 2)
    )


def _top_terms(weights: np.ndarray, words: list[str]) -> Iterator[TopicTerms]:
    """A topic that the model left empty is dropped."""
    for topic in weights[weights.sum(axis=1) > 1e-6 * weights.sum()]:
        best = np.argsort(-topic, kind="stable")[:_TERMS]
        best = best[topic[best] > 1e-4 * topic.sum()]
        yield TopicTerms("", [words[id] for id in best], [round(float(topic[id] / topic.sum()), 5) for id in best])


def _mean_coherences(trials: list[list[TopicTerms]], reference: list[list[str]]) -> list[float]:
    """A topic with no coherence counts as 0."""
    found = coherences([topic.terms for trial in trials for topic in trial], reference)
    ends = np.cumsum([len(trial) for trial in trials])[:-1]
    return [round(float(trial.mean()), 3) for trial in np.split(np.nan_to_num(found), ends)]


def _described(topics: list[TopicTerms], coherence: np.ndarray, sample: TextSample) -> list[FoundTopic]:
    shares, terms = topic_shares(topics, sample), term_matrix(topics, sample)
    sizes = np.bincount(shares.argmax(axis=1)[shares.any(axis=1)], minlength=len(topics)) / len(shares)
    merit = terms * (terms / terms.sum(axis=1, keepdims=True).clip(min=1e-12)) ** 3
    coherent = np.nan_to_num(coherence).round(3) >= LEAST_COHERENCE
    # Where most topics fall short, the texts are too short for coherence to tell good from bad.
    coherent |= coherent.mean() < 0.5
    examples = typical_texts(topics, sample, _EXAMPLES)
    return [
        FoundTopic(
            str(number),
            topics[column].terms,
            topics[column].weights,
            coherence=None if np.isnan(coherence[column]) else round(float(coherence[column]), 3),
            size=float(sizes[column]),
            examples=examples[column],
            distinctive=[sample.sentences.vocabulary[id] for id in best_words(merit[:, column], _SEEDS)],
            set_aside=not coherent[column],
        )
        for number, column in enumerate(np.lexsort((-sizes, ~coherent)), start=1)
    ]
