"""How well a topic's terms go together in the texts: C_V, by gensim."""

from collections.abc import Sequence

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

from seedtopics.data.reading_matter import ReadingMatter

_TOP_TERMS = 10
_MOST_TEXTS = 5000


def coherences(topics: Sequence[Sequence[str]], matter: ReadingMatter, vocabulary: Sequence[str]) -> np.ndarray:
    """Over each topic's first ten terms that the texts have. It is NaN if that is fewer than two."""
    texts = _tokenised(matter, set(vocabulary))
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


def _tokenised(matter: ReadingMatter, vocabulary: set[str]) -> list[list[str]]:
    sentences, corpus = matter.sentences, matter.corpus
    words = np.array(sentences.vocabulary, dtype=object)[matter.kinds.usual_forms[sentences.word_ids]]
    starts = np.searchsorted(sentences.word_sentences, np.arange(len(sentences) + 1))
    texts: list[list[str]] = [[] for _ in range(min(corpus.size, _MOST_TEXTS))]
    for text, sentence in zip(corpus.mention_texts, corpus.mention_sentences, strict=True):
        if text < len(texts):
            texts[text] += [word for word in words[starts[sentence] : starts[sentence + 1]] if word in vocabulary]
    return [text for text in texts if text]
