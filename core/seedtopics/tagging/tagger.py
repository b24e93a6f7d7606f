"""The Python API."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from seedtopics.cache import Cache
from seedtopics.checks.answers import Check, named_check
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder
from seedtopics.progress import OnProgress, Progress, ignore_progress
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.model import Model
from seedtopics.tagging.saving import ModelFiles
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import Corpus

Checks = str | Path | Mapping[str, str | Sequence[str]] | Sequence[Check] | None


class Tagger(BaseEstimator):
    """Tags texts with a codebook's topics, without labels.

    Args:
        codebook: a `Codebook`, the path of a codebook file, or a mapping of names to seed words.
        preset: "fast", "balanced", "thorough", "llm" or "paper". "llm" sends the texts to the chat model that
            SEEDTOPICS_LLM_URL and SEEDTOPICS_LLM_MODEL name; see docs/chat-model.md.
        gamma: how closely to follow the weak labels. Higher trades recall for precision.
        omega: how much meaning counts against exact words, 0 to 1. Higher trades precision for recall.
        seed: the same seed gives the same tags.
        language: an ISO 639-1 code.
        encoder, entailment_model: Hugging Face names or local folders, in place of the preset's.
        stages: choices in place of the preset's, such as `{"calibration": "none"}`; see docs/method.md.
        thresholds: by topic name, the score that a tag needs. Scores are shifted so that it comes to lie at 0.5.
        cache: the folder for stage outputs. By default it is under SEEDTOPICS_HOME.
        on_progress: called with a `Progress` as work goes on. It stops the work by raising.

    Attributes:
        codebook_: the fitted topics, in the order of the result's columns.
    """

    def __init__(
        self,
        codebook: Codebook | str | Path | Mapping[str, str | Sequence[str]],
        preset: str = "balanced",
        *,
        gamma: float = 1.0,
        omega: float | None = None,
        seed: int = 0,
        language: str = "en",
        encoder: str | Path | None = None,
        entailment_model: str | Path | None = None,
        stages: Mapping[str, Any] | None = None,
        thresholds: Mapping[str, float] | None = None,
        cache: str | Path | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> None:
        self.codebook = codebook
        self.preset = preset
        self.gamma = gamma
        self.omega = omega
        self.seed = seed
        self.language = language
        self.encoder = encoder
        self.entailment_model = entailment_model
        self.stages = stages
        self.thresholds = thresholds
        self.cache = cache
        self.on_progress = on_progress

    def fit(self, texts: Iterable[str], y: None = None, *, checks: Checks = None) -> Self:
        """Learn the topics from these texts. `y` is there for scikit-learn's sake, and is not read.

        `checks` teach the model: the path of a checks file, or a mapping of texts to the names of their topics.
        """
        self._fit(texts, checks)
        return self

    def fit_tag(self, texts: Iterable[str], *, checks: Checks = None) -> Tags:
        """Fit on these texts, and tag them."""
        return self._fit(texts, checks).tag(self.model_, self.on_progress)

    def tag(self, texts: Iterable[str]) -> Tags:
        """Return scores, tags and evidence sentences."""
        corpus = self._split(texts, self._fitted().settings)
        return self.model_.tag(corpus, self._cache, self.on_progress).in_order_of(self.codebook_)

    def predict_proba(self, texts: Iterable[str]) -> np.ndarray:
        """Return scores from 0 to 1, as (texts, topics). A blank or missing text scores 0."""
        return self.tag(texts).scores

    def predict(self, texts: Iterable[str]) -> np.ndarray:
        """Return whether each score is 0.5 or more, as (texts, topics). A checked text keeps its checked tags."""
        return self.tag(texts).tagged

    def save(self, folder: str | Path) -> None:
        """Write model.json and weights.safetensors into a folder."""
        ModelFiles.of(self._fitted(), self.codebook_).write(Path(folder))

    @classmethod
    def load(
        cls,
        path: str | Path,
        *,
        encoder: str | Path | None = None,
        entailment_model: str | Path | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> Self:
        """Open a saved folder, or a zip of one. `encoder` and `entailment_model` say where those have moved to."""
        files = ModelFiles.read(Path(path), encoder, entailment_model)
        model, codebook = files.load(), files.codebook
        tagger = cls(codebook, **asdict(model.settings), on_progress=on_progress)
        # What a loaded model is applied to is read once, and would only fill the disk. A chat model is paid, though.
        cache = Cache(home_folder() / "cache" if model.briefing else None)
        tagger.model_, tagger.codebook_, tagger._cache = model, codebook, cache
        return tagger

    def _fit(self, texts: Iterable[str], checks: Checks) -> Fit:
        chosen = {field.name: getattr(self, field.name) for field in fields(Settings)}
        settings = Settings.checked(**{k: str(v) if isinstance(v, Path) else v for k, v in chosen.items()})
        codebook = Codebook.read(self.codebook) if isinstance(self.codebook, str | Path) else Codebook(self.codebook)
        cache = Cache(Path(self.cache) if self.cache else home_folder() / "cache")
        given, corpus = _as_checks(checks, codebook), self._split(texts, settings)
        fit = Fit.of(corpus, codebook, settings, cache, self.on_progress, given)
        self.model_: Model = fit.model(settings.tuning, given, self.on_progress)
        self.codebook_: Codebook = codebook
        self._cache = cache
        return fit

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise SeedtopicsError("This tagger is not fitted yet; call fit(texts) first.")
        return self.model_

    def _split(self, texts: Iterable[str], settings: Settings) -> Corpus:
        import pandas as pd

        if isinstance(texts, str | pd.DataFrame):
            raise SeedtopicsError(f"Expected a list or a column of texts, not a {type(texts).__name__}.")
        self.on_progress(Progress("Splitting the texts into sentences", 0, 1))
        return settings.corpus("" if pd.isna(text) else str(text) for text in texts)


def _as_checks(checks: Checks, codebook: Codebook) -> Sequence[Check]:
    if isinstance(checks, str | Path):
        from seedtopics.checks.file import read_checks

        return read_checks(checks, codebook).checks
    if isinstance(checks, Mapping):
        return [named_check(text, names, codebook) for text, names in checks.items()]
    return checks or []
