from pathlib import Path

import pandas as pd
import pytest

from seedtopics import Tagger
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.pretrained.defaults import ENGLISH_ENCODER, ENGLISH_READER, MULTILINGUAL_ENCODER, MULTILINGUAL_READER
from seedtopics.tagging.advice import language_note
from seedtopics.tagging.settings import Settings
from seedtopics.text.languages import language_of

MIXED = Path(__file__).parents[1] / "faults" / "mixed-languages"
ENGLISH = [f"Room {n} was quite large enough for the two of us." for n in range(99)]
GERMAN = [f"Die Größe von Zimmer {n} war für uns völlig in Ordnung." for n in range(30)]


@pytest.mark.parametrize(
    ("sentence", "language"),
    [
        ("送料が高すぎると思います。", "ja"),
        ("DER PREIS IST VIEL ZU HOCH", "de"),
        ("Crème brûlée", None),
        ("1234 " * 9, None),
    ],
)
def test_a_language_is_named_only_where_it_can_be_told(sentence, language):
    assert language_of(sentence) == language


@pytest.mark.parametrize("preset", ["fast", "balanced"])
def test_every_language_of_a_mixed_file_is_tagged(run, preset):
    options = ["--codebook", MIXED / "codebook.csv", "--preset", preset, "--text-column", "comment"]
    status, _, err = run("tag", MIXED / "input.csv", *options, "--out", "tagged.csv")
    tagged = pd.read_csv("tagged.csv")
    assert (status, list(tagged["topics"])) == (0, list(tagged["expected"]))
    assert "not English" in err


@pytest.mark.parametrize(
    ("texts", "chosen", "models", "said"),
    [
        (ENGLISH, {}, (ENGLISH_ENCODER, ENGLISH_READER), ""),
        (
            ENGLISH + GERMAN[:1],
            {},
            (ENGLISH_ENCODER, ENGLISH_READER),
            "1% of the sentences are not English (German), and",
        ),
        (ENGLISH + GERMAN, {}, (MULTILINGUAL_ENCODER, MULTILINGUAL_READER), "so the multilingual models are used."),
        (ENGLISH + GERMAN, {"encoder": ENGLISH_ENCODER}, (ENGLISH_ENCODER, ENGLISH_READER), "will get few tags"),
        (GERMAN, {}, (MULTILINGUAL_ENCODER, MULTILINGUAL_READER), "Set the language to German (de)"),
        (GERMAN, {"language": "DE-at"}, (MULTILINGUAL_ENCODER, MULTILINGUAL_READER), ""),
    ],
)
def test_the_texts_choose_the_models_unless_the_analyst_has(texts, chosen, models, said):
    settings = Settings.checked(**chosen)
    index = SeedIndex(texts, settings.language)
    used, note = settings.for_texts(index.corpus), "".join(language_note(index, settings))
    assert (used.encoder_used, used.entailment_model_used) == models
    assert (said in note, bool(note)) == (True, bool(said))


def test_sides_are_told_apart_in_german():
    topics = {"Zu teuer": "Preis, teuer", "Günstig": "Preis, billig", "Freundliches Personal": "Personal, nett"}
    texts = ["Der Preis ist viel zu hoch.", "Der Preis war erstaunlich niedrig.", "Das Personal war sehr herzlich."]
    tags = Tagger(topics, language="de").fit_tag([*texts, "Das Personal hat uns angeschrien.", *GERMAN[:8]])
    assert list(tags.to_frame()["topics"][:4]) == [*topics, ""]
