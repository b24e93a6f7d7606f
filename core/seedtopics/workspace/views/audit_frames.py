"""Which files an audit was drawn from. A file is known by a mark of its texts, which outlives uploading it again."""

from collections.abc import Sequence

import numpy as np

from seedtopics.checks.answers import AUDIT, Check
from seedtopics.workspace.store.schema import DataFile
from seedtopics.workspace.views.results import RunResult

# A random sample can well miss files that it would have drawn fewer texts from than this.
_EASILY_MISSED = 3


def audit_frames(result: RunResult, files: Sequence[DataFile], checks: Sequence[Check]) -> np.ndarray:
    """As (frames, files): each set of the run's files that a check was drawn from. `files` are in the run's order."""

    def frame(check: Check) -> tuple[bool, ...]:
        if check.drawn_from is None:
            return tuple(check.given_at is None or file.created_at <= check.given_at for file in files)
        return tuple(mark in check.drawn_from for mark in result.file_marks)

    frames = {frame(check) for check in checks if check.queue == AUDIT}
    return np.array(sorted(frames), dtype=bool).reshape(len(frames), len(files))


def likely_frame(result: RunResult, checks: Sequence[Check]) -> list[str]:
    """For an audit from elsewhere: the marks of the files from the first that has one of its texts to the last."""
    sizes, keys = np.array([len(table.frame) for table in result.tables.values()]), result.tags.keys
    distinct, firsts = np.unique(keys, return_index=True)
    drawn = firsts[np.isin(distinct, [check.key for check in checks if check.queue == AUDIT])]
    if not len(drawn):
        return []
    start, last = np.searchsorted(sizes.cumsum(), [drawn.min(), drawn.max()], side="right")
    expected = sizes * len(drawn) / sizes[start : last + 1].sum()
    start = 0 if expected[:start].sum() < _EASILY_MISSED else start
    return result.file_marks[start : None if expected[last + 1 :].sum() < _EASILY_MISSED else last + 1]
