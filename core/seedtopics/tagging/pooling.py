"""From the μ of sentences to the scores of their texts."""

import numpy as np
import torch

from seedtopics.text.corpus import Corpus


def pool(means: torch.Tensor, owners: torch.Tensor, sizes: torch.Tensor, softness: float) -> torch.Tensor:
    """Return texts' μ: a soft maximum over their sentences, in double precision and differentiably.

    `means` is (mentions, columns), `owners` has each mention's text, and `sizes` each text's number of sentences.
    """
    strengths = (means.double() / softness).clamp(-600, 600).exp()
    sums = strengths.new_zeros(len(sizes), means.shape[1]).index_add(0, owners, strengths)
    return softness * (sums / sizes[:, None]).log()


def pooled_log_odds(corpus: Corpus, means: torch.Tensor, softness: float) -> torch.Tensor:
    """Return the μ of the texts that have any of the corpus's first sentences, whose `means` these are."""
    known = corpus.mention_sentences < len(means)
    _, owners, sizes = np.unique(corpus.mention_texts[known], return_inverse=True, return_counts=True)
    mentioned = means[corpus.mention_sentences[known]]
    return pool(mentioned, torch.from_numpy(owners), torch.from_numpy(sizes), softness).float()


def pool_sentences(corpus: Corpus, means: np.ndarray, softness: float) -> tuple[np.ndarray, np.ndarray]:
    """Return each text's scores and best sentences, as (texts, topics). With no sentence, they are 0 and -1."""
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
