"""A text as each stage of a model sees it."""

import numpy as np
import torch
from sklearn.preprocessing import normalize

from seedtopics.cache import Cache
from seedtopics.pretrained.encoder import CHUNK_TEXTS
from seedtopics.progress import OnProgress
from seedtopics.tagging.embedding.calibration import Calibration
from seedtopics.tagging.model import Model, pooled_log_odds
from seedtopics.text.corpus import Corpus


def stage_vectors(model: Model, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> list[np.ndarray]:
    """Raw embeddings, calibrated ones and latent means, each with a row for every text that has a sentence.

    A text's latent mean is pooled as its score is. Its embedding is the direction of its sentences' sum, since their
    mean would put every long text in the middle.
    """
    encoder = model.embedding.encoder(on_progress)
    uncalibrated, raw, calibrated, means = Calibration(*encoder.shape), [], [], []
    for start, batch in zip(
        range(0, len(corpus.sentences), CHUNK_TEXTS), model.batches_of(corpus, cache, on_progress), strict=True
    ):
        sentences = corpus.sentences[start : start + CHUNK_TEXTS]
        raw.append(uncalibrated(encoder.embed(sentences, cache)))
        calibrated.append(batch.features.calibrated[: len(sentences)])
        means.append(model.sentence_means(batch))
    starts = np.unique(corpus.mention_texts, return_index=True)[1]
    embeddings = [
        normalize(np.add.reduceat(torch.cat(stage).numpy()[corpus.mention_sentences], starts))
        for stage in (raw, calibrated)
    ]
    return [*embeddings, pooled_log_odds(corpus, torch.cat(means), model.pooling_softness).numpy()]
