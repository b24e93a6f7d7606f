"""Tagging a file's parts on a Dask cluster."""

import threading
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from importlib.metadata import version
from itertools import islice
from typing import TYPE_CHECKING, Any

from seedtopics.cache import Arrays, Cache
from seedtopics.errors import SeedtopicsError
from seedtopics.hashing import content_hash
from seedtopics.progress import OnProgress, Progress, ignore_progress
from seedtopics.tagging.bulk.parts import STEP, Part, tag_part
from seedtopics.tagging.saving import ModelFiles

if TYPE_CHECKING:
    from seedtopics.tagging.model import Model

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS = 10, 120
_PARTS_A_WORKER = 2

# A worker's model, by the key of its description. A tokenizer serves one thread at a time.
_loaded: dict[str, "Model"] = {}
_lock = threading.Lock()


def tag_on_cluster(
    address: str, files: ModelFiles, evidence: bool, parts: Iterable[Part], on_progress: OnProgress
) -> Iterator[tuple[str, Arrays]]:
    """`bulk.TagParts`. Only a few parts are out at a time, and Dask gives a dead worker's to another."""
    with _connect(address) as client:
        from distributed import KilledWorker, as_completed

        waiting, running = iter(parts), as_completed(loop=client.loop)
        try:
            on_progress(Progress("Waiting for a worker", 0, 1))
            client.wait_for_workers(1, _FIRST_WORKER_SECONDS)
            on_progress(Progress(STEP, 0, 0))
            while True:
                room = _PARTS_A_WORKER * max(1, len(client.nthreads())) - running.count()
                running.update([_submit(client, files, evidence, part) for part in islice(waiting, max(0, room))])
                if running.is_empty():
                    return
                yield next(running).result()
        except (KilledWorker, CancelledError, OSError, ImportError) as error:
            raise SeedtopicsError(
                f"The cluster at “{address}” could not do the work ({type(error).__name__}); check that it has workers "
                "with seedtopics and 2 GB of memory each, and run the same command again to go on."
            ) from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise SeedtopicsError(
            '--cluster needs Dask; in the seedtopics folder, run: pip install ".[cluster]"'
        ) from error
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SeedtopicsError(
            f"No Dask scheduler answers at “{address}”; start one, and give its address as tcp://HOST:PORT."
        ) from error


def _submit(client: Any, files: ModelFiles, evidence: bool, part: Part) -> Any:
    # The model goes with each part: it is the smaller of the two, and a worker that joins late needs no setting up.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_tag, _Sealed(version("seedtopics"), files, evidence, part), pure=False)


class _Sealed:
    """One task's inputs. Dask would search a plain list of texts for the names of other tasks."""

    def __init__(self, release: str, files: ModelFiles, evidence: bool, part: Part) -> None:
        self.release, self.files, self.evidence, self.part = release, files, evidence, part


def _tag(task: _Sealed) -> tuple[str, Arrays]:
    if task.release != version("seedtopics"):
        raise SeedtopicsError(f"A worker has seedtopics {version('seedtopics')}; install {task.release} on every one.")
    with _lock:
        if (key := content_hash(task.files.description)) not in _loaded:
            _loaded.clear()
            _loaded[key] = task.files.load()
        texts = task.part.texts
        return task.part.key, tag_part(_loaded[key], task.files, texts, task.evidence, Cache(None), ignore_progress)
