"""A fitted model, and tagging texts with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch

from seedtopics.cache import Cache
from seedtopics.checks.answers import UNCHECKED, locate
from seedtopics.codebook.matching import has_always_phrase, is_bare, without_exclusions
from seedtopics.codebook.topics import Codebook
from seedtopics.pretrained.encoder import CHUNK_TEXTS
from seedtopics.pretrained.entailment import EntailmentModel, load_entailment_model
from seedtopics.progress import OnProgress, Progress, ignore_progress
from seedtopics.tagging.backends.reader import READING_STEP, Reader, skim
from seedtopics.tagging.embedding.encoding import Embedding
from seedtopics.tagging.network import Features, Network
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import Lexicon
from seedtopics.tagging.tags import Tags, moved_to_threshold, threshold_vector
from seedtopics.text.corpus import Corpus
from seedtopics.text.spoken import spoken
from seedtopics.text.words import word_pattern

# A text's μ is its best sentence's, less this times log(sentences) when no other sentence agrees.
# Without that, a long text would be tagged by chance; a clear mention still outweighs it.
POOLING_SOFTNESS = 0.25
# The μ that a rule gives a sentence, in place of the network's.
_NO_EVIDENCE, _CERTAIN, _ALWAYS = -10.0, 4.0, 12.0
_NOTHING_LEFT = -1


@dataclass(frozen=True)
class SentenceBatch:
    """The features of sentences, whole and then without exclusions. `rows` says which each gets for each topic."""

    features: Features
    rows: torch.Tensor
    bare: torch.Tensor
    always: torch.Tensor

    def settle(self, means: torch.Tensor) -> torch.Tensor:
        """From the network's μ for each row of features to the sentences' μ."""
        # An answer of nothing but seeds and numbers leaves nothing to infer: it has its seeds' topics, and no other.
        means = torch.where(self.bare[:, None], torch.where(self.features.hits > 0, _CERTAIN, _NO_EVIDENCE), means)
        means = torch.where(self.always, _ALWAYS, means)
        return torch.where(self.rows == _NOTHING_LEFT, _NO_EVIDENCE, means.gather(0, self.rows.clamp(min=0)))

    def take(self, sentences: Sequence[int]) -> "SentenceBatch":
        rows = self.rows[list(sentences)]
        used, renumbered = rows.clamp(min=0).unique(return_inverse=True)
        rows = torch.where(rows == _NOTHING_LEFT, rows, renumbered)
        features = Features(*(matrix[used] for matrix in self.features))
        return SentenceBatch(features, rows, self.bare[used], self.always[used])

    @staticmethod
    def joined(batches: Sequence["SentenceBatch"]) -> "SentenceBatch":
        starts = accumulate((len(batch.bare) for batch in batches[:-1]), initial=0)
        rows = [b.rows + start * (b.rows != _NOTHING_LEFT) for b, start in zip(batches, starts, strict=True)]
        features = Features(*map(torch.cat, zip(*(batch.features for batch in batches), strict=True)))
        bare, always = torch.cat([b.bare for b in batches]), torch.cat([b.always for b in batches])
        return SentenceBatch(features, torch.cat(rows), bare, always)

    @cached_property
    def unruled(self) -> torch.Tensor:
        """As (sentences, topics): whether μ is the network's, and not a rule's."""
        return self.settle(torch.zeros_like(self.features.hits)) == 0


class CheckedTexts(NamedTuple):
    """The texts that taught a model: their keys, and their answers and cross-fitted scores as (texts, topics)."""

    keys: np.ndarray
    answers: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True)
class Model:
    """The codebook is in the order of the network's columns. One that `skims` leaves its entailment model out.

    `revisions` are the commits of the downloaded models that it was fitted with, by their names.
    """

    codebook: Codebook
    settings: Settings
    embedding: Embedding
    lexicon: Lexicon
    network: Network
    pooling_softness: float = POOLING_SOFTNESS
    checked: CheckedTexts | None = None
    skims: bool = False
    revisions: dict[str, str] = field(default_factory=dict)

    def entailment_model(self, on_progress: OnProgress) -> EntailmentModel | None:
        """The one that tagging needs, if any."""
        name, reads = self.settings.entailment_model_used, self.network.zero_shot.backend.reads_new_texts
        if not name or not reads or self.skims:
            return None
        return load_entailment_model(name, on_progress, self.revisions.get(name))

    def reader(self, sentences: Sequence[str], cache: Cache, on_progress: OnProgress) -> Reader | None:
        statements = list(map(self.network.zero_shot.backend.statements, self.codebook))
        model = self.entailment_model(ignore_progress)
        return (
            Reader(model, spoken(sentences, self.settings.text_rules), statements, cache, on_progress)
            if model
            else None
        )

    def tag(self, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> Tags:
        return self.tag_batches(corpus, self.batches_of(corpus, cache, on_progress))

    def batches_of(self, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> Iterator[SentenceBatch]:
        self.embedding.encoder(on_progress)
        reads = self.entailment_model(on_progress) is not None
        total = len(corpus.sentences)
        for start in range(0, total, CHUNK_TEXTS):
            chunk = corpus.sentences[start : start + CHUNK_TEXTS]

            def report(progress: Progress, start: int = start, size: int = len(chunk)) -> None:
                # Beside reading, embedding takes no time.
                share = 0 if reads and progress.step != READING_STEP else progress.done / progress.total
                on_progress(Progress("Tagging", start + round(share * size), total))

            yield self.batch_of(chunk, cache, report)
            on_progress(Progress("Tagging", start + len(chunk), total))

    def batch_of(self, texts: Sequence[str], cache: Cache, on_progress: OnProgress) -> SentenceBatch:
        """For each topic, a sentence is read without that topic's exclusions."""
        encoder, rules = self.embedding.encoder(on_progress), self.settings.text_rules
        sentences = self.settings.sentences(texts)
        read, vectors = list(texts), [encoder.embed(spoken(texts, rules), cache, "Reading the sentences", on_progress)]
        rows = torch.arange(len(texts))[:, None].repeat(1, len(self.codebook))
        for column, topic in enumerate(self.codebook):
            edited = without_exclusions(sentences, topic, self.codebook)
            rows[list(edited), column] = _NOTHING_LEFT
            if rest := {row: text for row, text in edited.items() if word_pattern(rules).search(text)}:
                rows[list(rest), column] = len(read) + torch.arange(len(rest))
                read += rest.values()
                vectors.append(encoder.embed(spoken(rest.values(), rules), cache))
        if len(read) > len(texts):
            sentences = self.settings.sentences(read)
        inputs = self.lexicon.inputs(sentences, self.codebook, torch.cat(vectors))
        calibrated = self.network.calibration.in_batches(inputs.vectors, encoder.hardware)
        features = self.network.zero_shot(inputs, calibrated, self.reader(read, cache, on_progress) or skim)
        ruled = (torch.from_numpy(rule(sentences, self.codebook)) for rule in (is_bare, has_always_phrase))
        return SentenceBatch(features, rows, *ruled)

    def sentence_means(self, batch: SentenceBatch) -> torch.Tensor:
        """μ, as (sentences, topics)."""
        return batch.settle(self.network.means(batch.features))

    def tag_batches(self, corpus: Corpus, batches: Iterable[SentenceBatch]) -> Tags:
        """`batches` hold the corpus's sentences, as any model of the same fit has read them."""
        means = torch.cat([torch.empty(0, len(self.codebook)), *map(self.sentence_means, batches)])
        (scores, best), answers = pool_sentences(corpus, means.numpy(), self.pooling_softness), None
        if self.checked:
            places = locate(corpus.keys, self.checked.keys)
            is_checked = places[:, None] >= 0
            scores = np.where(is_checked, self.checked.scores[places], scores)
            answers = np.where(is_checked, self.checked.answers[places], UNCHECKED).astype(np.int8)
        scores = moved_to_threshold(scores, threshold_vector(self.settings.thresholds, self.codebook))
        return Tags(self.codebook, corpus.keys, scores, best, corpus.sentences, answers)


