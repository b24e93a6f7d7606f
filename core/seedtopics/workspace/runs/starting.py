"""Asking the worker for a run."""

from dataclasses import asdict, dataclass, replace
from typing import Literal

from pydantic import TypeAdapter

from seedtopics.errors import SeedtopicsError
from seedtopics.workspace import queue
from seedtopics.workspace.checks import freeze_checks, list_checks
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.files import text_sources
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.inputs import RunInputs, fresh_inputs, inputs_building_on
from seedtopics.workspace.runs.stored import list_models, list_runs, untagged_files
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import Job, Run

TAG_JOB = "tag"


@dataclass(frozen=True)
class RunOrder:
    """A tagging job's arguments. `builds_on` is the id of a run of the same fit, whose model is used."""

    inputs: RunInputs
    builds_on: str | None = None
    purpose: Literal["run", "round", "later files"] = "run"

    @staticmethod
    def of(job: Job) -> "RunOrder":
        return TypeAdapter(RunOrder).validate_python(job.arguments)

    def submit(self, workspace: Workspace, project_id: str) -> Job:
        if not self.inputs.sources or not len(get_codebook(workspace, self.inputs.codebook_id)):
            raise SeedtopicsError("A run needs texts and at least one topic; add them first.")
        return queue.submit(workspace, project_id, TAG_JOB, asdict(self))


def start_run(workspace: Workspace, project_id: str) -> Job:
    """Queue a new fit to the project as it is now. Later edits don't reach it."""
    return RunOrder(_taught(workspace, project_id, fresh_inputs(workspace, project_id))).submit(workspace, project_id)


def start_teaching(workspace: Workspace, project_id: str, teaches: bool = True) -> Job:
    """Queue a run that learns from the checks, as every later one will; or one that stops doing so."""
    set_teaching(workspace, project_id, teaches)
    if not (runs := list_models(workspace, project_id)):
        return start_run(workspace, project_id)
    inputs = _taught(workspace, project_id, inputs_building_on(workspace, runs[0]))
    if not teaches and not inputs.kept_model:
        # A model of format 1 was also taught through its VAE, so only a new fit is sure to be free of the checks.
        inputs = replace(inputs, method=fresh_inputs(workspace, project_id).method)
    is_same_fit = inputs.fit_key == RunInputs.of(runs[0]).fit_key
    return RunOrder(inputs, runs[0].id if is_same_fit else None).submit(workspace, project_id)


def start_extending(workspace: Workspace, run: Run) -> Job:
    """Queue a run that takes this one's place, with its model and tags and those of the files that came after it."""
    if not (added := text_sources(untagged_files(workspace, run))):
        raise SeedtopicsError("This run has tagged every file already.")
    return RunOrder(RunInputs.of(run).with_later_files(added), run.id, "later files").submit(workspace, run.project_id)


def set_teaching(workspace: Workspace, project_id: str, teaches: bool) -> None:
    require_idle(workspace, project_id)
    with workspace.transaction() as session:
        project = require_project(session, project_id)
        project.teaches = teaches
        if not teaches:
            # The answers that are set aside would fill any open round.
            project.preferences = project.preferences | {"open_rounds": []}


def _taught(workspace: Workspace, project_id: str, inputs: RunInputs) -> RunInputs:
    checks = list_checks(workspace, project_id) if get_project(workspace, project_id).teaches else []
    return replace(inputs, check_set_id=freeze_checks(workspace, project_id, checks))


def is_running(workspace: Workspace, project_id: str) -> bool:
    job = queue.latest_job(workspace, project_id, TAG_JOB)
    return job is not None and job.active


def require_idle(workspace: Workspace, project_id: str) -> None:
    if is_running(workspace, project_id):
        raise queue.AlreadyActiveError


def require_latest(workspace: Workspace, run: Run) -> None:
    """Refuse to build on an earlier run, which would undo what has been done since."""
    require_idle(workspace, run.project_id)
    if list_runs(workspace, run.project_id)[0].id != run.id:
        raise SeedtopicsError("A newer run has just finished; look at it, and then try again.")
