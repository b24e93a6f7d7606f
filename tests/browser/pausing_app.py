"""The app with no worker. Teach and Tune wait for an active run to end, just after they have read the last one.

They say so by making the file `paused` in the working folder.
"""

import sys
import time
from pathlib import Path

from seedtopics.cli import main
from seedtopics.widgets.common.components import Inbox
from seedtopics.widgets.common.projects import current_question
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.jobs.worker import WorkerProcess
from seedtopics.workspace.runs.starting import is_running


def pause_before(method, component):
    def paused(inbox, argument):
        if inbox is Inbox.of(component) and is_running(workspace(), question_id := current_question().id):
            Path("paused").touch()
            while is_running(workspace(), question_id):
                time.sleep(0.02)
        method(inbox, argument)

    return paused


if __name__ == "__main__":
    Inbox.mount, Inbox.open = pause_before(Inbox.mount, "question_card"), pause_before(Inbox.open, "tuner")
    WorkerProcess.keep_running = lambda self: None
    sys.exit(main(sys.argv[1:]))
