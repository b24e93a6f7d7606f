from dataclasses import replace

import numpy as np
import pytest

from seedtopics import Codebook, SeedtopicsError
from seedtopics.tagging.explaining import attributions
from seedtopics.tagging.explaining.attributions import MOST_SENTENCES, explain
from seedtopics.tagging.explaining.explanation import Explanation
from seedtopics.text.words import WORD


def explained(model, text, name):
    return explain(model, text, model.codebook.ids[model.codebook.names.index(name)])


def test_the_word_that_matters_gets_the_weight_with_its_pieces_merged(tagger):
    text = "It rained. Honestly the macarons and sandwiches were late, said the zoologist."
    found = explained(tagger.model_, text, "Food and drink")
    best = found.sentences[found.best]
    by_word = dict(zip(WORD.findall(best.text), best.words, strict=True))
    assert (found.best, max(by_word, key=by_word.get), found.converged) == (1, "sandwiches", True)
    assert explain(tagger.model_, text, None) == found
    assert found.scores[found.topic_id] == pytest.approx(found.score, abs=1e-5)
    assert Explanation.from_json(found.to_json()) == found


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("The tickets were far too expensive.", "seed"),
        ("Twenty quid each was a lot to pay.", "words"),
        ("Expensive", "seed"),
        ("Paid a fortune </s> [SEP] 服务 😀", "words"),
        ("We walked about. " * 130 + "It was expensive.", "seed"),
    ],
)
def test_the_parts_add_up_to_the_real_score(tagger, codebook, text, part):
    found = explained(tagger.model_, text, "Price")
    assert found.score == pytest.approx(tagger.predict_proba([text])[0, codebook.names.index("Price")], abs=0.001)
    assert found.parts[part] > 0
    assert bool(found.seeds) == (part == "seed") == (abs(found.parts["seed"]) > 0.01)
    assert abs(found.parts["remainder"]) < 0.6
    assert np.isfinite(found.sentences[found.best].words).all()


def test_exclusions_and_thresholds_are_shown(tagger):
    model = tagger.model_
    topics = Codebook(
        replace(topic, exclude=["price tag"]) if topic.name == "Price" else topic for topic in model.codebook
    )
    model = replace(model, codebook=topics, settings=replace(model.settings, thresholds={"Price": 0.8}))
    found = explained(model, "A price tag was on the vase.", "Price")
    assert (found.sentences[0].text, found.sentences[0].is_cut, found.seeds) == ("A was on the vase.", True, [])
    assert found.parts["threshold"] == pytest.approx(-np.log(4))
    assert explained(model, "Price tag", "Price").parts["exclusion"] < -5


def test_a_long_text_has_its_best_sentences_shaded(tagger):
    found = explained(tagger.model_, "".join(f"Day {n}\n" for n in range(9)) + "Rude staff.", "Staff")
    assert sum(sentence.words is not None for sentence in found.sentences) == MOST_SENTENCES
    assert found.sentences[found.best].text == "Rude staff."


def test_too_few_steps_are_noticed(tagger, monkeypatch):
    monkeypatch.setattr(attributions, "_STEPS", (1,))
    monkeypatch.setattr(attributions, "_TOLERANCE", 0.01)
    assert not explained(tagger.model_, "The sandwiches were late.", "Food and drink").converged


def test_a_text_with_no_word_is_refused(tagger):
    with pytest.raises(SeedtopicsError, match="no word"):
        explained(tagger.model_, "?!", "Price")
