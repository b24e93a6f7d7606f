"""What the user chooses, and the presets, which are choices for the same four stages."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from seedtopics.data.words import check_language
from seedtopics.errors import SeedtopicsError, describe_invalid

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class Preset:
    omega: float
    english_entailment_model: str | None


PRESETS = {
    "fast": Preset(omega=0.8, english_entailment_model=None),
    "balanced": Preset(omega=0.8, english_entailment_model="MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"),
}


class Settings(BaseModel):
    """None leaves the choice to the preset and the language."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    preset: str = "balanced"
    gamma: float = Field(default=1.0, ge=0.01, le=1000, description="Higher trades recall for precision.")
    omega: float | None = Field(default=None, ge=0, le=1, description="The zero-shot backend's share of the targets.")
    seed: int = Field(default=0, ge=0, lt=2**32)
    language: str = "en"
    encoder: str | None = None
    entailment_model: str | None = None

    @classmethod
    def checked(cls, **choices: Any) -> Self:
        """Settings from users' input, or an error in plain words."""
        try:
            settings = cls(**choices)
        except ValidationError as error:
            raise SeedtopicsError(f"Check the setting {describe_invalid(error)}.") from error
        if settings.preset not in PRESETS:
            raise SeedtopicsError(f"There is no preset “{settings.preset}”; choose {' or '.join(PRESETS)}.")
        return settings.model_copy(update={"language": check_language(settings.language)})

    @property
    def omega_used(self) -> float:
        return PRESETS[self.preset].omega if self.omega is None else self.omega

    @property
    def encoder_used(self) -> str:
        return self.encoder or (ENGLISH_ENCODER if self.language == "en" else MULTILINGUAL_ENCODER)

    @property
    def entailment_model_used(self) -> str | None:
        default = PRESETS[self.preset].english_entailment_model
        if default is None:
            return None
        return self.entailment_model or (default if self.language == "en" else None)

    def resolved(self) -> Self:
        """With the defaults written out, so that a stored result keeps its meaning when they change."""
        used = {"omega": self.omega_used, "encoder": self.encoder_used, "entailment_model": self.entailment_model_used}
        return self.model_copy(update=used)

    def notes(self) -> list[str]:
        """Where these settings will not do what the preset's name suggests."""
        if PRESETS[self.preset].english_entailment_model and not self.entailment_model_used:
            return ["The entailment model reads English only, so in this language balanced works like fast."]
        return []
