"""The path from one sentence's token embeddings to μ, for attribution methods to differentiate."""

import torch

from seedtopics.data.corpus import Sentences
from seedtopics.data.words import WORD
from seedtopics.progress import ignore_progress
from seedtopics.tagging.model import Model


class SentencePath(torch.nn.Module):
    """Given `token_embeddings`, this returns what the model gives the sentence. Seed hits stay constant."""

    def __init__(self, model: Model, sentence: str) -> None:
        super().__init__()
        encoder = model.embedding.encoder(ignore_progress)
        self._model, self._encoder, self._sentence = model, encoder, sentence
        tokens = encoder.tokenize([sentence], offsets=True)
        self._ids = torch.tensor(tokens["input_ids"], device=encoder.hardware.device)
        self.token_embeddings = encoder.model.get_input_embeddings()(self._ids)
        starts, ends = torch.tensor(tokens["offset_mapping"][0]).T
        words = torch.tensor([word.span() for word in WORD.finditer(sentence)])
        self.word_tokens = ((ends > words[:, :1]) & (starts < words[:, 1:])).float()

    def forward(self, token_embeddings: torch.Tensor) -> torch.Tensor:
        """(versions, tokens, width) → (versions, topics)."""
        ids = self._ids.expand(len(token_embeddings), -1)
        vectors = self._encoder.pool(token_embeddings, ids, torch.ones_like(ids)).cpu()
        # A word's usage counts as far as its tokens' embeddings still are that word's.
        real = self.token_embeddings.float().cpu()
        likeness = (token_embeddings.float().cpu() * real).sum(dim=2) / (real * real).sum(dim=2)
        presence = 1 - (1 - likeness) @ self.word_tokens.T / self.word_tokens.sum(dim=1).clamp(min=1)
        sentences = Sentences.index([self._sentence] * len(vectors), self._model.settings.language)
        evidence = self._model.lexicon.evidence(sentences, self._model.codebook, vectors, presence.flatten())
        return self._model.network(evidence)
