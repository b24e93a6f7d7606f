"""Tagging a project: asking for a run, and carrying it out."""

import shutil
import time
from collections.abc import Collection

from seedtopics.cache import Cache
from seedtopics.checks.answers import about_topics
from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.saving import ModelFiles
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.checks import freeze_checks, frozen_checks, list_checks
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.drafts import change_draft, load_draft, off_default
from seedtopics.workspace.files import load_texts, text_sources
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.jobs.fitting import fit_of
from seedtopics.workspace.projects import change_settings, get_project
from seedtopics.workspace.rounds import is_round, mark_as_round, rounds_after, rounds_kept
from seedtopics.workspace.runs import (
    current_inputs,
    delete_run,
    get_run,
    inputs_of,
    list_runs,
    load_tags,
    run_folder,
    untagged_files,
    with_latest_model,
)
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import Job, Run, new_id
from seedtopics.workspace.views.tuning_record import tuning_record

TAG_JOB = "tag"


def start_run(workspace: Workspace, project_id: str, refits: bool = True) -> Job:
    """Queue a run of the project as it is now. Later edits don't reach it."""
    inputs = current_inputs(workspace, project_id)
    if not refits:
        inputs = with_latest_model(workspace, project_id, inputs)
    if not inputs["sources"] or not len(get_codebook(workspace, inputs["codebook_id"])):
        raise SeedtopicsError("A run needs texts and at least one topic; add them first.")
    checks = list_checks(workspace, project_id) if get_project(workspace, project_id).teaches else []
    check_set_id = freeze_checks(workspace, project_id, checks)
    return queue.submit(workspace, project_id, TAG_JOB, inputs | {"check_set_id": check_set_id})


def start_teaching(workspace: Workspace, project_id: str, teaches: bool = True) -> Job:
    """Queue a run that learns from the checks, as every later one will; or one that stops doing so."""
    _set_teaching(workspace, project_id, teaches)
    return start_run(workspace, project_id, refits=False)


def start_round(workspace: Workspace, run: Run, topic_id: str) -> Job:
    """Queue a run that is this one, except that one topic learns from its present answers."""
    require_latest(workspace, run)
    _set_teaching(workspace, run.project_id, True)
    others = set(get_codebook(workspace, run.codebook_id).ids) - {topic_id}
    checks = about_topics(frozen_checks(workspace, run.check_set_id), others)
    checks += about_topics(list_checks(workspace, run.project_id), [topic_id])
    clear_thresholds(workspace, run, [topic_id])
    inputs = inputs_of(run, thresholds=off_default(run.settings.thresholds, [topic_id]))
    inputs |= {"check_set_id": freeze_checks(workspace, run.project_id, checks), "reviews": run.id}
    return queue.submit(workspace, run.project_id, TAG_JOB, inputs)


def _set_teaching(workspace: Workspace, project_id: str, teaches: bool) -> None:
    if is_running(workspace, project_id):
        raise queue.AlreadyActiveError
    with workspace.transaction() as session:
        require_project(session, project_id).teaches = teaches


def clear_thresholds(workspace: Workspace, run: Run, topic_ids: Collection[str]) -> None:
    """From the project's settings and Tune's draft. Teaching sets a cut-off, which a threshold would move again."""
    applied, draft = get_project(workspace, run.project_id).settings.thresholds, load_draft(workspace, run)
    change_settings(workspace, run.project_id, thresholds=off_default(applied, topic_ids))
    change_draft(workspace, run, thresholds=off_default(draft.thresholds, topic_ids))


def start_extending(workspace: Workspace, run: Run) -> Job:
    """Queue a run that takes this one's place, with its model and tags and those of the files that came after it."""
    added = text_sources(untagged_files(workspace, run))
    if not added:
        raise SeedtopicsError("This run has tagged every file already.")
    inputs = inputs_of(run) | {"sources": run.sources + added, "later_files": run.later_files + len(added)}
    return queue.submit(workspace, run.project_id, TAG_JOB, inputs | {"extends": run.id})


def is_running(workspace: Workspace, project_id: str) -> bool:
    job = queue.latest_job(workspace, project_id, TAG_JOB)
    return job is not None and job.active


def require_latest(workspace: Workspace, run: Run) -> None:
    """A run that was built on an earlier one would undo what has been done since."""
    if is_running(workspace, run.project_id):
        raise queue.AlreadyActiveError
    if list_runs(workspace, run.project_id)[0].id != run.id:
        raise SeedtopicsError("A newer run has just finished; look at it, and then try again.")


def carry_out_run(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    started, inputs = time.monotonic(), dict(job.arguments)
    extended, reviewed = inputs.pop("extends", None), inputs.pop("reviews", None)
    run = Run(id=new_id(), project_id=job.project_id, **inputs)
    earlier = get_run(workspace, extended or reviewed) if extended or reviewed else None
    if earlier and extended:
        (files, tags), run.rounds = _extend(workspace, earlier, run, on_progress), earlier.rounds
    else:
        files, tags = _tag(workspace, run, on_progress)
        run.rounds = rounds_after(workspace, earlier, tags) if earlier else rounds_kept(workspace, run, tags)
    run.tuned_on = tuning_record(workspace, run)
    _store(workspace, run, files, tags, started, on_progress)
    follows_round = earlier is not None and is_round(workspace, earlier)
    if reviewed or follows_round:
        mark_as_round(workspace, run)
    # Otherwise sixty rounds would leave sixty runs, and each month would store all earlier months again.
    if earlier and (extended or follows_round):
        delete_run(workspace, earlier)


def _tag(workspace: Workspace, run: Run, on_progress: OnProgress) -> tuple[ModelFiles, Tags]:
    fitted = fit_of(workspace, run, on_progress)
    fitted.hold(on_progress)
    model = fitted.model(run.settings.tuning, frozen_checks(workspace, run.check_set_id), on_progress)
    return ModelFiles.of(model, fitted.codebook), fitted.tag(model, on_progress)


def _extend(workspace: Workspace, earlier: Run, run: Run, on_progress: OnProgress) -> tuple[ModelFiles, Tags]:
    files = ModelFiles.read(run_folder(workspace, earlier) / "model")
    model, texts = files.load(), load_texts(workspace, run.project_id, run.sources[len(earlier.sources) :])
    later = model.tag(model.settings.corpus(texts), Cache(None), on_progress).in_order_of(files.codebook)
    return files, load_tags(workspace, earlier).followed_by(later)


def _store(
    workspace: Workspace, run: Run, files: ModelFiles, tags: Tags, started: float, on_progress: OnProgress
) -> None:
    """Its files go to disk before its row."""
    folder = run_folder(workspace, run)
    try:
        files.write(folder / "model")
        tags.save(folder / "tags.safetensors")
        on_progress(Progress("Saving", 1, 1))
        run.seconds = time.monotonic() - started
        with workspace.transaction() as session:
            session.add(run)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
