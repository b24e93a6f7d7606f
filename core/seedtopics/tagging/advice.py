"""What is worth knowing before a run."""

from collections.abc import Collection, Sequence

from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook
from seedtopics.listing import listed
from seedtopics.tagging.presets import MOST_SENTENCES, PRESETS
from seedtopics.tagging.settings import Settings
from seedtopics.text.corpus import Corpus
from seedtopics.text.words import LANGUAGES

# Fewer sentences than this share in other languages are quotations, names and misjudgements.
_LEAST_NOTED_SHARE = 0.005
_NAMED_LANGUAGES, _JUDGED_TEXTS = 3, 1000
# About half an hour of reading on a laptop.
_MANY_PAIRS = 120_000
HUGE_FILE_ADVICE = "To finish sooner, use Fast, or work out the codebook on a few thousand texts first."


def advise(codebook: Codebook, index: SeedIndex, marked: Collection[str] = ()) -> list[str]:
    """Warn about seeds that match nothing.

    The topics named in `marked` show such seeds elsewhere, and get a warning only if nothing of theirs matches.
    """
    advice = []
    for topic in codebook:
        terms = index.unmatched(topic, codebook)
        unmatched = ", ".join(f"“{term}”" for term in terms if term in topic.seeds)
        if len(terms) == len(topic.terms):
            missing = f"its name or {unmatched}" if unmatched else "its name"
            advice.append(f"{topic.name}: no text has {missing}, so it falls back on closeness of meaning alone.")
        elif unmatched and topic.name not in marked:
            advice.append(f"{topic.name}: no text has {unmatched}.")
    return advice


def language_note(index: SeedIndex, settings: Settings) -> list[str]:
    """Say which other languages there are among texts that are taken to be English, and what will read them."""
    if settings.asks_chat_model:
        return []
    if settings.language != "en" or (share := index.corpus.foreign_share) < _LEAST_NOTED_SHARE:
        return []
    shares, preset = index.corpus.language_shares, PRESETS[settings.preset]
    names = listed([LANGUAGES[code] for code in shares if code != "en"], _NAMED_LANGUAGES)
    found = f"About {share:.0%} of the sentences are not English ({names})"
    if settings.for_texts(index.corpus).encoder_used == preset.english_encoder:
        return [f"{found}, and will get few tags. To have them read, name the encoder {preset.multilingual_encoder}."]
    note = f"{found}." if settings.encoder else f"{found}, so the multilingual models are used."
    if (commonest := next(iter(shares))) != "en":
        note += f" Set the language to {LANGUAGES[commonest]} ({commonest}), so that seeds find its word forms."
    return [note]


def unread_languages_note(texts: Sequence[str], fitted_with: Settings) -> list[str]:
    """Say so if a saved English model is given texts in other languages. The first few texts stand for all."""
    if fitted_with.asks_chat_model:
        return []
    if fitted_with.language != "en" or fitted_with.encoder != PRESETS[fitted_with.preset].english_encoder:
        return []
    if (share := Corpus.from_texts(texts[:_JUDGED_TEXTS], "en").foreign_share) < _LEAST_NOTED_SHARE:
        return []
    return [f"About {share:.0%} of the sentences are not English, and this model reads only that. Use “tag” on them."]


def sampling_note(index: SeedIndex) -> list[str]:
    if (sentences := index.size[0]) <= MOST_SENTENCES:
        return []
    return [
        f"The model is fitted on a random {MOST_SENTENCES:,} of the {sentences:,} different sentences, and tags all."
    ]


def reading_note(codebook: Codebook, index: SeedIndex, settings: Settings) -> list[str]:
    backend = settings.stages_used.zero_shot_backend
    if not backend.reads_new_texts or (pairs := backend.pairs(settings.head, index.size[0], codebook)) < _MANY_PAIRS:
        return []
    return [f"The reader will be given some {round(pairs, -4):,} pairs of sentence and topic. {HUGE_FILE_ADVICE}"]
