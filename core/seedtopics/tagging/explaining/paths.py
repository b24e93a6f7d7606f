"""A sentence's μ as a differentiable function of its tokens' embeddings, in the encoder and in the reader."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from seedtopics.cache import Cache
from seedtopics.pretrained.entailment import EntailmentModel
from seedtopics.progress import ignore_progress
from seedtopics.tagging.backends.protocol import Read
from seedtopics.tagging.backends.reader import attended, skim
from seedtopics.tagging.model import Model
from seedtopics.tagging.similarity.lexicon import SentenceInputs
from seedtopics.text.spoken import spoken_words

Spans = Sequence[Sequence[int]]


class SentencePath(torch.nn.Module):
    """Given `token_embeddings`, this returns what the model gives the sentence. Seed hits stay constant.

    `blank` is the sentence with zeros for its words. Punctuation and control tokens stay.
    `readings` are the reader's, of the topic in `column`. Which pairs it reads, and its other verdicts, stay constant.
    """

    def __init__(self, model: Model, sentence: str, column: int = 0) -> None:
        super().__init__()
        encoder = model.embedding.encoder(ignore_progress)
        self._model, self._encoder, self._sentence, self._column = model, encoder, sentence, column
        said, words = spoken_words(sentence, model.settings.text_rules)
        tokens = encoder.tokenize([said], offsets=True)
        self._ids = torch.tensor(tokens["input_ids"], device=encoder.hardware.device)
        # Attribution adds up many small steps, which would be lost in a shorter type.
        self.token_embeddings = encoder.model.get_input_embeddings()(self._ids).float()
        self.word_tokens = _word_tokens(words, tokens["offset_mapping"][0])
        self.blank = self.token_embeddings * (self.word_tokens.sum(dim=0) == 0).to(self._ids.device)[:, None]
        self._attention = self._verdicts = torch.zeros(1, len(model.codebook))
        self.readings: list[ReadingPath] = []
        if (reader := model.reader([sentence], Cache(None), ignore_progress)) and reader.model:
            model.network(self._inputs(self.token_embeddings), self._note_attention)
            self._verdicts = reader.verdicts(self._attention > 0)
            if self._attention[0, column]:
                self.readings = [ReadingPath(reader.model, said, words, each) for each in reader.statements[column]]

    def forward(self, token_embeddings: torch.Tensor, *readers_embeddings: torch.Tensor) -> torch.Tensor:
        """Each is (versions, tokens, width), and the result is (versions, topics)."""
        return self._model.network(self._inputs(token_embeddings), self._read(readers_embeddings))

    def without_hit(self, token_embeddings: torch.Tensor, *readers_embeddings: torch.Tensor) -> torch.Tensor:
        """The same, had none of the topic's terms matched."""
        inputs, column = self._inputs(token_embeddings), torch.tensor([self._column])
        hits, name_hits = (matched.index_fill(1, column, 0) for matched in (inputs.hits, inputs.name_hits))
        return self._model.network(replace(inputs, hits=hits, name_hits=name_hits), self._read(readers_embeddings))

    def _note_attention(self, attention: torch.Tensor) -> torch.Tensor:
        self._attention = attention
        return skim(attention)

    def _read(self, readers_embeddings: Sequence[torch.Tensor]) -> Read:
        def read(attention: torch.Tensor) -> torch.Tensor:
            verdicts = self._verdicts.expand_as(attention).clone()
            if readers_embeddings:
                answers = [path.verdicts(given) for path, given in zip(self.readings, readers_embeddings, strict=True)]
                verdicts[:, self._column] = torch.stack(answers).mean(dim=0)
            return attended(verdicts, self._attention)

        return read

    def _inputs(self, token_embeddings: torch.Tensor) -> SentenceInputs:
        ids, encoder = self._ids.expand(len(token_embeddings), -1), self._encoder
        vectors = encoder.pool(token_embeddings.to(encoder.hardware.dtype), ids, torch.ones_like(ids)).cpu()
        # A word's usage counts as far as its tokens' embeddings still are that word's.
        real = self.token_embeddings.cpu()
        likeness = (token_embeddings.cpu() * real).sum(dim=2) / (real * real).sum(dim=2).clamp(min=1e-12)
        presence = 1 - (1 - likeness) @ self.word_tokens.T / self.word_tokens.sum(dim=1).clamp(min=1)
        sentences = self._model.settings.sentences([self._sentence] * len(vectors))
        return self._model.lexicon.inputs(sentences, self._model.codebook, vectors, presence.flatten())


class ReadingPath:
    """The entailment model's verdict on a sentence and one statement, which stays as it is.

    `blank` has the mask token for the sentence's words: DeBERTa normalises each embedding, so it cannot be faded out.
    """

    def __init__(self, reader: EntailmentModel, sentence: str, words: Spans, statement: str) -> None:
        tokens, device = reader.tokenize([sentence], [statement], offsets=True), reader.hardware.device
        offsets = tokens.pop("offset_mapping")[0]
        spans = [span if part == 0 else (0, 0) for span, part in zip(offsets, tokens.sequence_ids(), strict=True)]
        self.word_tokens = _word_tokens(words, spans)
        self._reader, self._others = reader, {name: torch.tensor(rows, device=device) for name, rows in tokens.items()}
        ids, embed = self._others.pop("input_ids"), reader.model.get_input_embeddings()
        masked = ids.masked_fill((self.word_tokens.sum(dim=0) > 0).to(device), reader.tokenizer.mask_token_id or 0)
        self.token_embeddings, self.blank = embed(ids).float(), embed(masked).float()

    def verdicts(self, token_embeddings: torch.Tensor) -> torch.Tensor:
        others = {name: rows.expand(len(token_embeddings), -1) for name, rows in self._others.items()}
        return self._reader.forward(others | {"inputs_embeds": token_embeddings.to(self._reader.hardware.dtype)}).cpu()


def with_blanks(path: SentencePath | ReadingPath, words: torch.Tensor) -> torch.Tensor:
    """The path's token embeddings, with the blank's for the words that are marked."""
    tokens = (path.word_tokens[words].sum(dim=0) > 0).to(path.blank.device)
    return torch.where(tokens[:, None], path.blank, path.token_embeddings)


def by_word(word_tokens: torch.Tensor, by_token: torch.Tensor) -> torch.Tensor:
    """A word gets the sum of its pieces. A piece that spans words is shared between them."""
    return word_tokens @ (by_token.cpu() / word_tokens.sum(dim=0).clamp(min=1))


def _word_tokens(word_spans: Spans, token_spans: Spans) -> torch.Tensor:
    """(words, tokens): 1 where they overlap."""
    starts, ends = torch.tensor(token_spans).T
    words = torch.tensor(word_spans)
    return ((ends > words[:, :1]) & (starts < words[:, 1:])).float()
