"""Arrays on disk, keyed by the content of what they were computed from."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from seedtopics.folders import writing

Arrays = dict[str, np.ndarray]

# Raise this when a stage computes something else from the same inputs.
_VERSION = 1


def content_key(*inputs: object) -> str:
    """A hash of arrays and of anything that JSON can hold."""

    def digest(array: np.ndarray) -> object:
        return [array.shape, str(array.dtype), hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()]

    return hashlib.sha256(json.dumps([_VERSION, inputs], default=digest, sort_keys=True).encode()).hexdigest()[:32]


class Cache:
    """A folder of stage outputs. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def get(self, stage: str, key: str) -> Arrays | None:
        """The stored arrays, or None if they are missing or damaged."""
        if self._folder is None:
            return None
        try:
            arrays = load((self._folder / stage / f"{key}.safetensors").read_bytes())
        except (FileNotFoundError, SafetensorError):
            return None
        checksum = arrays.pop("checksum", np.empty(0))
        return arrays if checksum.tobytes() == content_key(arrays).encode() else None

    def put(self, stage: str, key: str, arrays: Arrays) -> None:
        if self._folder is None:
            return
        contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        checksum = np.frombuffer(content_key(contiguous).encode(), dtype=np.uint8)
        with writing(self._folder / stage / f"{key}.safetensors") as scratch:
            scratch.write_bytes(save({**contiguous, "checksum": checksum}))

    def stored_keys(self, stage: str) -> list[str]:
        return sorted(path.stem for path in (self._folder / stage).glob("*.safetensors")) if self._folder else []

    def remember(self, stage: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
        arrays = self.get(stage, key)
        if arrays is None:
            arrays = compute()
            self.put(stage, key, arrays)
        return arrays
