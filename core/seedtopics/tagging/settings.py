"""What the user chooses for a run, and the file that can hold it."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.defaults import MULTILINGUAL_BASE
from seedtopics.readers import open_reader
from seedtopics.readers.protocol import Reader
from seedtopics.tagging.heads import Head
from seedtopics.tagging.presets import PRESETS, Stages
from seedtopics.tagging.tuning import Tuning
from seedtopics.text.corpus import Corpus, Sentences
from seedtopics.text.forms import matching_note
from seedtopics.text.words import check_language

Checked = TypeVar("Checked")
# The multilingual models read English a little worse, so a few stray sentences do not bring them in.
_LEAST_OTHER_LANGUAGES = 0.03


@dataclass(frozen=True)
class Settings:
    """The choices for a run. None leaves one to the preset and the language.

    `stages` overrides the preset's `Stages`. `thresholds` are by topic name or id.
    """

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "allow_inf_nan": False}

    preset: str = "balanced"
    gamma: float = field(default=1.0, metadata={"ge": 0.01, "le": 1000})
    omega: float | None = field(default=None, metadata={"ge": 0, "le": 1})
    seed: int = field(default=0, metadata={"ge": 0, "lt": 2**32})
    language: str = "en"
    encoder: str | None = None
    entailment_model: str | None = None
    stages: dict[str, Any] | None = None
    thresholds: dict[str, float] | None = None

    @classmethod
    def checked(cls, **choices: Any) -> Self:
        """Return settings from users' input, or raise an error in plain words."""
        settings = _validated(cls, choices)
        if settings.preset not in PRESETS:
            raise SeedtopicsError(f"There is no preset “{settings.preset}”; choose one of {', '.join(PRESETS)}.")
        if outside := [value for value in (settings.thresholds or {}).values() if not 0.01 <= value <= 0.99]:
            raise SeedtopicsError(f"A threshold of {outside[0]:g} is out of range; choose one from 0.01 to 0.99.")
        given = settings.stages or {}
        stages = _validated(Stages, given)
        overrides = {name: getattr(stages, name) for name in given}
        language, thresholds = check_language(settings.language), settings.thresholds or None
        return replace(settings, language=language, stages=overrides or None, thresholds=thresholds)

    @property
    def omega_used(self) -> float:
        return PRESETS[self.preset].omega if self.omega is None else self.omega

    @property
    def encoder_used(self) -> str:
        preset = PRESETS[self.preset]
        return self.encoder or (preset.english_encoder if self.language == "en" else preset.multilingual_encoder)

    @property
    def entailment_model_used(self) -> str | None:
        return self._reader_on_offer if self.stages_used.zero_shot_backend.stand_in else None

    @property
    def _reader_on_offer(self) -> str | None:
        preset = PRESETS[self.preset]
        if self.language != "en":
            return self.entailment_model or preset.multilingual_reader
        multilingual = preset.multilingual_reader if self.is_multilingual else None
        return self.entailment_model or multilingual or preset.english_reader

    @property
    def asks_chat_model(self) -> bool:
        return self.stages_used.zero_shot_backend.asks_chat_model

    @property
    def is_multilingual(self) -> bool:
        return self.encoder_used == PRESETS[self.preset].multilingual_encoder

    @property
    def stages_used(self) -> Stages:
        """The chosen stages, less those that read English only when the texts are in another language."""
        stages = self._stages_chosen
        if self.language == "en":
            return stages
        if (stand_in := stages.zero_shot_backend.stand_in) and not self._reader_on_offer:
            stages = replace(stages, zero_shot=stand_in)
        return replace(stages, seeded_words="content")

    @property
    def _stages_chosen(self) -> Stages:
        return replace(PRESETS[self.preset].stages, **self.stages or {})

    @property
    def head(self) -> Head:
        """The head that a new fit gets. A fitted model has its own."""
        return self.stages_used.zero_shot_backend.head(self.entailment_model_used)

    @property
    def tuning(self) -> Tuning:
        return Tuning(self.gamma, self.omega_used, self.thresholds)

    def tuned(self, tuning: Tuning) -> Self:
        return replace(self, **asdict(tuning))

    def for_texts(self, corpus: Corpus) -> Self:
        """Return these with the multilingual models, if the choice is open and the texts need them."""
        preset = PRESETS[self.preset]
        is_left_open = self.language == "en" and not self.encoder and preset.multilingual_reader
        is_needed = is_left_open and corpus.foreign_share >= _LEAST_OTHER_LANGUAGES
        return replace(self, encoder=preset.multilingual_encoder) if is_needed else self

    def reader(self, revisions: Mapping[str, str] = {}) -> Reader | None:
        """Return the reader that these settings need, if any, at its revision among these."""
        return open_reader(name, revisions.get(name)) if (name := self.entailment_model_used) else None

    def corpus(self, texts: Iterable[str]) -> Corpus:
        whole = self.asks_chat_model or ((reader := self.reader()) is not None and reader.reads_whole_texts)
        return Corpus.from_texts(texts, self.language, self.stages_used.split_run_ons, whole)

    def sentences(self, texts: Sequence[str]) -> Sentences:
        return replace(Sentences.index(texts, self.language), may_be_mixed=self.is_multilingual)

    def resolved(self) -> Self:
        """Return these with the defaults written out, so that a result keeps its meaning when those change."""
        return replace(
            self,
            omega=self.omega_used,
            encoder=self.encoder_used,
            entailment_model=self.entailment_model_used,
            stages=asdict(self.stages_used),
        )

    def notes(self) -> list[str]:
        """Say where these settings will not do what the preset's name or the language suggests."""
        chosen, used, notes = self._stages_chosen, self.stages_used, []
        if used.zero_shot != chosen.zero_shot:
            instead = used.zero_shot_backend.title.lower()
            notes.append(
                f"The entailment model reads English only, so here the zero-shot backend is {instead}. "
                f"To have these texts read, name a multilingual one, such as {MULTILINGUAL_BASE}."
            )
        if used.seeded_words != chosen.seeded_words:
            notes.append("Nouns and adjectives are recognised in English only, so all but stop words are used.")
        return [*notes, *filter(None, [matching_note(self.language)])]


