"""Carrying out a project's next job here, in place of the worker."""

from seedtopics.workspace import queue
from seedtopics.workspace.jobs.worker import run_job
from seedtopics.workspace.runs.results import load_result
from seedtopics.workspace.runs.stored import list_runs


def latest(workspace, project):
    return load_result(workspace, list_runs(workspace, project.id)[0])


def finish(workspace, project):
    job = queue.take_next(workspace)
    run_job(workspace, job)
    assert queue.latest_job(workspace, project.id, job.kind).state == "done"
    return latest(workspace, project)
