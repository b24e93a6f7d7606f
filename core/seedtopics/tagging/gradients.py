"""The path from one sentence's token embeddings to μ, for attribution methods to differentiate."""

from dataclasses import replace

import torch

from seedtopics.progress import ignore_progress
from seedtopics.tagging.model import Model
from seedtopics.tagging.similarity.lexicon import Evidence
from seedtopics.text.corpus import Sentences
from seedtopics.text.words import WORD


class SentencePath(torch.nn.Module):
    """Given `token_embeddings`, this returns what the model gives the sentence. Seed hits stay constant.

    `blank` is the sentence with zeros for its words. Punctuation and control tokens stay.
    """

    def __init__(self, model: Model, sentence: str) -> None:
        super().__init__()
        encoder = model.embedding.encoder(ignore_progress)
        self._model, self._encoder, self._sentence = model, encoder, sentence
        tokens = encoder.tokenize([sentence], offsets=True)
        self._ids = torch.tensor(tokens["input_ids"], device=encoder.hardware.device)
        # Attribution adds up many small steps, which would be lost in a shorter type.
        self.token_embeddings = encoder.model.get_input_embeddings()(self._ids).float()
        starts, ends = torch.tensor(tokens["offset_mapping"][0]).T
        words = torch.tensor([word.span() for word in WORD.finditer(sentence)])
        self.word_tokens = ((ends > words[:, :1]) & (starts < words[:, 1:])).float()
        self.blank = self.token_embeddings * (self.word_tokens.sum(dim=0) == 0).to(self._ids.device)[:, None]

    def forward(self, token_embeddings: torch.Tensor) -> torch.Tensor:
        """(versions, tokens, width) → (versions, topics)."""
        return self._model.network(self._evidence(token_embeddings))

    def without_hit(self, token_embeddings: torch.Tensor, column: int) -> torch.Tensor:
        """The same, had none of one topic's terms matched."""
        evidence = self._evidence(token_embeddings)
        return self._model.network(replace(evidence, hits=evidence.hits.index_fill(1, torch.tensor([column]), 0)))

    def by_word(self, by_token: torch.Tensor) -> torch.Tensor:
        """A word gets the sum of its pieces. A piece that spans words is shared between them."""
        return self.word_tokens @ (by_token.cpu() / self.word_tokens.sum(dim=0).clamp(min=1))

    def _evidence(self, token_embeddings: torch.Tensor) -> Evidence:
        ids, encoder = self._ids.expand(len(token_embeddings), -1), self._encoder
        vectors = encoder.pool(token_embeddings.to(encoder.hardware.dtype), ids, torch.ones_like(ids)).cpu()
        # A word's usage counts as far as its tokens' embeddings still are that word's.
        real = self.token_embeddings.cpu()
        likeness = (token_embeddings.cpu() * real).sum(dim=2) / (real * real).sum(dim=2).clamp(min=1e-12)
        presence = 1 - (1 - likeness) @ self.word_tokens.T / self.word_tokens.sum(dim=1).clamp(min=1)
        sentences = Sentences.index([self._sentence] * len(vectors), self._model.settings.language)
        return self._model.lexicon.evidence(sentences, self._model.codebook, vectors, presence.flatten())
