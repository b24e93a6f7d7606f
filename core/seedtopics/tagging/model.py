"""A fitted model, and tagging texts with it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch

from seedtopics.cache import Cache
from seedtopics.chat.briefing import Briefing
from seedtopics.chat.coding import UNREAD
from seedtopics.checks.answers import UNCHECKED, locate
from seedtopics.codebook.matching import has_always_phrase, is_bare, without_exclusions
from seedtopics.codebook.topics import Codebook
from seedtopics.pretrained.encoder import CHUNK_TEXTS
from seedtopics.progress import OnProgress, Progress
from seedtopics.readers.chat import ChatReader
from seedtopics.readers.protocol import Reader
from seedtopics.tagging.backends.inquiry import READING_STEP, Inquiry
from seedtopics.tagging.embedding.encoding import Embedding
from seedtopics.tagging.heads import Head, Scales
from seedtopics.tagging.network import Features, Network
from seedtopics.tagging.pooling import pool_sentences
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import Lexicon
from seedtopics.tagging.tags import Tags, moved_to_threshold, threshold_vector
from seedtopics.text.corpus import Corpus
from seedtopics.text.emoji_names import name_emoji
from seedtopics.text.words import WORD

_NOTHING_LEFT = -1


@dataclass(frozen=True)
class SentenceBatch:
    """The features of sentences, whole and then without exclusions. `rows` says which each gets for each topic.

    `quotes` are the reader's, if it gives any.
    """

    features: Features
    rows: torch.Tensor
    bare: torch.Tensor
    always: torch.Tensor
    quotes: np.ndarray | None = None

    def settle(self, means: torch.Tensor, scales: Scales) -> torch.Tensor:
        """Turn the network's μ for each row of features into the sentences' μ, by the rules outside the network."""
        # An answer of nothing but seeds and numbers leaves nothing to infer: it has its seeds' topics, and no other.
        by_seeds = torch.where(self.features.hits > 0, scales.bare_seed, scales.no_evidence)
        means = torch.where(self.always, scales.always, torch.where(self.bare[:, None], by_seeds, means))
        return torch.where(self.rows == _NOTHING_LEFT, scales.no_evidence, means.gather(0, self.rows.clamp(min=0)))

    def take(self, sentences: Sequence[int]) -> "SentenceBatch":
        rows = self.rows[list(sentences)]
        used, renumbered = rows.clamp(min=0).unique(return_inverse=True)
        rows = torch.where(rows == _NOTHING_LEFT, rows, renumbered)
        features = Features(*(matrix[used] for matrix in self.features))
        return SentenceBatch(features, rows, self.bare[used], self.always[used])

    @staticmethod
    def joined(batches: Sequence["SentenceBatch"]) -> "SentenceBatch":
        starts = accumulate((len(batch.bare) for batch in batches[:-1]), initial=0)
        rows = [b.rows.where(b.rows == _NOTHING_LEFT, b.rows + start) for b, start in zip(batches, starts, strict=True)]
        features = Features(*map(torch.cat, zip(*(batch.features for batch in batches), strict=True)))
        bare, always = torch.cat([b.bare for b in batches]), torch.cat([b.always for b in batches])
        return SentenceBatch(features, torch.cat(rows), bare, always)


class CheckedTexts(NamedTuple):
    """The texts that taught a model: their keys, and their answers and cross-fitted scores as (texts, topics).

    A score is NaN where the model's own stands.
    """

    keys: np.ndarray
    answers: np.ndarray
    scores: np.ndarray

    @classmethod
    def none(cls, topics: int) -> "CheckedTexts":
        return cls(np.empty(0, np.int64), np.empty((0, topics), np.int8), np.empty((0, topics)))

    def about(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the answers and scores of any texts."""
        places, last_row = locate(keys, self.keys), ((0, 1), (0, 0))
        answers = np.pad(self.answers, last_row, constant_values=UNCHECKED)
        return answers[places], np.pad(self.scores, last_row, constant_values=np.nan)[places]


