"""The errors that reach users."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Only CUDA's allocator has an error of its own. MPS, cuBLAS and the CPU raise a plain RuntimeError.
_NO_MEMORY = re.compile(
    "out ?of ?memory|not enough memory|can(no|')t allocate memory|ALLOC_FAILED|invalid buffer size", re.IGNORECASE
)
MEMORY_ADVICE = (
    "close other programs, or choose a smaller preset or model. If the GPU is too small, set SEEDTOPICS_DEVICE to cpu."
)
OUT_OF_MEMORY = f"The work ran out of memory; {MEMORY_ADVICE} Finished stages are reused."


class SeedtopicsError(ValueError):
    """A problem that the user can put right. The message says what is wrong and what to do."""


def damaged(path: Path, remedy: str) -> SeedtopicsError:
    return SeedtopicsError(f"The file “{path}” is damaged; {remedy}.")


@contextmanager
def reading(path: Path, remedy: str) -> Iterator[None]:
    """Around parsing a file that we wrote. Each parser has its own errors for damage; the system's have a number."""
    try:
        yield
    except Exception as error:
        if getattr(error, "errno", None) or is_out_of_memory(error) or isinstance(error, ImportError):
            raise
        raise damaged(path, remedy) from error


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or (
        isinstance(error, RuntimeError) and bool(_NO_MEMORY.search(f"{type(error)} {error}"))
    )


def describe(error: BaseException) -> str | None:
    """What to tell the user, or None if the fault is ours."""
    if isinstance(error, SeedtopicsError):
        return str(error)
    if isinstance(error, OSError):
        return describe_os_error(error)
    if isinstance(error, ImportError):
        return f"A library could not be loaded ({' '.join(str(error).split())}); install seedtopics again."
    return OUT_OF_MEMORY if is_out_of_memory(error) else None


def describe_os_error(error: OSError) -> str:
    """A failed read or write, as a sentence."""
    if error.errno == errno.ENOSPC:
        return "The disk is full; free some space, and try again. What was saved before is whole."
    place = f" “{error.filename}”" if error.filename else " a file"
    return f"Could not use{place} ({error.strerror or error}); check the path, its permissions and the free space."
