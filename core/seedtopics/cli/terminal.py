"""Progress bars and notes, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from seedtopics.progress import OnProgress, Progress

_BAR = "{desc}: {percentage:3.0f}%|{bar:24}| {remaining} left"


def note(*messages: str) -> None:
    for message in messages:
        tqdm.write(message, file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[OnProgress]:
    """Yield a callback that shows a bar for each step on a terminal, and a line for each step in a log."""
    step, bar = "", tqdm(disable=True)

    def show(progress: Progress) -> None:
        nonlocal step, bar
        if progress.step != step:
            bar.close()
            step = progress.step
            shape = _BAR if progress.total > 1 else "{desc}…"
            bar = tqdm(
                desc=step, total=progress.total, initial=progress.done, bar_format=shape, leave=False, disable=None
            )
            if bar.disable:
                note(f"{step}…")
        bar.update(progress.done - bar.n)

    try:
        yield show
    finally:
        bar.close()
