"""What a run is made from, and whether the project still says the same."""

from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from typing import Any, Self

from seedtopics.hashing import content_hash
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tuning import Tuning
from seedtopics.workspace.codebooks import current_codebook, get_codebook
from seedtopics.workspace.files import list_files, text_sources
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.chatting import project_briefing
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Run, new_id


@dataclass(frozen=True)
class RunInputs:
    """All that decides a run's tags. `Run` describes the fields that it shares."""

    codebook_id: int
    sources: list[Any]
    choices: Settings
    method: str
    tuning: Tuning
    later_files: int = 0
    kept_model: str | None = None
    check_set_id: int | None = None

    @classmethod
    def of(cls, run: Run) -> Self:
        later = run.later_files, run.kept_model, run.check_set_id
        return cls(run.codebook_id, run.sources, run.choices, run.method, run.settings.tuning, *later)

    def new_run(self, project_id: str) -> Run:
        """Return a row that is not stored yet, and lacks what only carrying it out can tell."""
        columns = {name: value for name, value in vars(self).items() if name not in ("choices", "tuning")}
        return Run(id=new_id(), project_id=project_id, choices_json=asdict(self.choices), **columns)

    @property
    def fit_key(self) -> str:
        """A key that runs share when they differ only in γ, ω, thresholds, checks and later files."""
        return content_hash(self.codebook_id, self.fitted_sources, self.method, self.kept_model)

    @property
    def fitted_sources(self) -> list[Any]:
        return self.sources[: len(self.sources) - self.later_files]

    def with_later_files(self, sources: list[Any]) -> Self:
        added = [source for source in sources if source not in self.sources]
        return replace(self, sources=self.sources + added, later_files=self.later_files + len(added))


def fresh_inputs(workspace: Workspace, project_id: str) -> RunInputs:
    """Return the inputs of a new fit to the project as it is, without checks."""
    choices, topics = get_project(workspace, project_id).settings, current_codebook(workspace, project_id)
    method = content_hash(version("seedtopics"), asdict(choices.head), _untuned(choices.resolved()))
    if choices.asks_chat_model:
        method = content_hash(method, asdict(project_briefing(workspace, project_id)))
    sources = text_sources(list_files(workspace, project_id))
    return RunInputs(topics.id, sources, choices, method, choices.tuning.with_thresholds_of(topics.codebook.ids))


def inputs_building_on(workspace: Workspace, run: Run) -> RunInputs:
    """Return the inputs of the project as it is. They have this run's fit, unless its topics, texts or stages differ.

    What the analyst has left to the defaults stays as the run had it, so a release that changes those outdates no run.
    """
    now = fresh_inputs(workspace, run.project_id)
    was_topics, topics = (get_codebook(workspace, id) for id in (run.codebook_id, now.codebook_id))
    same_stages = _untuned(now.choices) == _untuned(run.choices)
    same_stages |= _untuned(now.choices.resolved()) == _untuned(run.settings)
    same_texts = all(source in now.sources for source in run.sources)
    if not (same_stages and same_texts and was_topics.to_records() == topics.to_records()):
        return now
    is_left_to_default = now.choices.omega is None and run.choices.omega is None
    tuning = replace(now.tuning, omega=run.settings.omega_used) if is_left_to_default else now.tuning
    return replace(RunInputs.of(run), choices=now.choices, tuning=tuning).with_later_files(now.sources)


def is_outdated(workspace: Workspace, run: Run, but_for_new_files: bool = False) -> bool:
    """Return whether the project's topics, settings or texts are other than the run's."""
    was, now = RunInputs.of(run), inputs_building_on(workspace, run)
    has_new_files = now.sources != was.sources and not but_for_new_files
    return has_new_files or (now.fit_key, now.tuning) != (was.fit_key, was.tuning)


def has_new_reader(before: Run, after: Run) -> bool:
    """Return whether the later run has another reader, although the analyst chose the same for both."""
    is_chosen_alike = _untuned(before.choices) == _untuned(after.choices)
    return is_chosen_alike and before.settings.entailment_model_used != after.settings.entailment_model_used


def _untuned(settings: Settings) -> dict[str, Any]:
    return asdict(replace(settings, gamma=1.0, omega=None, thresholds=None))
