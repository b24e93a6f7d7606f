"""Reading what an earlier release stored."""

from collections.abc import Callable, Sequence
from typing import Any

from seedtopics.errors import SeedtopicsError

# Changes a stored description of one version, in place, into the next version's.
Upgrade = Callable[[dict[str, Any]], None]


def check_version(version: int, newest: int) -> None:
    if version > newest:
        raise SeedtopicsError(
            f"it has format version {version}, and this release reads up to {newest}; upgrade seedtopics"
        )
    if version not in range(1, newest + 1):
        raise ValueError(f"there is no format version {version}")


def upgrade(stored: dict[str, Any], steps: Sequence[Upgrade]) -> None:
    """Bring it to the newest version, one at a time. The first step starts from version 1."""
    check_version(stored["format_version"], len(steps) + 1)
    for step in steps[stored["format_version"] - 1 :]:
        step(stored)
        stored["format_version"] += 1