def _validated(kind: type[Checked], choices: dict[str, Any]) -> Checked:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(choices)
    except ValidationError as error:
        problem = error.errors()[0]
        if isinstance(ours := problem.get("ctx", {}).get("error"), SeedtopicsError):
            raise ours from error
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "unexpected_keyword_argument":
            known = ", ".join(asdict(kind()))  # type: ignore[call-overload]
            raise SeedtopicsError(f"There is no setting “{name}”; choose among {known}.") from error
        raise SeedtopicsError(f"Check the setting {name}: {problem['msg'].lower()}.") from error


def read_settings_file(path: Path) -> dict[str, Any]:
    """Read arguments for `Settings.checked`. Stage choices may stand under `stages`, or beside the other settings."""
    from seedtopics.tables.formats.text_files import TextFile
    from seedtopics.tables.reader import existing

    existing(path)
    try:
        text = TextFile(path).whole()
        given = _tidy_names(json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text))
        stages = _tidy_names(given.pop("stages", None) or {})
    except (ValueError, AttributeError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise SeedtopicsError(
            f'Could not read the settings in “{path}” ({cause}); write one a line, such as calibration = "flow".'
        ) from error
    stages |= {field.name: given.pop(field.name) for field in fields(Stages) if field.name in given}
    if "preset" in given:
        given["preset"] = _tidy(given["preset"])
    return given | {"stages": {name: _tidy(choice) for name, choice in stages.items()}}


def _tidy_names(table: dict[str, Any]) -> dict[str, Any]:
    return {_tidy(name): value for name, value in table.items()}


def _tidy(word: Any) -> Any:
    return re.sub(r"[\s-]+", "_", word.strip().lower()).replace("tf_idf", "tfidf") if isinstance(word, str) else word
