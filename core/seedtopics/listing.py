"""Lists of names in a sentence."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int | None = None, last: str = "and") -> str:
    """Return "a, b and c". A list that is longer than `most` by two or more ends in "and 4 more"."""
    if most is not None and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def quoted(names: Sequence[str], most: int | None = None) -> str:
    """Return `listed` names in quotation marks, since a topic's name may have an "and" of its own."""
    return listed([f"“{name}”" for name in names], most)
