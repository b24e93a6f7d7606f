"""Hashes that are the same in every process and every release, so that they may be stored."""

import hashlib
import json

import numpy as np


def fingerprint(text: str) -> int:
    """63 bits."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


def content_hash(*inputs: object) -> str:
    """32 hexadecimal digits, from arrays and anything that JSON can hold."""

    def digest(array: np.ndarray) -> object:
        return [array.shape, str(array.dtype), hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()]

    return hashlib.sha256(json.dumps(inputs, default=digest, sort_keys=True).encode()).hexdigest()[:32]
