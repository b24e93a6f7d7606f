"""A fitted model, and tagging texts with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from seedtopics.cache import Cache
from seedtopics.checks.answers import UNCHECKED, locate
from seedtopics.codebook.matching import is_bare, without_exclusions
from seedtopics.codebook.topics import Codebook
from seedtopics.pretrained.encoder import CHUNK_TEXTS
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.embedding.encoding import Embedding
from seedtopics.tagging.network import Network
from seedtopics.tagging.reading import NOTHING_LEFT, Passage
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import Lexicon
from seedtopics.tagging.tags import Tags, moved_to_threshold, threshold_vector
from seedtopics.text.corpus import Corpus, Sentences
from seedtopics.text.words import WORD

# A text's μ is its best sentence's, less this times log(sentences) when no other sentence agrees.
# Without that, a long text would be tagged by chance; a clear mention still outweighs it.
POOLING_SOFTNESS = 0.25


class CheckedTexts(NamedTuple):
    """The texts that taught a model: their keys, and their answers and cross-fitted scores as (texts, topics)."""

    keys: np.ndarray
    answers: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True)
class Model:
    """The codebook is in the order of the network's columns."""

    codebook: Codebook
    settings: Settings
    embedding: Embedding
    lexicon: Lexicon
    network: Network
    checked: CheckedTexts | None = None

    def tag(self, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> Tags:
        return self.tag_passages(corpus, self.read_all(corpus, cache, on_progress))

    def read_all(self, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> Iterator[Passage]:
        self.embedding.encoder(on_progress)
        total = len(corpus.sentences)
        for start in range(0, total, CHUNK_TEXTS):

            def report(progress: Progress, start: int = start) -> None:
                on_progress(Progress("Tagging", start + progress.done, total))

            chunk = corpus.sentences[start : start + CHUNK_TEXTS]
            yield self.read(chunk, cache, report)
            report(Progress("", len(chunk), len(chunk)))

    def read(self, texts: Sequence[str], cache: Cache, on_progress: OnProgress) -> Passage:
        """For each topic, a sentence is read without that topic's exclusions."""
        encoder, language = self.embedding.encoder(on_progress), self.settings.language
        sentences = Sentences.index(texts, language)
        read, vectors = list(texts), [encoder.embed(texts, cache, on_progress=on_progress)]
        rows = torch.arange(len(texts))[:, None].repeat(1, len(self.codebook))
        for column, topic in enumerate(self.codebook):
            edited = without_exclusions(sentences, topic)
            rows[list(edited), column] = NOTHING_LEFT
            if rest := {row: text for row, text in edited.items() if WORD.search(text)}:
                rows[list(rest), column] = len(read) + torch.arange(len(rest))
                read += rest.values()
                vectors.append(encoder.embed(list(rest.values()), cache))
        if len(read) > len(texts):
            sentences = Sentences.index(read, language)
        evidence = self.lexicon.evidence(sentences, self.codebook, torch.cat(vectors))
        calibrated = self.network.calibration.in_batches(evidence.vectors, encoder.hardware)
        return Passage(
            self.network.read(evidence, calibrated), rows, torch.from_numpy(is_bare(sentences, self.codebook))
        )

    def sentence_means(self, passage: Passage) -> torch.Tensor:
        """μ, as (sentences, topics)."""
        return passage.settle(self.network.means(passage.reading))

    def tag_passages(self, corpus: Corpus, passages: Iterable[Passage]) -> Tags:
        """`passages` hold the corpus's sentences, as any model of the same fit has read them."""
        means = torch.cat([torch.empty(0, len(self.codebook)), *map(self.sentence_means, passages)])
        (scores, best), answers = pool_sentences(corpus, means.numpy()), None
        if self.checked:
            places = locate(corpus.keys, self.checked.keys)
            is_checked = places[:, None] >= 0
            scores = np.where(is_checked, self.checked.scores[places], scores)
            answers = np.where(is_checked, self.checked.answers[places], UNCHECKED).astype(np.int8)
        scores = moved_to_threshold(scores, threshold_vector(self.settings.thresholds, self.codebook))
        return Tags(self.codebook, corpus.keys, scores, best, corpus.sentences, answers)


def pooled_log_odds(corpus: Corpus, means: torch.Tensor) -> torch.Tensor:
    """From sentences' μ to texts', differentiably, for the texts that have a sentence with a μ."""
    known = corpus.mention_sentences < len(means)
    _, owners, counts = map(
        torch.from_numpy, np.unique(corpus.mention_texts[known], return_inverse=True, return_counts=True)
    )
    scaled = means[corpus.mention_sentences[known]].double() / POOLING_SOFTNESS
    sums = scaled.new_zeros(len(counts), means.shape[1]).index_add(0, owners, scaled.clamp(-600, 600).exp())
    return (POOLING_SOFTNESS * (sums / counts[:, None]).log()).float()


def pool_sentences(corpus: Corpus, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each text's scores and best sentences, as (texts, topics). With no sentence, they are 0 and -1."""
    scores = np.zeros((corpus.size, means.shape[1]))
    best = np.full(scores.shape, -1, dtype=np.int32)
    texts, starts = np.unique(corpus.mention_texts, return_index=True)
    # A topic at a time, since a large file's mentions would fill the memory.
    for column in range(means.shape[1] if len(texts) else 0):
        scores[texts, column] = pooled_log_odds(corpus, torch.from_numpy(means[:, [column]])).sigmoid()[:, 0]
        mentioned = means[corpus.mention_sentences, column]
        best[texts, column] = corpus.mention_sentences[np.lexsort((-mentioned, corpus.mention_texts))[starts]]
    # Rounded here, so that the score in a file always agrees with the tag beside it.
    return scores.round(4), best
