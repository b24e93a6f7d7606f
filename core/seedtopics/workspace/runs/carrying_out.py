"""The job that makes a run."""

import shutil
import time
from dataclasses import asdict

from seedtopics.cache import Cache
from seedtopics.checks.answers import Check
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.saving import ModelFiles
from seedtopics.tagging.tags import Tags
from seedtopics.workspace import queue
from seedtopics.workspace.checks import frozen_checks
from seedtopics.workspace.files import load_texts
from seedtopics.workspace.runs.fitting import fit_of
from seedtopics.workspace.runs.inputs import RunInputs
from seedtopics.workspace.runs.rounds import rounds_after, rounds_kept
from seedtopics.workspace.runs.second_opinion import OPINION_JOB, has_second_opinion
from seedtopics.workspace.runs.starting import RunOrder
from seedtopics.workspace.runs.stored import delete_run, get_run, load_tags, model_files, run_folder, write_run
from seedtopics.workspace.runs.tuning import tuning_record
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run


def carry_out_run(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    started, order = time.monotonic(), RunOrder.of(job)
    inputs, earlier = order.inputs, get_run(workspace, order.builds_on) if order.builds_on else None
    run = inputs.new_run(job.project_id)
    # Otherwise sixty rounds would leave sixty runs, and each month would store all earlier months again.
    replaced = None
    if earlier and order.purpose == "later files":
        files, tags = _extend(workspace, inputs, earlier, on_progress)
        run.rounds, run.is_round, replaced = earlier.rounds, earlier.is_round, earlier
    elif earlier and order.purpose == "round":
        files, tags = _tag(workspace, job.project_id, inputs, earlier, on_progress)
        run.rounds, run.is_round = rounds_after(workspace, earlier, tags), True
        replaced = earlier if earlier.is_round else None
    else:
        files, tags = _tag(workspace, job.project_id, inputs, earlier, on_progress)
        run.rounds = rounds_kept(workspace, job.project_id, inputs, tags)
    run.settings_json = files.description["settings"] | asdict(inputs.tuning)
    run.tuned_on = tuning_record(workspace, job.project_id, inputs.tuning)
    try:
        write_run(workspace, run, files, tags)
        on_progress(Progress("Saving", 1, 1))
        run.seconds = time.monotonic() - started
        with workspace.transaction() as session:
            session.add(run)
    except BaseException:
        shutil.rmtree(run_folder(workspace, run), ignore_errors=True)
        raise
    if replaced:
        delete_run(workspace, replaced)
    if files.briefing and not has_second_opinion(workspace, run):
        queue.submit_for_run(workspace, run, OPINION_JOB)


def _tag(
    workspace: Workspace, project_id: str, inputs: RunInputs, earlier: Run | None, on_progress: OnProgress
) -> tuple[ModelFiles, Tags]:
    """Tag the texts. At an earlier run's γ and ω, a topic with the same answers and threshold keeps its very scores."""
    fit = fit_of(workspace, project_id, inputs, earlier, on_progress)
    fit.hold(on_progress)
    tuning, checks = inputs.tuning, frozen_checks(workspace, inputs.check_set_id)
    if earlier is None or earlier.settings.tuning.point != tuning.point:
        model = fit.model(tuning, checks, on_progress)
        return ModelFiles.of(model, fit.codebook), fit.tag(model, on_progress)
    before = frozen_checks(workspace, earlier.check_set_id)
    kept = [id for id in fit.codebook.ids if _answers(before, id) == _answers(checks, id)]
    model = fit.revised(model_files(workspace, earlier).load(), kept, tuning, checks, on_progress)
    unmoved = [id for id in kept if earlier.settings.tuning.threshold(id) == tuning.threshold(id)]
    tags = fit.tag(model, on_progress).keeping(load_tags(workspace, earlier), unmoved)
    return ModelFiles.of(model, fit.codebook), tags


def _answers(checks: list[Check], topic_id: str) -> dict[int, tuple[bool, bool]]:
    return {check.key: (check.answers[topic_id], check.in_bulk) for check in checks if topic_id in check.answers}


def _extend(workspace: Workspace, inputs: RunInputs, earlier: Run, on_progress: OnProgress) -> tuple[ModelFiles, Tags]:
    files = model_files(workspace, earlier)
    model, texts = files.load(), load_texts(workspace, earlier.project_id, inputs.sources[len(earlier.sources) :])
    cache = Cache(workspace.cache_folder(earlier.project_id) if model.briefing else None)
    later = model.tag(model.settings.corpus(texts), cache, on_progress).in_order_of(files.codebook)
    return files, load_tags(workspace, earlier).followed_by(later)
