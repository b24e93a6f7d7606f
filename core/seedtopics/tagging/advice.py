"""What is worth knowing before a run."""

from collections.abc import Collection

from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.presets import MOST_SENTENCES, PRESETS
from seedtopics.tagging.settings import Settings

# English prose is about a quarter these words; no other language comes near.
_COMMON_ENGLISH = "the and to of it was for with but not very this that were great good my we you they".split()  # noqa: SIM905
_LEAST_ENGLISH_SHARE = 0.04
_FEWEST_WORDS_TO_JUDGE = 200
# About half an hour of the small model on a laptop.
_MANY_PAIRS = 300_000
HUGE_FILE_ADVICE = "To finish sooner, use Fast, or work out the codebook on a few thousand texts first."


def advise(codebook: Codebook, index: SeedIndex, settings: Settings, marked: Collection[str] = ()) -> list[str]:
    """Warn about seeds that match nothing, and about texts that the encoder cannot read.

    The topics named in `marked` show such seeds elsewhere, and get a warning only if nothing of theirs matches.
    """
    advice = []
    if settings.encoder_used in [preset.english_encoder for preset in PRESETS.values()] and _looks_foreign(index):
        advice.append("These texts don't look English, and the encoder reads English only. Set their language.")
    for topic in codebook:
        terms = index.unmatched(topic, codebook)
        unmatched = ", ".join(f"“{term}”" for term in terms if term in topic.seeds)
        if len(terms) == len(topic.terms):
            missing = f"its name or {unmatched}" if unmatched else "its name"
            advice.append(f"{topic.name}: no text has {missing}, so it falls back on closeness of meaning alone.")
        elif unmatched and topic.name not in marked:
            advice.append(f"{topic.name}: no text has {unmatched}.")
    return advice


def _looks_foreign(index: SeedIndex) -> bool:
    common, (_, total) = index.count_words(_COMMON_ENGLISH), index.size
    return total >= _FEWEST_WORDS_TO_JUDGE and common < _LEAST_ENGLISH_SHARE * total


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
