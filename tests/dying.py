"""For a child process, which must be able to import it."""

from pathlib import Path

import psutil

from seedtopics.workspace import queue
from seedtopics.workspace.jobs.worker import run_job
from seedtopics.workspace.store.database import Workspace


def work_until_killed(home):
    """Start the next job, and be killed with its second file written but not yet in place, or its only one."""
    workspace, replace = Workspace(home), Path.replace
    job = queue.take_next(workspace)
    whole = [] if job.kind in ("explanation", "warming", "wording") else [None]

    def die_or_replace(scratch, path):
        if not whole:
            psutil.Process().kill()
        whole.pop()
        return replace(scratch, path)

    Path.replace = die_or_replace
    run_job(workspace, job)
