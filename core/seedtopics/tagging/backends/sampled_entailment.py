"""Asking the entailment model about each topic: for a bounded sample of sentences, or for all."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from seedtopics.cache import Cache, content_key
from seedtopics.codebook.topics import Codebook
from seedtopics.pretrained.entailment import EntailmentModel
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.presets import MOST_PAIRS
from seedtopics.text.corpus import fingerprint

HYPOTHESIS = "This text is about {name}."
PAPER_HYPOTHESIS = "This example is about {name}."
_FEWEST_PER_TOPIC = 60
_MOST_PER_TOPIC = 450
# The log-odds that a hit is taken to get until a topic's own hits outnumber this prior's weight.
_PRIOR_HIT_LOG_ODDS = 3.0
_PRIOR_WEIGHT = 5
# Answers are cached after each of these, so that a cancelled run keeps them.
_CHUNK_PAIRS = 512


def ask_about_sample(
    model: EntailmentModel,
    sentences: Sequence[str],
    codebook: Codebook,
    nearness: torch.Tensor,
    hits: torch.Tensor,
    cache: Cache,
    on_progress: OnProgress,
) -> dict[int, tuple[torch.Tensor, torch.Tensor]]:
    """For each topic's position: the rows asked about, and the probability that they are about it."""
    size = max(_FEWEST_PER_TOPIC, min(_MOST_PER_TOPIC, MOST_PAIRS // len(codebook), len(sentences) // 5))
    fingerprints = np.array([fingerprint(sentence) for sentence in sentences])
    verdicts = {}
    for column, topic in enumerate(codebook):
        report = _reporter(column, size, len(codebook), on_progress)
        rows = _choose(nearness[:, column].numpy(), fingerprints, size, max(0.004, min(0.05, 0.35 / len(codebook))))
        premises = {int(fingerprints[row]): sentences[row] for row in rows}
        known = cached_log_odds(model, premises, HYPOTHESIS.format(name=topic.name), cache, report)
        log_odds = np.array([known[key] for key in fingerprints[rows]], dtype=np.float32)
        verdicts[column] = torch.from_numpy(rows), _relative_to_hits(log_odds, hits[rows, column].numpy() > 0)
        report(1)
    return verdicts


def ask_about_all(
    model: EntailmentModel, sentences: Sequence[str], codebook: Codebook, cache: Cache, on_progress: OnProgress
) -> torch.Tensor:
    """The probability of entailment, as (sentences, topics)."""
    fingerprints = [fingerprint(sentence) for sentence in sentences]
    premises = dict(zip(fingerprints, sentences, strict=True))
    columns = []
    for column, topic in enumerate(codebook):
        report = _reporter(column, len(sentences), len(codebook), on_progress)
        known = cached_log_odds(model, premises, PAPER_HYPOTHESIS.format(name=topic.name), cache, report)
        columns.append([known[key] for key in fingerprints])
    return torch.tensor(columns, dtype=torch.float32).T.sigmoid()


def _reporter(column: int, size: int, topics: int, on_progress: OnProgress) -> Callable[[float], None]:
    return lambda share: on_progress(
        Progress("Asking the entailment model", round((column + share) * size), topics * size)
    )


def _choose(nearness: np.ndarray, fingerprints: np.ndarray, size: int, plateau: float) -> np.ndarray:
    """A weighted sample that favours the top `plateau` share of the ranking.

    Each sentence's random number is its hash, so that an edited topic mostly asks what it asked before.
    """
    ranks = np.argsort(np.argsort(-nearness, kind="stable"))
    uniform = (fingerprints % 2**20 + 0.5) / 2**20
    return np.sort(np.argsort(-np.log(uniform) * (ranks + plateau * len(ranks)) ** 1.5)[:size])


def cached_log_odds(
    model: EntailmentModel, premises: dict[int, str], hypothesis: str, cache: Cache, report: Callable[[float], None]
) -> dict[int, float]:
    """Premises and answers are by the premise's fingerprint."""
    key = content_key(model.identity, hypothesis)
    stored = cache.get("entailment", key)
    known = dict(zip(stored["premises"].tolist(), stored["log_odds"], strict=True)) if stored else {}
    new = sorted(premises.keys() - known.keys(), key=lambda premise: (len(premises[premise]), premise))
    # Time goes with length, and the shortest come first.
    shares = np.cumsum([0, *(len(premises[premise]) + len(hypothesis) for premise in new)], dtype=float)
    for start in range(0, len(new), _CHUNK_PAIRS):
        chunk = new[start : start + _CHUNK_PAIRS]
        span = shares[[start, start + len(chunk)]] / shares[-1]

        def report_chunk(share: float, span: np.ndarray = span) -> None:
            report(span[0] + share * (span[1] - span[0]))

        answers = model.log_odds([premises[p] for p in chunk], [hypothesis] * len(chunk), report_chunk)
        known |= zip(chunk, answers, strict=True)
        cache.put("entailment", key, {"premises": np.array(list(known)), "log_odds": np.array(list(known.values()))})
    return known


def _relative_to_hits(log_odds: np.ndarray, is_hit: np.ndarray) -> torch.Tensor:
    """The model agrees far more readily with some names than others, so its seed hits set the bar."""
    typical = float(np.median(log_odds[is_hit])) if is_hit.any() else 0.0
    bar = (typical * is_hit.sum() + _PRIOR_HIT_LOG_ODDS * _PRIOR_WEIGHT) / (is_hit.sum() + _PRIOR_WEIGHT)
    return torch.sigmoid((torch.from_numpy(log_odds) - float(bar)) / 1.5 + 1)
