"""The backends whose guesses guide the VAE, by their names in the settings. A new one is a file, and a line here."""

from seedtopics.tagging.backends.chat import ChatReading
from seedtopics.tagging.backends.corex import AnchoredCorex
from seedtopics.tagging.backends.entailment import FullEntailment
from seedtopics.tagging.backends.guided_lda import GuidedLda
from seedtopics.tagging.backends.none import NoZeroShot
from seedtopics.tagging.backends.protocol import SeededBackend, ZeroShotBackend
from seedtopics.tagging.backends.shortlist import ShortlistReading

ZERO_SHOT: dict[str, ZeroShotBackend] = {
    "similarity": ZeroShotBackend(),
    "reading": ShortlistReading("reading", "Reading the likely pairs"),
    "close_reading": ShortlistReading("close_reading", "Reading unlikely pairs too"),
    "entailment": FullEntailment(),
    "chat": ChatReading(),
    "none": NoZeroShot(),
}
SEEDED: dict[str, SeededBackend] = {"corex": AnchoredCorex(), "guided_lda": GuidedLda()}
