"""The `seedtopics` command."""

import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from seedtopics.chat.connection import connecting, from_environment
from seedtopics.cli.arguments import build_parser
from seedtopics.errors import describe
from seedtopics.garbage import collect_less_often


def main(arguments: Sequence[str] | None = None) -> int:
    collect_less_often()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A topic's name may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = build_parser().parse_args(arguments)
        if threading.current_thread() is threading.main_thread():
            # A request to end is taken like Ctrl-C, so that scratch files are removed.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        if home := getattr(options, "home", None):
            os.environ["SEEDTOPICS_HOME"] = str(home.resolve())
        # Imported late, so that --help and mistyped options answer at once.
        command = getattr(import_module(f"seedtopics.cli.{options.module}"), options.command.replace("-", "_"))
        url, model = getattr(options, "llm_url", None), getattr(options, "llm_model", None)
        with connecting(partial(from_environment, url, model)):
            command(options)
    except Exception as error:
        if (message := describe(error)) is None:
            raise
        return _fail(message, 1)
    except KeyboardInterrupt:
        return _fail("Stopped; the same command goes on from what was finished.", 130)
    return 0


def _fail(message: str, status: int) -> int:
    print(message, file=sys.stderr)
    return status
