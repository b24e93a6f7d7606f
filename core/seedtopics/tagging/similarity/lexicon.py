"""What a sentence's words say about each topic."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch.nn.functional import pad

from seedtopics.codebook.matching import match_terms
from seedtopics.codebook.topics import Codebook
from seedtopics.text.corpus import Sentences


@dataclass(frozen=True)
class SentenceInputs:
    """All that the network is told about sentences. The hits, `usage` and `lead` are (sentences, topics).

    `usage` is that of the sentence's best word, and `lead` is how far any of its words is ahead for the topic.
    """

    vectors: torch.Tensor
    hits: torch.Tensor
    name_hits: torch.Tensor
    usage: torch.Tensor
    lead: torch.Tensor
    has_new_word: torch.Tensor
    word_counts: torch.Tensor
    is_foreign: torch.Tensor

    @classmethod
    def blank(cls, topics: int, dimensions: int) -> "SentenceInputs":
        """Of one sentence, which says nothing."""
        zeros, no = torch.zeros(1, topics), torch.tensor([False])
        return cls(torch.zeros(1, dimensions), zeros, zeros, zeros, zeros, no, torch.ones(1), no)

    def first(self, rows: int) -> "SentenceInputs":
        return SentenceInputs(**{name: tensor[:rows] for name, tensor in vars(self).items()})


def seed_hits(sentences: Sentences, codebook: Codebook) -> tuple[torch.Tensor, torch.Tensor]:
    """1 where a sentence has any of a topic's terms, and 1 where it has the topic's name."""
    hits = torch.zeros(2, len(sentences), len(codebook))
    for column, topic in enumerate(codebook):
        matches, names = (
            torch.from_numpy(match_terms(sentences, topic, codebook)),
            set(map(str.casefold, topic.name_terms)),
        )
        hits[0, :, column] = matches.any(dim=1)
        hits[1, :, column] = matches[:, [term.casefold() in names for term in topic.terms]].any(dim=1)
    return hits[0], hits[1]


def word_counts(sentences: Sentences) -> torch.Tensor:
    return torch.from_numpy(np.bincount(sentences.word_sentences, minlength=len(sentences))).clamp(min=1)


def lead_over_rivals(scores: torch.Tensor) -> torch.Tensor:
    """How far each row's best topic is ahead of its second best and of 0. The other topics get 0."""
    second = pad(scores, (0, 1)).topk(2, dim=1).values[:, 1:]
    return (scores - second.clamp(min=0)).clamp(min=0)


@dataclass(frozen=True)
class Lexicon:
    """Each word's usage: how near to each topic the sentences are that use it, as (words, topics).

    This is how "sushi" comes to count for food in one file, and "zoom" for cameras in another.
    """

    words: list[str]
    usage: torch.Tensor

    @classmethod
    def fit(cls, sentences: Sentences, cosines: torch.Tensor) -> "Lexicon":
        presence = sentences.presence(sentences.word_ids, len(sentences.vocabulary)).T
        # One more than the count, so that a word seen once cannot speak with full weight.
        usage = (presence @ cosines.numpy()) / (np.asarray(presence.sum(axis=1)) + 1)
        return cls(sentences.vocabulary, torch.from_numpy(usage))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def word_usage(self, sentences: Sentences) -> tuple[torch.Tensor, torch.Tensor]:
        """For every word of the sentences, its usage (0 if it is new) and whether it is new."""
        rows = torch.tensor([self._rows.get(word, -1) for word in sentences.vocabulary], dtype=torch.long)
        rows = rows[torch.from_numpy(sentences.word_ids).long()]
        return self.usage[rows] * (rows >= 0)[:, None], rows < 0

    def inputs(
        self, sentences: Sentences, codebook: Codebook, vectors: torch.Tensor, presence: torch.Tensor | None = None
    ) -> SentenceInputs:
        """`presence` weighs each word, which lets gradients reach it. In a real sentence every weight is 1."""
        usage, is_new = self.word_usage(sentences)
        if presence is not None:
            usage = usage * presence[:, None]
        owners = torch.from_numpy(sentences.word_sentences).long()
        best, lead = (
            torch.zeros(len(sentences), len(codebook)).scatter_reduce(
                0, owners[:, None].expand_as(by_word), by_word, "amax"
            )
            for by_word in (usage, lead_over_rivals(usage))
        )
        has_new_word = torch.bincount(owners[is_new], minlength=len(sentences)) > 0
        hits, is_foreign = seed_hits(sentences, codebook), torch.from_numpy(sentences.are_foreign)
        return SentenceInputs(vectors, *hits, best, lead, has_new_word, word_counts(sentences), is_foreign)
