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
_VERSION = 2
_DEFAULT_GIGABYTES = "5"
# A folder that the user chose may hold files that are not ours.
_CACHED_FILES = f"**/{'[0-9a-f]' * 32}.*"
_SUFFIXES = (".safetensors", ".log")
_RECORD = np.dtype([("id", "<i8"), ("value", "<f4"), ("check", "<u4")])
_TRIMS_A_FILL = 50
# The stage of a chat model's answers. They are small, and cost money or hours, so they are never trimmed.
PAID_FOR = "chat answers"


def content_key(*inputs: object) -> str:
    """Return a key for what can be computed again. Nothing lasting may be named by it: it changes between releases."""
    return content_hash(_VERSION, inputs)


def cache_cap() -> float:
    """Return how many bytes the caches of one home folder may hold."""
    typed = os.environ.get("SEEDTOPICS_CACHE_GB") or _DEFAULT_GIGABYTES
    with suppress(ValueError):
        if float(typed) > 0:
            return float(typed) * 1e9
    raise SeedtopicsError(f"SEEDTOPICS_CACHE_GB is “{typed}”; set it to a number above 0, such as 2.5.")


def trim(paths: Iterable[Path], most_bytes: float) -> None:
    """Remove the cached files that were used longest ago until the rest fit. The latest always stays."""
    found = {}
    for path in (path for path in paths if path.suffix in _SUFFIXES and path.parent.name != PAID_FOR):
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

    @property
    def keeps_anything(self) -> bool:
        return self._folder is not None

    def get(self, stage: str, key: str) -> Arrays | None:
        """Return the stored arrays, or None if they are missing or damaged."""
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
            size = scratch.write_bytes(save({**contiguous, "checksum": checksum}))
        self._grown_by(size)

    def look_up(self, stage: str, key: str, ids: np.ndarray) -> np.ndarray:
        """Return the number that was appended under each id, or NaN where there is none or it is damaged."""
        data = b""
        if self._folder:
            with suppress(OSError):
                data = (path := self._folder / stage / f"{key}.log").read_bytes()
                os.utime(path)
        records = np.frombuffer(data, _RECORD, len(data) // _RECORD.itemsize)
        records = records[np.isin(records["id"], ids)]
        whole = records[records["check"] == _check(records)]
        known = dict(zip(whole["id"].tolist(), whole["value"].tolist(), strict=True))
        return np.array([known.get(id, np.nan) for id in ids.tolist()], np.float32)

    def append(self, stage: str, key: str, ids: np.ndarray, values: np.ndarray) -> None:
        """Add numbers by id, without writing the earlier ones again."""
        if self._folder is None:
            return
        records = np.zeros(len(ids), _RECORD)
        records["id"], records["value"] = ids, values
        records["check"] = _check(records)
        (self._folder / stage).mkdir(parents=True, exist_ok=True)
        with (self._folder / stage / f"{key}.log").open("ab") as log:
            # A killed writer may have left part of a record, which would put all later ones out of step.
            size = log.write(bytes(-log.tell() % _RECORD.itemsize) + records.tobytes())
        self._grown_by(size)

    def stored_keys(self, stage: str) -> list[str]:
        return sorted(path.stem for path in (self._folder / stage).glob("*.safetensors")) if self._folder else []

    def remember(self, stage: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
        arrays = self.get(stage, key)
        if arrays is None:
            arrays = compute()
            self.put(stage, key, arrays)
        return arrays

    def _grown_by(self, size: int) -> None:
        self._added_since_trim += size
        if self._folder and self._added_since_trim > self._most_bytes / _TRIMS_A_FILL:
            self._added_since_trim = 0
            trim(self._folder.glob(_CACHED_FILES), self._most_bytes)


def _check(records: np.ndarray) -> np.ndarray:
    return records["id"].astype("<u4") ^ (records["id"] >> 32).astype("<u4") ^ ~records["value"].view("<u4")
