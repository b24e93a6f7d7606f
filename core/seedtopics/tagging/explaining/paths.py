"""A sentence's μ as a differentiable function of its tokens' embeddings, in the encoder and in the reader."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from seedtopics.cache import Cache
from seedtopics.progress import ignore_progress
from seedtopics.readers.gradients import VerdictPath, overlaps
from seedtopics.tagging.backends.inquiry import Inquiry
from seedtopics.tagging.backends.protocol import Ask
from seedtopics.tagging.model import Model
from seedtopics.tagging.similarity.lexicon import SentenceInputs
from seedtopics.text.emoji_names import named_with_spans


class SentencePath(torch.nn.Module):
    """The way from a sentence's `token_embeddings` to the μ that the model gives it. Seed hits stay constant.

    `blank` is the sentence with zeros for its words. Punctuation and control tokens stay.
    `readings` are the reader's, of the topic in `column`. Which pairs it reads, and its other verdicts, stay constant,
    as does every verdict of a reader that has no gradients.
    """

    def __init__(self, model: Model, sentence: str, column: int = 0) -> None:
        super().__init__()
        encoder = model.embedding.encoder(ignore_progress)
        self._model, self._encoder, self._sentence, self._column = model, encoder, sentence, column
        named, words = named_with_spans(sentence)
        tokens = encoder.tokenize([named], offsets=True)
        self._ids = torch.tensor(tokens["input_ids"], device=encoder.hardware.device)
        # Attribution adds up many small steps, which would be lost in a shorter type.
        self.token_embeddings = encoder.model.get_input_embeddings()(self._ids).float()
        self.word_tokens = overlaps(words, tokens["offset_mapping"][0])
        self.blank = self.token_embeddings * (self.word_tokens.sum(dim=0) == 0).to(self._ids.device)[:, None]
        self._attention, reader = torch.zeros(1, len(model.codebook)), model.reader
        self._inquiry = Inquiry(reader, model.head, [sentence], model.codebook, Cache(None), ignore_progress)
        model.network(self._inputs(self.token_embeddings), self._note_attention)
        self._verdicts = self._inquiry.verdicts(self._attention > 0)
        claim = model.head.claim(model.codebook.topics[column])
        self.readings = reader.explain(named, words, claim) if reader and self._attention[0, column] else []

    def forward(self, token_embeddings: torch.Tensor, *readers_embeddings: torch.Tensor) -> torch.Tensor:
        """Return μ as (versions, topics), from embeddings that are each (versions, tokens, width)."""
        return self._model.network(self._inputs(token_embeddings), self._ask(readers_embeddings))

    def without_hit(self, token_embeddings: torch.Tensor, *readers_embeddings: torch.Tensor) -> torch.Tensor:
        """Return μ had none of the topic's terms matched."""
        inputs, column = self._inputs(token_embeddings), torch.tensor([self._column])
        hits, name_hits = (matched.index_fill(1, column, 0) for matched in (inputs.hits, inputs.name_hits))
        return self._model.network(replace(inputs, hits=hits, name_hits=name_hits), self._ask(readers_embeddings))

    def _note_attention(self, attention: torch.Tensor) -> torch.Tensor:
        self._attention = attention
        return torch.zeros_like(attention)

    def _ask(self, readers_embeddings: Sequence[torch.Tensor]) -> Ask:
        def ask(attention: torch.Tensor) -> torch.Tensor:
            verdicts = self._verdicts.expand_as(attention).clone()
            if readers_embeddings:
                answers = [path.verdicts(given) for path, given in zip(self.readings, readers_embeddings, strict=True)]
                verdicts[:, self._column] = torch.stack(answers).mean(dim=0)
            return self._inquiry.attended(verdicts, self._attention)

        return ask

    def _inputs(self, token_embeddings: torch.Tensor) -> SentenceInputs:
        ids, encoder = self._ids.expand(len(token_embeddings), -1), self._encoder
        vectors = encoder.pool(token_embeddings.to(encoder.hardware.dtype), ids, torch.ones_like(ids)).cpu()
        # A word's usage counts as far as its tokens' embeddings still are that word's.
        real = self.token_embeddings.cpu()
        likeness = (token_embeddings.cpu() * real).sum(dim=2) / (real * real).sum(dim=2).clamp(min=1e-12)
        presence = 1 - (1 - likeness) @ self.word_tokens.T / self.word_tokens.sum(dim=1).clamp(min=1)
        sentences = self._model.settings.sentences([self._sentence] * len(vectors))
        return self._model.lexicon.inputs(sentences, self._model.codebook, vectors, presence.flatten())


def with_blanks(path: SentencePath | VerdictPath, words: torch.Tensor) -> torch.Tensor:
    """Return the path's token embeddings, with the blank's for the words that are marked."""
    tokens = (path.word_tokens[words].sum(dim=0) > 0).to(path.blank.device)
    return torch.where(tokens[:, None], path.blank, path.token_embeddings)


def by_word(word_tokens: torch.Tensor, by_token: torch.Tensor) -> torch.Tensor:
    """Sum each word's pieces. A piece that spans words is shared between them."""
    return word_tokens @ (by_token.cpu() / word_tokens.sum(dim=0).clamp(min=1))
