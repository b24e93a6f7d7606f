"""Where things live on disk, and writing there without leaving half a result."""

import glob
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

UNFINISHED = "unfinished"
# A scratch file's name must fit wherever the file's own does.
_SCRATCH_LETTERS = 50
_SECONDS_TO_RESUME = 30 * 24 * 3600


def home_folder() -> Path:
    """The folder for the database, runs and caches."""
    from platformdirs import user_data_path

    chosen = os.environ.get("SEEDTOPICS_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("seedtopics", appauthor=False)


def web_folder() -> Path:
    """The folder with app.py, pages/ and assets/: inside a wheel's package, or the root of a checkout."""
    package = Path(__file__).resolve().parent
    return package / "web" if (package / "web").is_dir() else package.parents[1]


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a scratch file, which replaces `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned(path.parent, f".{glob.escape(name := path.name[:_SCRATCH_LETTERS])}.*")
    scratch = path.with_name(f".{name}.{os.getpid()}-{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        # Without this, a power cut could leave the new name on an empty file.
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        if str(error.filename) == str(scratch):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def unfinished_folder(owner: Path, name: str) -> Path:
    """For work that a stop interrupts and the next try takes up. It lies outside the caches, which are trimmed.

    Whatever else the owner has left there untouched for a month is taken to be given up, and goes.
    """
    for other in list(owner.glob(f"{UNFINISHED}/*")):
        # Another process may be finishing with it.
        with suppress(OSError):
            touched = max(path.stat().st_mtime for path in [other, *other.rglob("*")])
            if other.name != name and touched < time.time() - _SECONDS_TO_RESUME:
                shutil.rmtree(other)
    return owner / UNFINISHED / name


def remove_abandoned(folder: Path, pattern: str = "**/.*") -> None:
    """Remove the scratch files of processes that were killed while they wrote."""
    from psutil import pid_exists

    for path in list(folder.glob(f"{pattern}.partial")):
        if (writer := re.search(r"\.(\d{1,9})-\w{8}\.partial$", path.name)) and not pid_exists(int(writer[1])):
            path.unlink(missing_ok=True)
