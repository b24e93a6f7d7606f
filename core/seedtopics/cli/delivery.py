"""Getting a command's result onto the disk: trying the place before the work, and finding another after it."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder


def check_writable(path: Path) -> None:
    """It leaves nothing behind. On Windows, a file that Excel has open cannot be opened for writing."""
    try:
        if path.exists():
            path.open("rb+").close()
        TemporaryFile(dir=next(folder for folder in path.resolve().parents if folder.exists())).close()
    except OSError as error:
        raise SeedtopicsError(
            f"{_refusal(path, error)}; close it if it is open in Excel or another program, or choose another place."
        ) from error


def deliver(path: Path, write: Callable[[Path], object]) -> None:
    """If the place has become unwritable, the result goes beside it or into the home folder; the error says where."""
    try:
        write(path)
    except OSError as error:
        for folder in (path.parent, home_folder() / "rescued"):
            with suppress(OSError):
                names = (folder / f"{path.stem} ({number}){path.suffix}" for number in count(2))
                write(spare := next(name for name in names if not name.exists()))
                raise SeedtopicsError(f"{_refusal(path, error)}, so the result is in “{spare}” instead.") from error
        raise


def _refusal(path: Path, error: OSError) -> str:
    return f"Could not use “{path}” ({error.strerror or error})"
