"""The errors that reach users."""

from pydantic import ValidationError


class SeedtopicsError(ValueError):
    """A problem that the user can put right. The message says what is wrong and what to do."""


def describe_invalid(error: ValidationError) -> str:
    """The first of pydantic's complaints, as a clause."""
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].lower()}".removeprefix(": ")


def describe_os_error(error: OSError) -> str:
    """A failed read or write, as a sentence."""
    place = f" “{error.filename}”" if error.filename else " a file"
    return f"Could not use{place} ({error.strerror or error}); check the path, its permissions and the free space."
