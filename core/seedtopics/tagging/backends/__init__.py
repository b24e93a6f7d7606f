"""The backends whose guesses guide the VAE, by their names in the settings. A new one is a file, and a line here."""

from seedtopics.tagging.backends.corex import AnchoredCorex
from seedtopics.tagging.backends.entailment import FullEntailment
from seedtopics.tagging.backends.guided_lda import GuidedLda
from seedtopics.tagging.backends.none import NoZeroShot
from seedtopics.tagging.backends.protocol import SeededBackend, ZeroShotBackend
from seedtopics.tagging.backends.reading import CloseReading, Reading
from seedtopics.tagging.backends.sampled_entailment import SampledEntailment
from seedtopics.tagging.backends.similarity import SimilarityAlone

ZERO_SHOT: dict[str, ZeroShotBackend] = {
    "similarity": SimilarityAlone(),
    "reading": Reading(),
    "close_reading": CloseReading(),
    "sampled_entailment": SampledEntailment(),
    "entailment": FullEntailment(),
    "none": NoZeroShot(),
}
SEEDED: dict[str, SeededBackend] = {"corex": AnchoredCorex(), "guided_lda": GuidedLda()}
