"""About how long a first run takes, from the arithmetic that its stages do. Pages use this, so it needs no torch."""

from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.presets import MOST_SENTENCES, PRESETS
from seedtopics.tagging.settings import Settings

_TOKENS_A_WORD = 1.2
# Operations for each weight and token. Training also runs backwards, through the layers that are unfrozen.
_READING, _TRAINING = 2, 6
_FLOW_OPERATIONS_A_SENTENCE = 3e9
# The share of the bare matrix-product rate that whole models reach.
_EFFICIENCY = 0.6
_SMALL_STAGES_SECONDS = 5


def first_run_seconds(
    settings: Settings, sentences: int, words: int, codebook: Codebook, operations_a_second: float
) -> float:
    """Estimate a run with nothing cached, and downloads aside. Any encoder is taken to be the preset's size."""
    stages, rate = settings.stages_used, _EFFICIENCY * operations_a_second
    tokens, fitted = _TOKENS_A_WORD * words / max(sentences, 1) + 3, min(sentences, MOST_SENTENCES)
    encoder = PRESETS[settings.preset].encoder_weights * (2 if settings.is_multilingual else 1)
    operations = encoder * tokens * (_READING * sentences + _TRAINING * stages.fine_tuning_epochs * fitted)
    if stages.calibration == "flow":
        operations += _FLOW_OPERATIONS_A_SENTENCE * fitted
    backend, reader = stages.zero_shot_backend, settings.reader()
    pairs = backend.pairs(settings.head, sentences if backend.reads_new_texts else fitted, codebook)
    return _SMALL_STAGES_SECONDS + operations / rate + (reader.seconds(pairs, tokens, rate) if reader else 0)
