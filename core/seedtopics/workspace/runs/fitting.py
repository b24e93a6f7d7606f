"""The fit that the worker keeps in memory, so that tuning and teaching a run repeat none of its slow stages."""

from typing import TYPE_CHECKING

from seedtopics.cache import Cache, content_key
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.saving import ModelFiles
from seedtopics.workspace.checks import frozen_checks
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.files import load_texts
from seedtopics.workspace.runs.inputs import RunInputs
from seedtopics.workspace.runs.stored import get_run, kept_model_folder, model_files
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run

if TYPE_CHECKING:
    from seedtopics.tagging.fit import Fit

WARMING_JOB = "warming"
_latest: dict[str, "Fit"] = {}


def fit_of(workspace: Workspace, project_id: str, inputs: RunInputs, run: Run | None, on_progress: OnProgress) -> "Fit":
    """Return the fit of these inputs. Given a run that has it, its model is used and nothing is fitted anew."""
    key = content_key(str(workspace.project_folder(project_id)), inputs.fit_key, inputs.sources)
    # A new run asks a chat model again about the texts that it left unread.
    if key not in _latest or (run is None and inputs.choices.asks_chat_model):
        _latest.clear()
        _latest[key] = _fit(workspace, project_id, inputs, run, on_progress)
    return _latest[key]


def _fit(workspace: Workspace, project_id: str, inputs: RunInputs, run: Run | None, on_progress: OnProgress) -> "Fit":
    from seedtopics.tagging.fit import Fit

    codebook, cache = get_codebook(workspace, inputs.codebook_id), Cache(workspace.cache_folder(project_id))
    on_progress(Progress("Splitting the texts into sentences", 0, 1))
    base, first = None, len(inputs.fitted_sources)
    if inputs.kept_model:
        base = ModelFiles.read(kept_model_folder(workspace, project_id, inputs.kept_model)).load()
        first = len(inputs.sources)
    elif run:
        base = model_files(workspace, run).untaught().load()
    settings = base.settings if base else inputs.choices.tuned(inputs.tuning)
    parts = inputs.sources[:first], inputs.sources[first:]
    fitted, later = (settings.corpus(load_texts(workspace, project_id, sources)) for sources in parts)
    if base is None:
        fit = Fit.of(fitted, codebook, settings, cache, on_progress, frozen_checks(workspace, inputs.check_set_id))
    else:
        fit = Fit(base, codebook, fitted, cache)
        if run is None and (reader := base.reader):
            reader.read_ahead(fitted.sentences, cache, on_progress)
    if later.size:
        fit.add_texts(later)
    return fit


def warm_up(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    run = get_run(workspace, job.arguments["run_id"])
    fit = fit_of(workspace, run.project_id, RunInputs.of(run), run, on_progress)
    fit.hold(on_progress)
    fit.model(run.settings.tuning, frozen_checks(workspace, run.check_set_id), on_progress)
