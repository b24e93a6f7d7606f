"""The errors that reach users."""

import errno


class SeedtopicsError(ValueError):
    """A problem that the user can put right. The message says what is wrong and what to do."""


def describe_os_error(error: OSError) -> str:
    """A failed read or write, as a sentence."""
    if error.errno == errno.ENOSPC:
        return "The disk is full; free some space, and try again. What was saved before is whole."
    place = f" “{error.filename}”" if error.filename else " a file"
    return f"Could not use{place} ({error.strerror or error}); check the path, its permissions and the free space."
