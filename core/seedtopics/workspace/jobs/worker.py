"""The process that runs every kind of job, one at a time, and keeps the models loaded between them."""

import importlib
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import psutil
from filelock import FileLock

from seedtopics.chat.connection import Connection, connecting
from seedtopics.errors import SeedtopicsError, describe
from seedtopics.garbage import collect_less_often
from seedtopics.progress import OnProgress
from seedtopics.workspace import queue
from seedtopics.workspace.chat_setup import required_connection
from seedtopics.workspace.jobs.chat_trial import TRIAL_JOB, carry_out_trial
from seedtopics.workspace.jobs.discovery import DISCOVERY_JOB, TRAINING_JOB, carry_out_discovery, carry_out_training
from seedtopics.workspace.jobs.machine import measure_machine
from seedtopics.workspace.jobs.model_requests import (
    AWAITED_JOBS,
    EXPLANATION_JOB,
    MAP_JOB,
    REQUEST_HANDLERS,
    SENTIMENT_JOB,
    WORDING_JOB,
)
from seedtopics.workspace.jobs.reasons import REASONS_JOB, find_reasons
from seedtopics.workspace.jobs.requests import answering
from seedtopics.workspace.jobs.upkeep import recover, trim_caches
from seedtopics.workspace.projects import remove_leftovers
from seedtopics.workspace.runs.carrying_out import carry_out_run
from seedtopics.workspace.runs.fitting import WARMING_JOB, warm_up
from seedtopics.workspace.runs.grids import GRID_JOB, fill_grid
from seedtopics.workspace.runs.second_opinion import OPINION_JOB, take_second_opinion
from seedtopics.workspace.runs.starting import TAG_JOB
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job

HANDLERS: dict[str, Callable[[Workspace, Job, OnProgress], None]] = {
    TAG_JOB: carry_out_run,
    GRID_JOB: fill_grid,
    WARMING_JOB: warm_up,
    OPINION_JOB: take_second_opinion,
    **REQUEST_HANDLERS,
    TRIAL_JOB: answering(carry_out_trial),
    REASONS_JOB: answering(find_reasons),
    DISCOVERY_JOB: carry_out_discovery,
    TRAINING_JOB: carry_out_training,
}
# Somebody is waiting for an explanation, so any job pauses for one. The two slowest pause for all quicker kinds.
_QUICK = [kind for kind in HANDLERS if kind not in (SENTIMENT_JOB, TRAINING_JOB, OPINION_JOB)]
_PAUSES_FOR = {EXPLANATION_JOB: [], WORDING_JOB: [], SENTIMENT_JOB: _QUICK, TRAINING_JOB: [*_QUICK, SENTIMENT_JOB]}
# Nobody waits for this one.
_PAUSES_FOR[OPINION_JOB] = [*_QUICK, SENTIMENT_JOB]
_MODULE = "seedtopics.workspace.jobs.worker"
_READY = "Ready for jobs."
_IDLE_SECONDS = 0.1
_SECONDS_BETWEEN_TRIES = 1

Result = TypeVar("Result")


class WorkerProcess:
    """The server's handle on its worker."""

    def __init__(self, home: Path) -> None:
        self._home, self._log = home, home / "worker.log"
        self._lock, self._log_start = threading.Lock(), 0
        self.process: subprocess.Popen[bytes] | None = None

    def keep_running(self) -> None:
        with self._lock:
            if self.process is not None and self.process.poll() is None:
                return
            if self.process is not None and (cause := self._why_it_never_started(self.process.returncode)):
                message = f"The models could not be started. {cause} Then run again; {self._log} has more."
                queue.fail_all(Workspace(self._home), message)
            command = [sys.executable, "-P", "-X", "utf8", "-m", _MODULE, str(self._home), str(os.getpid())]
            with self._log.open("ab") as log:
                self._log_start = log.tell()
                self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def _why_it_never_started(self, status: int) -> str | None:
        """Return why the worker never got ready, or None if it died later, when the next one can take over.

        A crash in a library leaves only its status.
        """
        with self._log.open("a+b") as log:
            log.seek(self._log_start)
            lines = log.read().decode(errors="replace").strip().splitlines()
        if _READY in lines:
            return None
        if status == 1 and lines:
            return f"{lines[-1].rstrip('.')}."
        return f"Their process crashed with status {status}; close other programs, or install seedtopics again."


def _run_aside(workspace: Workspace, job: Job) -> None:
    """Run a job while another pauses. That may be in the middle of a fit, whose random numbers must be left alone."""
    from seedtopics.pretrained.hardware import best_hardware
    from seedtopics.pretrained.training import random_seed

    with random_seed(0, best_hardware()):
        run_job(workspace, job)


def run_job(workspace: Workspace, job: Job) -> None:
    """Carry out a job, and record how it ended."""

    def meanwhile() -> None:
        while urgent := queue.take_next(workspace, _PAUSES_FOR.get(job.kind, AWAITED_JOBS)):
            _run_aside(workspace, urgent)

    state, error = "failed", None
    try:
        with connecting(partial(_connection, workspace, job)):
            HANDLERS[job.kind](workspace, job, queue.JobReporter(workspace, job.id, meanwhile=meanwhile))
        state = "done"
    except queue.CancelledError:
        state = "cancelled"
    except Exception as problem:
        if (error := describe(problem)) is None:
            logging.exception("Job %s failed", job.id)
            error = f"The run failed with an unexpected {type(problem).__name__}; see {workspace.home / 'worker.log'}."
    _when_there_is_room(partial(queue.finish, workspace, job.id, state, error))
    remove_leftovers(workspace, job.project_id)


def _connection(workspace: Workspace, job: Job) -> Connection:
    """Return the chat model that a job may use. One that starts because a page was opened may not send a whole file."""
    if job.kind in (GRID_JOB, WARMING_JOB, MAP_JOB):
        raise SeedtopicsError("The chat model's answers for this run are not on this machine; tag the texts again.")
    return required_connection(workspace, job.project_id)


def _when_there_is_room(write: Callable[[], Result]) -> Result:
    """Retry a write until the disk has room, since not even a failure can be recorded. The pages say it is full."""
    while True:
        try:
            return write()
        except OSError:
            time.sleep(_SECONDS_BETWEEN_TRIES)


def _serve(home: Path) -> None:
    collect_less_often()
    workspace = Workspace(home)
    # With two servers on one home, the second's worker waits here as a standby.
    with FileLock(home / "worker.lock"):
        _when_there_is_room(partial(recover, workspace))
        # Torch loads while the analyst is still choosing a file.
        importlib.import_module("seedtopics.tagging.tagger")
        _when_there_is_room(partial(measure_machine, home))
        logging.warning(_READY)
        while True:
            if job := _when_there_is_room(partial(queue.take_next, workspace)):
                run_job(workspace, job)
                trim_caches(workspace)
            else:
                time.sleep(_IDLE_SECONDS)


def _exit_with(server: int) -> None:
    try:
        process = psutil.Process(server)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_IDLE_SECONDS)
    finally:
        os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_exit_with, args=[int(sys.argv[2])], daemon=True).start()
    logging.basicConfig(format="%(message)s")
    try:
        _serve(Path(sys.argv[1]))
    except Exception as problem:
        logging.exception("The worker stopped")
        # The server shows the log's last line.
        sys.exit(" ".join((describe(problem) or f"{type(problem).__name__}: {problem}").split()))
