"""Keeping a long run's memory from creeping up."""

import ctypes
import os
import sys


def keep_memory_level() -> None:
    """Call this before each piece of work. Without it, a million rows take a third more memory than 100,000."""
    # On a CPU, torch keeps a kernel for each of the last 1,024 shapes of batch. It reads these when it makes the first.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "32")
    # glibc holds on to freed memory that lies between blocks in use.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
