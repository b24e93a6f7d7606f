"""The choices for each stage of the pipeline, and the presets, which are sets of them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SMALL_ENTAILMENT_MODEL = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"

# The most that a model is fitted on. It is whole chunks, so that tagging finds their embeddings in the cache.
MOST_SENTENCES = 16 * 2048
# The most that `sampled_entailment` asks, unless that would leave a topic too few.
MOST_PAIRS = 3200


@dataclass(frozen=True)
class Stages:
    """The defaults are those of `fast`. docs/method.md says what each choice does."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}

    fine_tuning_epochs: int = field(default=0, metadata={"ge": 0, "le": 100})
    pooling: Literal["mean", "tfidf", "cls"] = "mean"
    layers: Literal["last", "all"] = "last"
    calibration: Literal["whitening", "flow", "none"] = "whitening"
    zero_shot: Literal["similarity", "sampled_entailment", "entailment", "none"] = "similarity"
    seeded: Literal["corex", "guided_lda"] = "corex"
    seeded_words: Literal["content", "nouns_and_adjectives"] = "content"
    vae: Literal["correcting", "paper", "encoder_only"] = "correcting"
    schedule: bool = False

    @property
    def needs_entailment_model(self) -> bool:
        return self.zero_shot in ("sampled_entailment", "entailment")


@dataclass(frozen=True)
class Preset:
    stages: Stages
    omega: float
    english_encoder: str = ENGLISH_ENCODER
    multilingual_encoder: str = MULTILINGUAL_ENCODER
    english_entailment_model: str = SMALL_ENTAILMENT_MODEL
    # For time estimates: weights outside the embedding table. DeBERTa's attention makes its 21 million cost double.
    encoder_weights: float = 11e6
    entailment_weights: float = 42e6


PRESETS = {
    "fast": Preset(Stages(), omega=0.8),
    "balanced": Preset(Stages(zero_shot="sampled_entailment"), omega=0.8),
    "paper": Preset(
        Stages(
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
        english_encoder="distilbert/distilbert-base-uncased",
        multilingual_encoder="FacebookAI/xlm-roberta-base",
        english_entailment_model="FacebookAI/roberta-large-mnli",
        encoder_weights=43e6,
        entailment_weights=303e6,
    ),
}
