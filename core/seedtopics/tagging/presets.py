"""The choices for each stage of the pipeline, and the presets, which are sets of them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.defaults import (
    ENGLISH_ENCODER,
    ENGLISH_READER,
    MULTILINGUAL_ENCODER,
    MULTILINGUAL_PAPER_ENCODER,
    MULTILINGUAL_READER,
    PAPER_ENCODER,
    PAPER_ENTAILMENT_MODEL,
)
from seedtopics.tagging.backends import SEEDED, ZERO_SHOT
from seedtopics.tagging.backends.protocol import ZeroShotBackend
from seedtopics.tagging.upgrades import RETIRED_BACKENDS

# The most that a model is fitted on. It is whole chunks, so that tagging finds their embeddings in the cache.
MOST_SENTENCES = 16 * 2048


@dataclass(frozen=True)
class Stages:
    """A choice for each stage. The defaults are those of `fast`, and docs/method.md says what each does."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}

    split_run_ons: bool = True
    fine_tuning_epochs: int = field(default=0, metadata={"ge": 0, "le": 100})
    pooling: Literal["mean", "tfidf", "cls"] = "mean"
    layers: Literal["last", "all"] = "last"
    calibration: Literal["whitening", "flow", "none"] = "whitening"
    zero_shot: str = "similarity"
    seeded: str = "corex"
    seeded_words: Literal["content", "nouns_and_adjectives"] = "content"
    vae: Literal["correcting", "paper", "encoder_only"] = "correcting"
    schedule: bool = False

    def __post_init__(self) -> None:
        for stage, backends, retired in (("zero_shot", ZERO_SHOT, RETIRED_BACKENDS), ("seeded", SEEDED, {})):
            if (name := getattr(self, stage)) not in [*backends, *retired]:
                raise SeedtopicsError(f"There is no {stage} backend “{name}”; choose one of {', '.join(backends)}.")

    @property
    def zero_shot_backend(self) -> ZeroShotBackend:
        return (ZERO_SHOT | RETIRED_BACKENDS)[self.zero_shot]


@dataclass(frozen=True)
class Preset:
    stages: Stages
    omega: float
    english_encoder: str = ENGLISH_ENCODER
    multilingual_encoder: str = MULTILINGUAL_ENCODER
    english_reader: str = ENGLISH_READER
    multilingual_reader: str | None = MULTILINGUAL_READER
    # For time estimates: weights outside the embedding table.
    encoder_weights: float = 11e6


PRESETS = {
    "fast": Preset(Stages(), omega=0.8),
    "balanced": Preset(Stages(zero_shot="reading"), omega=0.8),
    "thorough": Preset(Stages(zero_shot="close_reading"), omega=0.8),
    "llm": Preset(Stages(zero_shot="chat"), omega=0.9),
    "paper": Preset(
        Stages(
            split_run_ons=False,
            fine_tuning_epochs=5,
            pooling="tfidf",
            layers="all",
            calibration="flow",
            zero_shot="entailment",
            seeded_words="nouns_and_adjectives",
            vae="paper",
            schedule=True,
        ),
        omega=0.5,
        english_encoder=PAPER_ENCODER,
        multilingual_encoder=MULTILINGUAL_PAPER_ENCODER,
        english_reader=PAPER_ENTAILMENT_MODEL,
        multilingual_reader=None,
        encoder_weights=43e6,
    ),
}


def preset_title(name: str) -> str:
    """Return what the pages call a preset."""
    return "Chat model" if name == "llm" else name.capitalize()
