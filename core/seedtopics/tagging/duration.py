"""About how long a first run takes, from the arithmetic that its stages do. Pages use this, so it needs no torch."""

from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.presets import MOST_SENTENCES, PRESETS
from seedtopics.tagging.settings import Settings

_TOKENS_A_WORD = 1.2
_HYPOTHESIS_TOKENS = 9
# Operations for each weight and token. Training also runs backwards, through the layers that are unfrozen.
_READING, _TRAINING = 2, 6
_FLOW_OPERATIONS_A_SENTENCE = 3e9
# The share of the bare matrix-product rate that whole models reach.
_EFFICIENCY = 0.6
_SMALL_STAGES_SECONDS = 5


def first_run_seconds(
    settings: Settings, sentences: int, words: int, codebook: Codebook, operations_a_second: float
) -> float:
    """With nothing cached, and downloads aside. A model that the user names is taken to be the preset's size."""
    preset, stages = PRESETS[settings.preset], settings.stages_used
    tokens = _TOKENS_A_WORD * words / max(sentences, 1) + 3
    fitted = min(sentences, MOST_SENTENCES)
    encoder = preset.encoder_weights * (1 if settings.language == "en" else 2)
    backend = stages.zero_shot_backend
    pairs = backend.pairs(sentences if backend.reads_new_texts else fitted, codebook)
    operations = (
        encoder * tokens * (_READING * sentences + _TRAINING * stages.fine_tuning_epochs * fitted)
        + _READING * preset.entailment_weights * (tokens + _HYPOTHESIS_TOKENS) * pairs
        + _FLOW_OPERATIONS_A_SENTENCE * fitted * (stages.calibration == "flow")
    )
    return _SMALL_STAGES_SECONDS + operations / (_EFFICIENCY * operations_a_second)
