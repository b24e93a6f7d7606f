"""Integrated Gradients, through the model that made the tag."""

from dataclasses import replace
from typing import NamedTuple

import torch

from seedtopics.cache import Cache
from seedtopics.codebook.matching import is_bare, match_terms, without_exclusions
from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress, Progress, ignore_progress
from seedtopics.tagging.explaining.explanation import ExplainedSentence, Explanation
from seedtopics.tagging.model import Model, pooled_log_odds
from seedtopics.tagging.similarity.lexicon import SentenceInputs
from seedtopics.tagging.tags import threshold_vector
from seedtopics.text.corpus import Corpus, Sentences
from seedtopics.text.words import WORD

# The others add next to nothing to a text's score, and a long text would take minutes.
MOST_SENTENCES = 6
# Each is tried until the words' sum is this near the change in μ: as a share of it, or of 1 if it is smaller.
_STEPS = (20, 80, 240)
_TOLERANCE = 0.1
_BATCH_TOKENS = 1024


class Attribution(NamedTuple):
    """μ of the blank sentence without the topic's seed hit and with it, each word's part, and the real μ."""

    unmatched: float
    blank: float
    words: list[float]
    real: float

    @property
    def converged(self) -> bool:
        change = self.real - self.blank
        return abs(change - sum(self.words)) <= _TOLERANCE * max(1, abs(change))


def attribute(model: Model, sentence: str, column: int) -> Attribution:
    from captum.attr import IntegratedGradients

    path = SentencePath(model, sentence)
    real, blank = path.token_embeddings, path.blank
    with torch.no_grad():
        start, end = path(torch.cat([blank, real]))[:, column].tolist()
        unmatched = path.without_hit(blank, column)[0, column].item()
    for steps in _STEPS:
        batch = max(1, _BATCH_TOKENS // real.shape[1])
        by_token = IntegratedGradients(path).attribute(real, blank, column, n_steps=steps, internal_batch_size=batch)
        attribution = Attribution(unmatched, start, path.by_word(by_token[0].sum(dim=1).float()).tolist(), end)
        if attribution.converged:
            break
    return attribution


def explain(model: Model, text: str, topic_id: str | None, on_progress: OnProgress = ignore_progress) -> Explanation:
    """Without a `topic_id`, for the topic that scores highest."""
    language = model.settings.language
    corpus = Corpus.from_texts([text], language)
    if not corpus.sentences:
        raise SeedtopicsError("This text has no word in it, so it scores 0 for every topic; choose or type another.")
    every = model.sentence_means(model.batch_of(corpus.sentences, Cache(None), ignore_progress))
    pooled = pooled_log_odds(corpus, every, model.pooling_softness)[0]
    shifts = -torch.logit(torch.tensor(threshold_vector(model.settings.thresholds, model.codebook)))
    scores = dict(zip(model.codebook.ids, (pooled + shifts).sigmoid().tolist(), strict=True))
    column = model.codebook.ids.index(topic_id or max(scores, key=scores.__getitem__))
    topic, means, shift = model.codebook.topics[column], every[:, column], shifts[column].item()
    cut = without_exclusions(Sentences.index(corpus.sentences, language), topic)
    read = [cut.get(row, sentence) for row, sentence in enumerate(corpus.sentences)]
    ranked = means.argsort(descending=True, stable=True)[:MOST_SENTENCES].tolist()
    attributions = {}
    for done, row in enumerate(ranked):
        on_progress(Progress("Following the gradients", done, len(ranked)))
        if WORD.search(read[row]):
            attributions[row] = attribute(model, read[row], column)

    best, words = ranked[0], Sentences.index([read[ranked[0]]], language)
    parts = _parts(attributions.get(best), means[best].item(), bool(is_bare(words, model.codebook)[0]))
    parts |= {"others": (pooled[column] - means[best]).item(), "threshold": shift}
    order = corpus.mention_sentences.tolist()
    sentences = [
        ExplainedSentence(read[row], row in cut, means[row].item() + shift, attribution.words if attribution else None)
        for row, attribution in zip(order, map(attributions.get, order), strict=True)
    ]
    seeds = [term for term, found in zip(topic.terms, match_terms(words, topic)[0], strict=True) if found]
    converged = all(attribution.converged for attribution in attributions.values())
    return Explanation(topic.id, scores, sentences, order.index(best), seeds, parts, converged)


def _parts(attribution: Attribution | None, mean: float, by_rule: bool) -> dict[str, float]:
    if attribution is None:
        return {"exclusion": mean}
    unmatched, blank, words, real = attribution
    rule = mean - real if by_rule else 0.0
    parts = {"start": unmatched, "seed": blank - unmatched, "words": sum(words), "rule": rule}
    return parts | {"remainder": mean - sum(parts.values())}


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
        return self._model.network(self._inputs(token_embeddings))

    def without_hit(self, token_embeddings: torch.Tensor, column: int) -> torch.Tensor:
        """The same, had none of one topic's terms matched."""
        inputs = self._inputs(token_embeddings)
        return self._model.network(replace(inputs, hits=inputs.hits.index_fill(1, torch.tensor([column]), 0)))

    def by_word(self, by_token: torch.Tensor) -> torch.Tensor:
        """A word gets the sum of its pieces. A piece that spans words is shared between them."""
        return self.word_tokens @ (by_token.cpu() / self.word_tokens.sum(dim=0).clamp(min=1))

    def _inputs(self, token_embeddings: torch.Tensor) -> SentenceInputs:
        ids, encoder = self._ids.expand(len(token_embeddings), -1), self._encoder
        vectors = encoder.pool(token_embeddings.to(encoder.hardware.dtype), ids, torch.ones_like(ids)).cpu()
        # A word's usage counts as far as its tokens' embeddings still are that word's.
        real = self.token_embeddings.cpu()
        likeness = (token_embeddings.cpu() * real).sum(dim=2) / (real * real).sum(dim=2).clamp(min=1e-12)
        presence = 1 - (1 - likeness) @ self.word_tokens.T / self.word_tokens.sum(dim=1).clamp(min=1)
        sentences = Sentences.index([self._sentence] * len(vectors), self._model.settings.language)
        return self._model.lexicon.inputs(sentences, self._model.codebook, vectors, presence.flatten())