@dataclass(frozen=True)
class Model:
    """All that tagging needs. The codebook is in the order of the network's columns.

    `revisions` are the commits of the downloaded models that it was fitted with, by their names.
    One that `skims` leaves its reader out. One with a `briefing` has a chat model for its reader.
    """

    codebook: Codebook
    settings: Settings
    embedding: Embedding
    lexicon: Lexicon
    network: Network
    revisions: dict[str, str]
    checked: CheckedTexts
    skims: bool = False
    briefing: Briefing | None = None

    @property
    def head(self) -> Head:
        return self.network.zero_shot.head

    @property
    def reader(self) -> Reader | None:
        """The reader that tagging needs, if any."""
        if self.briefing and not self.skims:
            return ChatReader(self.briefing, self.codebook, self.settings.language)
        reads = self.network.zero_shot.backend.reads_new_texts and not self.skims
        return self.settings.reader(self.revisions) if reads else None

    def load_pretrained(self, on_progress: OnProgress) -> None:
        """Load the encoder and the reader now, so that a download shows its progress."""
        self.embedding.encoder(on_progress)
        if reader := self.reader:
            reader.load(on_progress)

    def keeping(self, earlier: "Model", topic_ids: Collection[str]) -> "Model":
        """Return this model with all that an earlier one of the same fit was taught about these topics."""
        is_kept = np.array([id in topic_ids for id in self.codebook.ids])
        theirs, ours = earlier.network.correction.rows, self.network.correction.rows
        network = self.network.with_correction(theirs.where(torch.from_numpy(is_kept)[:, None], ours))
        keys = np.union1d(earlier.checked.keys, self.checked.keys)
        answers, scores = map(np.where, [is_kept] * 2, earlier.checked.about(keys), self.checked.about(keys))
        rows = (answers != UNCHECKED).any(axis=1)
        return replace(self, network=network, checked=CheckedTexts(keys[rows], answers[rows], scores[rows]))

    def tag(self, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> Tags:
        if reader := self.reader:
            reader.read_ahead(corpus.sentences, cache, on_progress)
        return self.tag_batches(corpus, self.batches_of(corpus.sentences, cache, on_progress))

    def batches_of(
        self, sentences: Sequence[str], cache: Cache, on_progress: OnProgress, step: str = "Tagging"
    ) -> Iterator[SentenceBatch]:
        self.load_pretrained(on_progress)
        reads, total = self.reader is not None, len(sentences)
        for start in range(0, total, CHUNK_TEXTS):
            chunk = sentences[start : start + CHUNK_TEXTS]

            def report(progress: Progress, start: int = start, size: int = len(chunk)) -> None:
                # Beside reading, embedding takes no time.
                share = 0 if reads and progress.step != READING_STEP else progress.done / progress.total
                on_progress(Progress(step, start + round(share * size), total))

            yield self.batch_of(chunk, cache, report)
            on_progress(Progress(step, start + len(chunk), total))

    def batch_of(self, texts: Sequence[str], cache: Cache, on_progress: OnProgress) -> SentenceBatch:
        """Work out the sentences' features. For each topic, a sentence is read without that topic's exclusions."""
        encoder, sentences = self.embedding.encoder(on_progress), self.settings.sentences(texts)
        read, vectors = list(texts), [encoder.embed(name_emoji(texts), cache, "Reading the sentences", on_progress)]
        rows, uncut = torch.arange(len(texts))[:, None].repeat(1, len(self.codebook)), list(texts)
        for column, topic in enumerate(self.codebook):
            edited = without_exclusions(sentences, topic, self.codebook)
            rows[list(edited), column] = _NOTHING_LEFT
            if rest := {row: text for row, text in edited.items() if WORD.search(text)}:
                rows[list(rest), column] = len(read) + torch.arange(len(rest))
                read += rest.values()
                uncut += [texts[row] for row in rest]
                vectors.append(encoder.embed(name_emoji(rest.values()), cache))
        if len(read) > len(texts):
            sentences = self.settings.sentences(read)
        inputs = self.lexicon.inputs(sentences, self.codebook, torch.cat(vectors))
        calibrated = self.network.calibration.in_batches(inputs.vectors, encoder.hardware)
        # A chat model is told the exclusions, so it reads each text once, as it was written.
        reader = self.reader
        inquiry = Inquiry(reader, self.head, uncut if self.briefing else read, self.codebook, cache, on_progress)
        bare, always = (torch.from_numpy(rule(sentences, self.codebook)) for rule in (is_bare, has_always_phrase))
        features = self.network.zero_shot(inputs, calibrated, inquiry)
        return SentenceBatch(features, rows, bare, always, reader.quotes(texts, cache, on_progress) if reader else None)

    def sentence_means(self, batch: SentenceBatch) -> torch.Tensor:
        """Return μ, as (sentences, topics)."""
        return batch.settle(self.network.means(batch.features), self.head.scales)

    def tag_batches(self, corpus: Corpus, batches: Iterable[SentenceBatch]) -> Tags:
        """Tag a corpus from its sentences' features, as any model of the same fit has worked them out."""
        found = [(self.sentence_means(batch), batch.quotes) for batch in batches]
        means = torch.cat([torch.empty(0, len(self.codebook)), *(means for means, _ in found)])
        (scores, best), answers = pool_sentences(corpus, means.numpy(), self.head.scales.pooling_softness), None
        if len(self.checked.keys):
            answers, cross_fitted = self.checked.about(corpus.keys)
            scores = np.where(np.isnan(cross_fitted), scores, cross_fitted)
        scores = moved_to_threshold(scores, threshold_vector(self.settings.thresholds, self.codebook))
        tags = Tags(self.codebook, corpus.keys, scores, best, corpus.sentences, answers)
        quotes = [quotes for _, quotes in found if quotes is not None]
        return _quoting(tags, np.concatenate(quotes)) if quotes else tags


def _quoting(tags: Tags, spans: np.ndarray) -> Tags:
    """Make the quotes of whole texts their evidence, and leave out the texts that could not be read.

    `spans` are by the tags' sentences, of which a text has one at most. Without a quote, the evidence is all of it.
    """
    whole, best, places = tags.best_sentences[:, 0], tags.best_sentences.copy(), dict[str, int]()
    spans = spans[whole] * (whole >= 0)[:, None, None]
    for row, column in np.argwhere(spans[..., 1] > 0).tolist():
        start, length = spans[row, column]
        quote = tags.sentences[whole[row]][start : start + length]
        best[row, column] = places.setdefault(quote, len(tags.sentences) + len(places))
    tags = replace(tags, best_sentences=best, sentences=[*tags.sentences, *places])
    unread = (spans[..., 0] == UNREAD).any(axis=1)
    return replace(tags.blanked(unread), unread_rows=np.flatnonzero(unread))
