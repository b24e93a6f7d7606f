"""Arrays on disk, keyed by the content of what they were computed from."""

import math
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.hashing import content_hash

Arrays = dict[str, np.ndarray]

# Raise this when a stage computes something else from the same inputs.
_VERSION = 1
_DEFAULT_GIGABYTES = "5"
# A folder that the user chose may hold files that are not ours.
_CACHED_FILES = f"**/{'[0-9a-f]' * 32}.safetensors"
_TRIMS_A_FILL = 50


def content_key(*inputs: object) -> str:
    """For what can be computed again. It changes with the cache's version, so nothing lasting may be named by it."""
    return content_hash(_VERSION, inputs)


def cache_cap() -> float:
    """In bytes."""
    typed = os.environ.get("SEEDTOPICS_CACHE_GB") or _DEFAULT_GIGABYTES
    with suppress(ValueError):
        if float(typed) > 0:
            return float(typed) * 1e9
    raise SeedtopicsError(f"SEEDTOPICS_CACHE_GB is “{typed}”; set it to a number above 0, such as 2.5.")


def trim(paths: Iterable[Path], most_bytes: float) -> None:
    """Remove the files that were used longest ago until the rest fit. The latest always stays."""
    found = {}
    for path in paths:
        # Another process may be trimming too.
        with suppress(OSError):
            found[path] = path.stat()
    excess = sum(about.st_size for about in found.values()) - most_bytes
    for path in sorted(found, key=lambda path: found[path].st_mtime_ns)[:-1]:
        if excess > 0:
            excess -= found[path].st_size
            with suppress(OSError):
                path.unlink()


class Cache:
    """A folder of stage outputs, of about `most_bytes` at most. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None, most_bytes: float | None = None) -> None:
        self._folder, self._most_bytes = folder, most_bytes or cache_cap()
        self._added_since_trim = math.inf

    def get(self, stage: str, key: str) -> Arrays | None:
        """The stored arrays, or None if they are missing or damaged."""
        if self._folder is None:
            return None
        path = self._folder / stage / f"{key}.safetensors"
        try:
            arrays = load(path.read_bytes())
        except (FileNotFoundError, SafetensorError, KeyError, ValueError):
            return None
        with suppress(OSError):
            os.utime(path)
        checksum = arrays.pop("checksum", np.empty(0))
        return arrays if checksum.tobytes() == content_key(arrays).encode() else None

    def put(self, stage: str, key: str, arrays: Arrays) -> None:
        if self._folder is None:
            return
        contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        checksum = np.frombuffer(content_key(contiguous).encode(), dtype=np.uint8)
        with writing(self._folder / stage / f"{key}.safetensors") as scratch:
            self._added_since_trim += scratch.write_bytes(save({**contiguous, "checksum": checksum}))
        if self._added_since_trim > self._most_bytes / _TRIMS_A_FILL:
            self._added_since_trim = 0
            trim(self._folder.glob(_CACHED_FILES), self._most_bytes)

    def stored_keys(self, stage: str) -> list[str]:
        return sorted(path.stem for path in (self._folder / stage).glob("*.safetensors")) if self._folder else []

    def remember(self, stage: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
        arrays = self.get(stage, key)
        if arrays is None:
            arrays = compute()
            self.put(stage, key, arrays)
        return arrays
