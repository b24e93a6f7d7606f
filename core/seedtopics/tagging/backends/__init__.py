"""The backends whose guesses guide the VAE, by their names in the settings. A new one is a file, and a line here."""

from seedtopics.pretrained.defaults import LARGE_ENTAILMENT_MODEL, SMALL_ENTAILMENT_MODEL
from seedtopics.tagging.backends.corex import AnchoredCorex
from seedtopics.tagging.backends.entailment import FullEntailment
from seedtopics.tagging.backends.guided_lda import GuidedLda
from seedtopics.tagging.backends.none import NoZeroShot
from seedtopics.tagging.backends.protocol import SeededBackend, ZeroShotBackend
from seedtopics.tagging.backends.shortlist import ShortlistReading

ZERO_SHOT: dict[str, ZeroShotBackend] = {
    "similarity": ZeroShotBackend(),
    "reading": ShortlistReading("Reading the likely pairs", SMALL_ENTAILMENT_MODEL),
    "close_reading": ShortlistReading("Close reading of the likely pairs", LARGE_ENTAILMENT_MODEL),
    "entailment": FullEntailment(),
    "none": NoZeroShot(),
}
SEEDED: dict[str, SeededBackend] = {"corex": AnchoredCorex(), "guided_lda": GuidedLda()}
