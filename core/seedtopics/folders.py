"""Where things live on disk, and writing there without leaving half a result."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
