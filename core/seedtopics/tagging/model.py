"""A fitted model, and tagging texts with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from seedtopics.data.codebook import Codebook
from seedtopics.data.corpus import Corpus, Sentences
from seedtopics.data.matching import is_bare, without_exclusions
from seedtopics.data.words import WORD
from seedtopics.models.cache import Cache
from seedtopics.models.encoder import CHUNK_TEXTS, Encoder
from seedtopics.models.hardware import Hardware
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.embedding import Embedding
from seedtopics.tagging.lexicon import Lexicon
from seedtopics.tagging.network import Network
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import Tags

# A text's μ is its best sentence's, less this times log(sentences) when no other sentence agrees.
# Without that, a long text would be tagged by chance; a clear mention still outweighs it.
POOLING_SOFTNESS = 0.25
_NO_EVIDENCE = -10.0
_CERTAIN = 4.0


@dataclass(frozen=True)
class Model:
    """The codebook is in the order of the network's columns."""

    codebook: Codebook
    settings: Settings
    embedding: Embedding
    lexicon: Lexicon
    network: Network

    def tag(self, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> Tags:
        encoder = self.embedding.encoder(on_progress)
        total = len(corpus.sentences)
        means = np.empty((total, len(self.codebook)), dtype=np.float32)
        for start in range(0, total, CHUNK_TEXTS):

            def report(progress: Progress, start: int = start) -> None:
                on_progress(Progress("Tagging", start + progress.done, total))

            chunk = corpus.sentences[start : start + CHUNK_TEXTS]
            means[start : start + len(chunk)] = self.sentence_means(chunk, encoder, cache, report).numpy()
            report(Progress("", len(chunk), len(chunk)))
        return Tags(self.codebook, *pool_sentences(corpus, means), corpus.sentences)

    def sentence_means(
        self, texts: Sequence[str], encoder: Encoder, cache: Cache, on_progress: OnProgress
    ) -> torch.Tensor:
        """μ, as (sentences, topics). For each topic, a sentence is read without that topic's exclusions."""
        sentences = Sentences.index(texts, self.settings.language)
        means = self._means(sentences, encoder.embed(texts, cache, on_progress=on_progress), encoder.hardware)
        for column, topic in enumerate(self.codebook):
            edited = without_exclusions(sentences, topic)
            means[list(edited), column] = _NO_EVIDENCE
            if rest := {row: text for row, text in edited.items() if WORD.search(text)}:
                remains = Sentences.index(list(rest.values()), self.settings.language)
                vectors = encoder.embed(remains.texts, cache)
                means[list(rest), column] = self._means(remains, vectors, encoder.hardware)[:, column]
        return means

    def _means(self, sentences: Sentences, vectors: torch.Tensor, hardware: Hardware) -> torch.Tensor:
        evidence = self.lexicon.evidence(sentences, self.codebook, vectors)
        # An answer of nothing but seeds and numbers leaves nothing to infer: it has its seeds' topics, and no other.
        bare = torch.from_numpy(is_bare(sentences, self.codebook))[:, None]
        means = self.network.in_batches(evidence, hardware)
        return torch.where(bare, torch.where(evidence.hits > 0, _CERTAIN, _NO_EVIDENCE), means)


def pool_sentences(
    corpus: Corpus, means: np.ndarray, softness: float = POOLING_SOFTNESS
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's scores and best sentences, as (texts, topics). With no sentence, they are 0 and -1."""
    scores = np.zeros((corpus.size, means.shape[1]))
    best = np.full(scores.shape, -1, dtype=np.int32)
    texts, starts, counts = np.unique(corpus.mention_texts, return_index=True, return_counts=True)
    for column in range(means.shape[1] if len(texts) else 0):
        mentioned = means[corpus.mention_sentences, column].astype(np.float64)
        pooled = softness * (np.logaddexp.reduceat(mentioned / softness, starts) - np.log(counts))
        scores[texts, column] = 1 / (1 + np.exp(-pooled))
        best[texts, column] = corpus.mention_sentences[np.lexsort((-mentioned, corpus.mention_texts))[starts]]
    # Rounded here, so that the score in a file always agrees with the tag beside it.
    return scores.round(4), best
