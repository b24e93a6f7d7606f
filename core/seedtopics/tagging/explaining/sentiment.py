"""What texts say about their topics: the tagger finds the clauses, and a reader judges them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from seedtopics.cache import Cache
from seedtopics.progress import OnProgress
from seedtopics.readers.protocol import Reader
from seedtopics.tagging.model import Model
from seedtopics.text.clauses import join_pieces, split_clauses
from seedtopics.text.sentences import split_sentences

Clause = tuple[str, np.ndarray]


def topic_clauses(model: Model, texts: Sequence[str], cache: Cache, on_progress: OnProgress) -> list[list[list[str]]]:
    """Return for each text and topic the clauses that would be tagged with it, or else the nearest."""
    language = model.settings.language
    turns = [
        [turn for sentence in split_sentences(text, language) for turn in split_clauses(sentence)] for text in texts
    ]
    pieces = sorted({piece for text in turns for turn in text for piece in turn})
    # Only the subject of each piece is wanted, which similarity tells in a fraction of the reader's time.
    batches = replace(model, skims=True).batches_of(pieces, cache, on_progress, "Finding each topic's clauses")
    means = torch.cat([torch.empty(0, len(model.codebook)), *map(model.sentence_means, batches)]).numpy()
    by_piece = dict(zip(pieces, means, strict=True))
    clauses = ([clause for turn in text for clause in _clauses(turn, by_piece)] for text in turns)
    return [[_about(text_clauses, column) for column in range(len(model.codebook))] for text_clauses in clauses]


def _clauses(pieces: list[str], means: dict[str, np.ndarray]) -> Iterator[Clause]:
    """Join pieces until one brings other topics than those before it."""
    kept, best = pieces[:1], means[pieces[0]]
    for piece in pieces[1:]:
        before, present = best >= 0, means[piece] >= 0
        if before.any() and present.any() and (before != present).any():
            yield join_pieces(kept), best
            kept, best = [], means[piece]
        kept, best = [*kept, piece], np.maximum(best, means[piece])
    yield join_pieces(kept), best


def _about(clauses: list[Clause], column: int) -> list[str]:
    bar = min(0, max((means[column] for _, means in clauses), default=0))
    return [text for text, means in clauses if means[column] >= bar]


def polarities(
    reader: Reader, passages: Sequence[Sequence[str]], topics: Sequence[str], cache: Cache, on_progress: OnProgress
) -> np.ndarray:
    """Return each list of clauses' mean log-odds of praising its topic, by name, against blaming it. None give 0."""
    remarks = [(clause, topic) for passage, topic in zip(passages, topics, strict=True) for clause in passage]
    sizes = np.array([len(passage) for passage in passages], dtype=int)
    read = reader.polarities(remarks, cache, "Reading sentiment", on_progress)
    return np.bincount(np.repeat(np.arange(len(sizes)), sizes), read, len(sizes)) / sizes.clip(min=1)
