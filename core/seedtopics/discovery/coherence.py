"""How well a topic's terms go together in the texts: C_V, by gensim."""

from collections.abc import Sequence

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

from seedtopics.text.sample import TextSample

_TOP_TERMS = 20
_MOST_TEXTS, _MOST_SENTENCES = 5000, 20_000


def passages(sample: TextSample, vocabulary: Sequence[str], by_sentence: bool) -> list[list[str]]:
    """A sample of the texts or sentences, as their words that are in the vocabulary."""
    sentences, corpus, kept = sample.sentences, sample.corpus, set(vocabulary)
    words = np.array(sentences.vocabulary, dtype=object)[sample.kinds.usual_forms[sentences.word_ids]]
    found = [[word for word in sentence if word in kept] for sentence in sentences.by_sentence(words)]
    if by_sentence:
        return [sentence for sentence in found if sentence][:_MOST_SENTENCES]
    texts: list[list[str]] = [[] for _ in range(corpus.size)]
    for text, sentence in zip(corpus.mention_texts, corpus.mention_sentences, strict=True):
        texts[text] += found[sentence]
    return [text for text in texts if text][:_MOST_TEXTS]


def coherences(topics: Sequence[Sequence[str]], texts: list[list[str]]) -> np.ndarray:
    """Over each topic's first 20 terms that the texts have. It is NaN if that is fewer than two."""
    dictionary = Dictionary(texts)
    known = [[term for term in terms if term in dictionary.token2id][:_TOP_TERMS] for terms in topics]
    found = np.full(len(topics), np.nan)
    if usable := [place for place, terms in enumerate(known) if len(terms) > 1]:
        model = CoherenceModel(
            topics=[known[place] for place in usable], texts=texts, dictionary=dictionary, processes=1
        )
        with np.errstate(invalid="ignore", divide="ignore"):
            found[usable] = model.get_coherence_per_topic()
    return found
