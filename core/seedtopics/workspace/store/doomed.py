"""Marks on what is being deleted, so that the next start can finish what a killed process began.

A mark is made, and judged, inside a transaction: it counts only if its row is gone. It is an empty file, which a full
disk has room for.
"""

from collections.abc import Iterator
from pathlib import Path

_SUFFIX = ".doomed"


def mark_doomed(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    _mark(path).touch()


def unmark(path: Path) -> None:
    _mark(path).unlink(missing_ok=True)


def doomed(folder: Path) -> Iterator[Path]:
    return (mark.with_suffix("") for mark in list(folder.glob(f"*{_SUFFIX}")))


def _mark(path: Path) -> Path:
    return path.with_name(path.name + _SUFFIX)