def pooled_log_odds(corpus: Corpus, means: torch.Tensor, softness: float = POOLING_SOFTNESS) -> torch.Tensor:
    """From sentences' μ to texts', differentiably, for the texts that have a sentence with a μ."""
    known = corpus.mention_sentences < len(means)
    _, owners, counts = map(
        torch.from_numpy, np.unique(corpus.mention_texts[known], return_inverse=True, return_counts=True)
    )
    scaled = means[corpus.mention_sentences[known]].double() / softness
    sums = scaled.new_zeros(len(counts), means.shape[1]).index_add(0, owners, scaled.clamp(-600, 600).exp())
    return (softness * (sums / counts[:, None]).log()).float()


def pool_sentences(
    corpus: Corpus, means: np.ndarray, softness: float = POOLING_SOFTNESS
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's scores and best sentences, as (texts, topics). With no sentence, they are 0 and -1."""
    scores = np.zeros((corpus.size, means.shape[1]))
    best = np.full(scores.shape, -1, dtype=np.int32)
    texts, starts = np.unique(corpus.mention_texts, return_index=True)
    # A topic at a time, since a large file's mentions would fill the memory.
    for column in range(means.shape[1] if len(texts) else 0):
        scores[texts, column] = pooled_log_odds(corpus, torch.from_numpy(means[:, [column]]), softness).sigmoid()[:, 0]
        mentioned = means[corpus.mention_sentences, column]
        best[texts, column] = corpus.mention_sentences[np.lexsort((-mentioned, corpus.mention_texts))[starts]]
    # Rounded here, so that the score in a file always agrees with the tag beside it.
    return scores.round(4), best
