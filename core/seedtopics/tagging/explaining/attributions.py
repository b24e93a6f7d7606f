"""Integrated Gradients, through the model that made the tag."""

from itertools import pairwise
from typing import NamedTuple

import torch

from seedtopics.cache import Cache
from seedtopics.chat.coding import ABSENT, UNREAD
from seedtopics.codebook.matching import has_always_phrase, is_bare, match_terms, without_exclusions
from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress, Progress, ignore_progress
from seedtopics.readers.gradients import VerdictPath
from seedtopics.tagging.explaining.explanation import ExplainedSentence, Explanation
from seedtopics.tagging.explaining.paths import SentencePath, by_word, with_blanks
from seedtopics.tagging.model import Model
from seedtopics.tagging.pooling import pooled_log_odds
from seedtopics.tagging.tags import threshold_vector
from seedtopics.text.words import WORD, are_negations

# The others add next to nothing to a text's score, and a long text would take minutes.
MOST_SENTENCES = 6
# Steps a stretch: each is tried until the words' sum is this near the change in μ, as a share of it or of 1.
_STEPS = (2, 6, 18)
_TOLERANCE = 0.1
# The way is cut into stretches, and one in which μ changes by more than this is halved.
_FIRST_STRETCHES, _MOST_HALVINGS, _MOST_CHANGE = 8, 5, 0.8
_BATCH_TOKENS = 1024

Embeddings = tuple[torch.Tensor, ...]


class Attribution(NamedTuple):
    """A sentence's parts: μ when blank, without the topic's seed hit and with it; each word's; and the real μ."""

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

    path = SentencePath(model, sentence, column)
    routes: list[SentencePath | VerdictPath] = [path, *path.readings]
    real, blank = tuple(route.token_embeddings for route in routes), tuple(route.blank for route in routes)
    with torch.no_grad():
        start, end, unmatched = (run[0, column].item() for run in (path(*blank), path(*real), path.without_hit(*blank)))
    stops = [blank, real]
    # Faded in with the rest, "not" would have nothing to negate yet, and so would get no credit.
    if path.readings and (negations := torch.tensor(are_negations(sentence))).any():
        stops.insert(1, tuple(with_blanks(route, negations) for route in routes))
    batch = max(1, _BATCH_TOKENS // sum(embeddings.shape[1] for embeddings in real))
    stretches = [stretch for leg in pairwise(stops) for stretch in _stretches(path, column, *leg, batch)]
    for steps in _STEPS:
        words = torch.zeros(len(path.word_tokens))
        for before, after in stretches:
            parts = IntegratedGradients(path).attribute(after, before, column, n_steps=steps, internal_batch_size=batch)
            for route, part in zip(routes, parts, strict=True):
                words += by_word(route.word_tokens, part.sum(dim=(0, 2)).float())
        attribution = Attribution(unmatched, start, words.tolist(), end)
        if attribution.converged:
            break
    return attribution


@torch.no_grad()
def _stretches(
    path: SentencePath, column: int, start: Embeddings, end: Embeddings, batch: int
) -> list[tuple[Embeddings, Embeddings]]:
    """Cut the way into stretches, the shorter the faster μ changes, and return their starts and ends in batches.

    A reader's verdict turns all at once somewhere on the way, and even steps would mostly miss that place.
    """

    def at(shares: torch.Tensor) -> Embeddings:
        return tuple(a.lerp(b, shares[:, None, None].to(a.device)) for a, b in zip(start, end, strict=True))

    def means_at(shares: torch.Tensor) -> torch.Tensor:
        return torch.cat([path(*at(part))[:, column] for part in shares.split(batch)])

    shares = torch.linspace(0, 1, _FIRST_STRETCHES + 1)
    means = means_at(shares)
    for _ in range(_MOST_HALVINGS):
        if len(middles := (shares[:-1] + shares.diff() / 2)[means.diff().abs() > _MOST_CHANGE]):
            shares, order = torch.cat([shares, middles]).sort()
            means = torch.cat([means, means_at(middles)])[order]
    return [(at(a), at(b)) for a, b in zip(shares[:-1].split(batch), shares[1:].split(batch), strict=True)]


def explain(
    model: Model, text: str, topic_id: str | None, on_progress: OnProgress = ignore_progress, cache: Cache | None = None
) -> Explanation:
    """Explain a text's score for a topic, by default the one that scores highest. `cache` is a chat model's."""
    corpus = model.settings.corpus([text])
    if not corpus.sentences:
        raise SeedtopicsError("This text has no word in it, so it scores 0 for every topic; choose or type another.")
    model.load_pretrained(on_progress)
    batch = model.batch_of(corpus.sentences, cache if cache and model.briefing else Cache(None), ignore_progress)
    every = model.sentence_means(batch)
    pooled = pooled_log_odds(corpus, every, model.head.scales.pooling_softness)[0]
    shifts = -torch.logit(torch.tensor(threshold_vector(model.settings.thresholds, model.codebook)))
    scores = dict(zip(model.codebook.ids, (pooled + shifts).sigmoid().tolist(), strict=True))
    column = model.codebook.ids.index(topic_id or max(scores, key=scores.__getitem__))
    topic, means, shift = model.codebook.topics[column], every[:, column], shifts[column].item()
    if batch.quotes is not None:
        (whole,), (start, length), total = corpus.sentences, batch.quotes[0, column], pooled[column].item() + shift
        reply = "unread" if UNREAD in batch.quotes[0, :, 0] else "no" if start == ABSENT else "yes"
        sentences, quote = [ExplainedSentence(whole, False, total, None)], whole[start : start + length]
        return Explanation(topic.id, scores, sentences, 0, [], {"reply": total}, True, reply, quote)
    cut = without_exclusions(model.settings.sentences(corpus.sentences), topic, model.codebook)
    read = [cut.get(row, sentence) for row, sentence in enumerate(corpus.sentences)]
    ranked = means.argsort(descending=True, stable=True)[:MOST_SENTENCES].tolist()
    attributions = {}
    for done, row in enumerate(ranked):
        on_progress(Progress("Following the gradients", done, len(ranked)))
        if WORD.search(read[row]):
            attributions[row] = attribute(model, read[row], column)

    best, words = ranked[0], model.settings.sentences([read[ranked[0]]])
    rules = {"always": has_always_phrase(words, [topic]).any(), "rule": is_bare(words, model.codebook).any()}
    parts = _parts(attributions.get(best), means[best].item(), next(filter(rules.get, rules), None))
    parts |= {"others": (pooled[column] - means[best]).item(), "threshold": shift}
    order = corpus.mention_sentences.tolist()
    sentences = [
        ExplainedSentence(read[row], row in cut, means[row].item() + shift, attribution.words if attribution else None)
        for row, attribution in zip(order, map(attributions.get, order), strict=True)
    ]
    seeds = [term for term, found in zip(topic.terms, match_terms(words, topic)[0], strict=True) if found]
    converged = all(attribution.converged for attribution in attributions.values())
    return Explanation(topic.id, scores, sentences, order.index(best), seeds, parts, converged)


def _parts(attribution: Attribution | None, mean: float, rule: str | None) -> dict[str, float]:
    if attribution is None:
        return {"exclusion": mean}
    unmatched, blank, words, real = attribution
    parts = {"start": unmatched, "seed": blank - unmatched, "words": sum(words), "rule": 0.0}
    parts |= {rule: mean - real} if rule else {}
    return parts | {"remainder": mean - sum(parts.values())}
