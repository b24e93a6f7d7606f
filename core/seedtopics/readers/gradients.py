"""An entailment model's verdict as a differentiable function of a text's tokens."""

from collections.abc import Sequence

import torch

from seedtopics.pretrained.entailment import EntailmentModel

Spans = Sequence[Sequence[int]]


class VerdictPath:
    """The way from a sentence's token embeddings to the verdict on one statement, which stays as it is.

    `blank` has the mask token for the sentence's words: DeBERTa normalises each embedding, so it cannot be faded out.
    """

    def __init__(self, model: EntailmentModel, sentence: str, words: Spans, statement: str) -> None:
        tokens, device = model.tokenize([sentence], [statement], offsets=True), model.hardware.device
        offsets = tokens.pop("offset_mapping")[0]
        spans = [span if part == 0 else (0, 0) for span, part in zip(offsets, tokens.sequence_ids(), strict=True)]
        self.word_tokens = overlaps(words, spans)
        self._model, self._others = model, {name: torch.tensor(rows, device=device) for name, rows in tokens.items()}
        ids, embed = self._others.pop("input_ids"), model.model.get_input_embeddings()
        masked = ids.masked_fill((self.word_tokens.sum(dim=0) > 0).to(device), model.tokenizer.mask_token_id or 0)
        self.token_embeddings, self.blank = embed(ids).float(), embed(masked).float()

    def verdicts(self, token_embeddings: torch.Tensor) -> torch.Tensor:
        others = {name: rows.expand(len(token_embeddings), -1) for name, rows in self._others.items()}
        return self._model.forward(others | {"inputs_embeds": token_embeddings.to(self._model.hardware.dtype)}).cpu()


def overlaps(word_spans: Spans, token_spans: Spans) -> torch.Tensor:
    """Return a (words, tokens) matrix that is 1 where they overlap."""
    starts, ends = torch.tensor(token_spans).T
    words = torch.tensor(word_spans)
    return ((ends > words[:, :1]) & (starts < words[:, 1:])).float()
