"""Telling which languages a file's sentences are in."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from seedtopics.text.words import LANGUAGES

_MOST_JUDGED = 1000
# Shorter sentences, and less certain ones, are mostly names, codes and dishes.
_FEWEST_BYTES, _LEAST_CONFIDENCE = 16, 0.7


@lru_cache(maxsize=2**16)
def language_of(sentence: str) -> str | None:
    """Return the code of a sentence's language, unless that cannot be told."""
    if len(sentence.encode(errors="ignore")) < _FEWEST_BYTES:
        return None
    language, confidence = _identifier().classify(sentence)
    return language if confidence >= _LEAST_CONFIDENCE else None


def language_shares(sentences: Sequence[str]) -> dict[str, float]:
    """Return each language's share of the sentences that can be told, largest first. The first few stand for all."""
    counts = Counter(filter(None, map(language_of, sentences[:_MOST_JUDGED])))
    return {language: count / counts.total() for language, count in counts.most_common()}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(LANGUAGES)
    return identifier
