"""The fit that the worker keeps in memory, so that tuning and teaching a run repeat none of its slow stages."""

from contextlib import suppress
from typing import TYPE_CHECKING

from seedtopics.cache import Cache, content_key
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.saving import ModelFiles
from seedtopics.workspace.checks import frozen_checks
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.files import load_texts
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.runs import get_run, inputs_of, kept_model_folder
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run

if TYPE_CHECKING:
    from seedtopics.tagging.fit import Fit

WARMING_JOB = "warming"
_latest: dict[str, "Fit"] = {}


def fit_of(workspace: Workspace, run: Run, on_progress: OnProgress) -> "Fit":
    inputs = inputs_of(run, gamma=None, omega=None, thresholds=None) | {"check_set_id": None}
    if (key := content_key(str(workspace.project_folder(run.project_id)), inputs)) not in _latest:
        _latest.clear()
        _latest[key] = _fit(workspace, run, on_progress)
    return _latest[key]


def _fit(workspace: Workspace, run: Run, on_progress: OnProgress) -> "Fit":
    from seedtopics.tagging.fit import Fit

    codebook, cache = get_codebook(workspace, run.codebook_id), Cache(workspace.cache_folder(run.project_id))
    on_progress(Progress("Splitting the texts into sentences", 0, 1))
    folder = run.kept_model and kept_model_folder(workspace, run.project_id, run.kept_model)
    kept = ModelFiles.read(folder).load() if folder else None
    first = len(run.sources if kept else run.fitted_sources)
    fitted, later = (
        (kept or run).settings.corpus(load_texts(workspace, run.project_id, sources))
        for sources in (run.sources[:first], run.sources[first:])
    )
    fit = Fit(kept, codebook, fitted, cache) if kept else Fit.of(fitted, codebook, run.settings, cache, on_progress)
    if later.size:
        fit.add_texts(later)
    return fit


def start_warming(workspace: Workspace, run: Run) -> None:
    """Have the worker load a run's fit while the analyst gives their first answers."""
    with suppress(queue.AlreadyActiveError):
        queue.submit(workspace, run.project_id, WARMING_JOB, {"run_id": run.id})


def warm_up(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    run = get_run(workspace, job.arguments["run_id"])
    fit = fit_of(workspace, run, on_progress)
    fit.hold(on_progress)
    fit.model(run.settings.tuning, frozen_checks(workspace, run.check_set_id), on_progress)
