"""A text as each stage of a model sees it."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from sklearn.preprocessing import normalize

from seedtopics.cache import Cache
from seedtopics.progress import OnProgress
from seedtopics.tagging.embedding.calibration import Calibration
from seedtopics.tagging.model import Model
from seedtopics.tagging.pooling import pooled_log_odds
from seedtopics.text.corpus import Corpus
from seedtopics.text.emoji_names import name_emoji


def stage_vectors(
    model: Model, corpus: Corpus, cache: Cache, on_progress: OnProgress, tagged: Sequence[str] = ()
) -> Iterator[np.ndarray]:
    """Yield raw embeddings, calibrated ones and latent means, each with a row for every text that has a sentence.

    A text's latent mean is pooled as its score is. Its embedding is the direction of its sentences' sum, since their
    mean would put every long text in the middle. `tagged` are a run's sentences, whose embeddings may be in the cache.
    """
    encoder, starts = model.embedding.encoder(on_progress), np.unique(corpus.mention_texts, return_index=True)[1]

    def by_text(by_chunk: list[torch.Tensor]) -> np.ndarray:
        return normalize(np.add.reduceat(torch.cat(by_chunk).numpy()[corpus.mention_sentences], starts))

    uncalibrated, calibrated, means = Calibration(*encoder.shape), [], []
    raw = encoder.recall(name_emoji(corpus.sentences), name_emoji(tagged), cache)
    yield by_text([uncalibrated(raw)])
    for batch in model.batches_of(corpus.sentences, cache, on_progress):
        calibrated.append(batch.features.calibrated[: len(batch.rows)])
        means.append(model.sentence_means(batch))
    yield by_text(calibrated)
    yield pooled_log_odds(corpus, torch.cat(means), model.head.scales.pooling_softness).numpy()
