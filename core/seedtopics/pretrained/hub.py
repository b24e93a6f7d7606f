"""Find a pretrained model on disk, or download it with progress."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from huggingface_hub import constants, snapshot_download
from huggingface_hub.errors import HFValidationError
from tqdm import tqdm

from seedtopics.cache import content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.defaults import COMMIT, REVISIONS
from seedtopics.progress import OnProgress, Progress

_WANTED = ["*.json", "*.txt", "*.model"]


def model_folder(name: str, on_progress: OnProgress, older_weights: bool = False, revision: str | None = None) -> Path:
    """Return a local folder as it is, or a Hugging Face model's. A model that is cached makes no request.

    With `older_weights`, a model that has no safetensors is downloaded in torch's own format.
    """
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser().resolve()
    formats = ["model*.safetensors", "pytorch_model.bin"] if older_weights else ["model*.safetensors"]
    snapshot = partial(_snapshot, name, revision or REVISIONS.get(name), on_progress)
    for weights in formats:
        # The library refuses a cached folder whose download was broken off.
        with suppress(SeedtopicsError):
            if any((folder := snapshot(weights, cached=True)).glob(weights)):
                return folder
    for weights in formats:
        if any((folder := snapshot(weights, cached=False)).glob(weights)):
            return folder
    raise SeedtopicsError(f"The model “{name}” has no safetensors weights within reach; choose one that has.")


def _snapshot(name: str, revision: str | None, on_progress: OnProgress, weights: str, cached: bool) -> Path:
    """Call `snapshot_download` quietly, with our progress and our errors."""
    stops: list[BaseException] = []

    class Bar(tqdm):
        def update(self, n: int = 1) -> None:
            self.n += n
            # The total grows as each file begins. Below a megabyte it is the first small files', or a count of files.
            if self.total >= 1e6 and not stops:
                try:
                    on_progress(Progress(f"Downloading {name} ({self.total / 1e6:,.0f} MB, once)", self.n, self.total))
                except BaseException as stop:
                    stops.append(stop)
            if stops:
                raise stops[0]

    files: dict[str, Any] = {"allow_patterns": [*_WANTED, weights], "ignore_patterns": ["onnx/*", "openvino/*"]}
    download = partial(snapshot_download, name, revision=revision, local_files_only=cached, max_workers=1, **files)
    logger = logging.getLogger("huggingface_hub")
    level, without_xet = logger.level, constants.HF_HUB_DISABLE_XET
    logger.setLevel(logging.ERROR)
    # Xet, the default transport, swallows a cancellation.
    constants.HF_HUB_DISABLE_XET = True
    # Called in this thread, the library would finish a file of gigabytes before it heeded Ctrl-C.
    with ThreadPoolExecutor(1) as pool:
        try:
            return Path(pool.submit(download, tqdm_class=partial(Bar, disable=True)).result())
        except KeyboardInterrupt as stop:
            stops.append(stop)
            raise
        except HFValidationError as error:
            raise SeedtopicsError(f"“{name}” is neither a folder nor a Hugging Face model's name; check it.") from error
        # A proxy, a certificate and a server each fail in their own way.
        except Exception as error:
            if stops:
                raise
            command = f"hf download {name} --cache-dir FOLDER" + (f" --revision {revision}" if revision else "")
            raise SeedtopicsError(
                f"Could not download the model “{name}”; check its name, the connection, any proxy and the free space, "
                f"or fetch it elsewhere with “{command}” and copy that folder's contents into "
                f"“{constants.HF_HUB_CACHE}”."
            ) from error
        finally:
            logger.setLevel(level)
            constants.HF_HUB_DISABLE_XET = without_xet


def revision_of(folder: Path) -> str | None:
    """Return the commit that a downloaded model came from. A folder of the user's own has none."""
    is_downloaded = folder.parent.name == "snapshots" and COMMIT.fullmatch(folder.name)
    return folder.name if is_downloaded else None


def folder_identity(folder: Path) -> str:
    """Return a key that changes whenever the model in a folder does, so that its cached outputs are not reused."""
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return content_key(str(folder), [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
