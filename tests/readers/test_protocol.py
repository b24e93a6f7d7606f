import numpy as np
import pytest

from seedtopics import Codebook, Tagger, Topic, readers
from seedtopics.cache import Cache
from seedtopics.naming.judge import Judge
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.pretrained.defaults import ENGLISH_ENCODER
from seedtopics.progress import ignore_progress
from seedtopics.readers.protocol import Reader
from seedtopics.tagging.backends import shortlist
from seedtopics.tagging.duration import first_run_seconds
from seedtopics.tagging.explaining.attributions import explain
from seedtopics.tagging.explaining.sentiment import polarities
from seedtopics.tagging.settings import Settings

TOPICS = Codebook([Topic("Staff", "guide, rude"), Topic("Price", "expensive, ticket")])
MEANT, TAKEN_BACK = "The guide was rude. We left.", "The guide was rude. Only joking."


class Literal(Reader):
    """Agrees where a text has a seed or a statement's last word, unless the text takes it back somewhere."""

    reads_whole_texts = True
    identity = "literal"

    def __init__(self, name, revision):
        pass

    def load(self, on_progress):
        return None

    def verdicts(self, pairs, cache, step, on_progress):
        def agrees(text, claim):
            words = claim.topic.seeds if claim.topic else [claim.statements[0].split()[-1].rstrip(".")]
            return any(word in text for word in words) and "joking" not in text

        return np.array([4.0 if agrees(*pair) else -8.0 for pair in pairs])

    def seconds(self, pairs, tokens_a_text, operations_a_second):
        return 1000 * pairs


@pytest.fixture(autouse=True)
def literal(monkeypatch):
    monkeypatch.setattr(readers, "EntailmentReader", Literal)
    # It gets our own reader's head, which lets a verdict overrule a seed.
    monkeypatch.setattr(shortlist, "adapter_folder", bool)


def test_a_reader_of_whole_texts_without_gradients_tags_is_taught_saved_and_explained(reviews, tmp_path):
    tagger = Tagger(TOPICS, entailment_model="literal").fit(reviews[:100], checks={reviews[0]: []})
    tags = tagger.tag([MEANT, TAKEN_BACK])
    # Sentence by sentence, the reader would agree with both.
    assert (tags.scores[0, 0] > tags.scores[1, 0] + 0.2, tags.evidence(0, 0)) == (True, MEANT)
    tagger.save(tmp_path)
    np.testing.assert_array_equal(Tagger.load(tmp_path).predict_proba([MEANT, TAKEN_BACK]), tags.scores)
    found = explain(tagger.model_, MEANT, TOPICS.ids[0])
    assert (found.score, found.converged) == (pytest.approx(tags.scores[0, 0], abs=0.001), True)


def test_sentiment_naming_and_the_estimate_go_through_it():
    settings = Settings(entailment_model="literal")
    passages = [["A positive day"], ["A negative day"]]
    assert polarities(settings.reader(), passages, ["Day", "Day"], Cache(None), ignore_progress).tolist() == [6, -6]
    judge = Judge(ENGLISH_ENCODER, settings.reader(), Cache(None), ignore_progress)
    (features,) = judge.features([TopicTerms("1", ["garden", "pond"])], [["garden", "volcano"]])
    assert features["entailment"].tolist() == [4, -8]
    pairs = settings.stages_used.zero_shot_backend.pairs(settings.head, 100, TOPICS)
    assert first_run_seconds(settings, 100, 1000, TOPICS, 1e11) == pytest.approx(1000 * pairs, rel=0.01)
