"""Which files an audit was drawn from. A file is known by a mark of its texts, which outlives uploading it again."""

from collections.abc import Sequence

import numpy as np

from seedtopics.checks.answers import AUDIT, Check
from seedtopics.rows.tagged import TaggedRows

# A random sample can well miss files that it would have drawn fewer texts from than this.
_EASILY_MISSED = 3


def audit_frames(rows: TaggedRows, checks: Sequence[Check]) -> np.ndarray:
    """Return each set of files that a check was drawn from, as (frames, files)."""

    def frame(check: Check) -> tuple[bool, ...]:
        if check.drawn_from is None:
            return tuple(check.given_at is None or file.added_at <= check.given_at for file in rows.files)
        marks = zip(rows.file_marks, rows.earlier_marks or rows.file_marks, strict=True)
        return tuple(mark in check.drawn_from or earlier in check.drawn_from for mark, earlier in marks)

    frames = {frame(check) for check in checks if check.queue == AUDIT}
    return np.array(sorted(frames), dtype=bool).reshape(len(frames), len(rows.files))


def likely_frame(rows: TaggedRows, checks: Sequence[Check]) -> list[str]:
    """Return the marks of the files from the first that has a text of an imported audit to the last that has one."""
    sizes, keys = np.array([len(file) for file in rows.files]), rows.tags.keys
    distinct, firsts = np.unique(keys, return_index=True)
    drawn = firsts[np.isin(distinct, [check.key for check in checks if check.queue == AUDIT])]
    if not len(drawn):
        return []
    start, last = np.searchsorted(sizes.cumsum(), [drawn.min(), drawn.max()], side="right")
    expected = sizes * len(drawn) / sizes[start : last + 1].sum()
    start = 0 if expected[:start].sum() < _EASILY_MISSED else start
    return rows.file_marks[start : None if expected[last + 1 :].sum() < _EASILY_MISSED else last + 1]
