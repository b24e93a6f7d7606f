"""Finding a pretrained model on disk, and downloading it with progress when it isn't there."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_download, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError
from tqdm import tqdm

from seedtopics.cache import content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.defaults import COMMIT, REVISIONS
from seedtopics.progress import OnProgress, Progress

_WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
_OLDER_WEIGHTS = "pytorch_model.bin"
_WANTED = ["*.json", "*.txt", "*.model", "model*.safetensors", _OLDER_WEIGHTS]
_UNWANTED = ["onnx/*", "openvino/*"]


def model_folder(name: str, on_progress: OnProgress, older_weights: bool = False, revision: str | None = None) -> Path:
    """A local folder as it is, or a Hugging Face model's. A model that is cached makes no request.

    With `older_weights`, a model that has no safetensors is downloaded in torch's own format.
    """
    accepted, revision = (*_WEIGHTS, _OLDER_WEIGHTS) if older_weights else _WEIGHTS, revision or REVISIONS.get(name)
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser().resolve()
    try:
        for weights in accepted:
            if isinstance(cached := try_to_load_from_cache(name, weights, revision=revision), str):
                return Path(cached).parent
        return _download(name, revision, accepted, on_progress)
    except HFValidationError as error:
        raise SeedtopicsError(f"“{name}” is neither a folder nor a Hugging Face model's name; check it.") from error


def revision_of(folder: Path) -> str | None:
    """The commit that a downloaded model came from. A folder of the user's own has none."""
    is_downloaded = folder.parent.name == "snapshots" and COMMIT.fullmatch(folder.name)
    return folder.name if is_downloaded else None


def _download(name: str, revision: str | None, accepted: tuple[str, ...], on_progress: OnProgress) -> Path:
    finished, is_reporting = 0, False

    def report(done: int) -> None:
        """What the callback raises is a cancellation, not a failed download."""
        nonlocal is_reporting
        is_reporting = True
        on_progress(Progress(step, min(total, done), total))
        is_reporting = False

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: float = 1) -> None:
            self.n += n
            report(finished + int(self.n))

    try:
        with _plain_hub():
            wanted: dict[str, Any] = {"allow_patterns": _WANTED, "ignore_patterns": _UNWANTED}
            listed = snapshot_download(name, revision=revision, dry_run=True, tqdm_class=_Silent, **wanted)
            if any(file.filename in _WEIGHTS for file in listed):
                listed = [file for file in listed if file.filename != _OLDER_WEIGHTS]
            if not any(file.filename in accepted for file in listed):
                raise SeedtopicsError(f"The model “{name}” has no safetensors weights; choose one that has.")
            total = sum(file.file_size or 0 for file in listed)
            step = f"Downloading {name} ({total / 1e6:,.0f} MB, once)"
            # The file that marks a model as cached comes last, so that a broken download is picked up again.
            for file in sorted(listed, key=lambda file: file.filename in accepted):
                report(finished)
                path = hf_hub_download(name, file.filename, revision=revision, tqdm_class=Reporter)
                finished += file.file_size or 0
    # A proxy, a certificate and a server each fail in their own way.
    except Exception as error:
        if is_reporting or isinstance(error, SeedtopicsError | HFValidationError):
            raise
        command = f"hf download {name} --local-dir FOLDER" + (f" --revision {revision}" if revision else "")
        raise SeedtopicsError(
            f"Could not download the model “{name}”; check its name, the connection, any proxy and the free space, or "
            f"fetch it elsewhere with “{command}” and give that folder in its place "
            "(--encoder, --entailment-model or --model, or under Advanced in the app)."
        ) from error
    report(total)
    return Path(path).parent


class _Silent(tqdm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, total=options.get("total"), file=io.StringIO())


@contextmanager
def _plain_hub() -> Iterator[None]:
    """Quiet, and over HTTP. Xet, the default, raises errors of its own and swallows a callback's cancellation."""
    logger = logging.getLogger("huggingface_hub")
    level, without_xet = logger.level, constants.HF_HUB_DISABLE_XET
    logger.setLevel(logging.ERROR)
    constants.HF_HUB_DISABLE_XET = True
    try:
        yield
    finally:
        logger.setLevel(level)
        constants.HF_HUB_DISABLE_XET = without_xet


def folder_identity(folder: Path) -> str:
    """Changes whenever the model in a folder does, so that its cached outputs are not reused."""
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return content_key(str(folder), [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
