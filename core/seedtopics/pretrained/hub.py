"""Finding a pretrained model on disk, and downloading it with progress when it isn't there."""

import errno
import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError, HTTPError
from safetensors import SafetensorError
from tqdm import tqdm
from transformers.utils import logging as transformers_logging

from seedtopics.cache import content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress, Progress

_WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
_OLDER_WEIGHTS = "pytorch_model.bin"
_WANTED = ["*.json", "*.txt", "*.model", "model*.safetensors", _OLDER_WEIGHTS]
_UNWANTED = ["onnx/*", "openvino/*"]


def model_folder(name: str, on_progress: OnProgress, older_weights: bool = False) -> Path:
    """A local folder as it is, or a Hugging Face model's. A model that is cached makes no request.

    With `older_weights`, a model that has no safetensors is downloaded in torch's own format.
    """
    accepted = (*_WEIGHTS, _OLDER_WEIGHTS) if older_weights else _WEIGHTS
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser().resolve()
    try:
        for weights in accepted:
            if isinstance(cached := try_to_load_from_cache(name, weights), str):
                return Path(cached).parent
        return _download(name, accepted, on_progress)
    except HFValidationError as error:
        raise SeedtopicsError(f"“{name}” is neither a folder nor a Hugging Face model's name; check it.") from error


def _download(name: str, accepted: tuple[str, ...], on_progress: OnProgress) -> Path:
    finished = 0

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: float = 1) -> None:
            self.n += n
            on_progress(Progress(step, min(total, finished + int(self.n)), total))

    try:
        with _quiet_hub():
            listed = snapshot_download(
                name, allow_patterns=_WANTED, ignore_patterns=_UNWANTED, dry_run=True, tqdm_class=_Silent
            )
            if any(file.filename in _WEIGHTS for file in listed):
                listed = [file for file in listed if file.filename != _OLDER_WEIGHTS]
            if not any(file.filename in accepted for file in listed):
                raise SeedtopicsError(f"The model “{name}” has no safetensors weights; choose one that has.")
            total = sum(file.file_size or 0 for file in listed)
            step = f"Downloading {name} ({total / 1e6:,.0f} MB, once)"
            # The file that marks a model as cached comes last, so that a broken download is picked up again.
            for file in sorted(listed, key=lambda file: file.filename in accepted):
                on_progress(Progress(step, finished, total))
                path = hf_hub_download(name, file.filename, tqdm_class=Reporter)
                finished += file.file_size or 0
    except (OSError, HTTPError) as error:
        raise SeedtopicsError(
            f"Could not download the model “{name}”; check its name, the connection and the free space, or fetch it "
            f"elsewhere with “hf download {name} --local-dir FOLDER” and give that folder in its place "
            "(--encoder, --entailment-model or --model, or under Advanced in the app)."
        ) from error
    on_progress(Progress(step, total, total))
    return Path(path).parent


class _Silent(tqdm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, total=options.get("total"), file=io.StringIO())


@contextmanager
def _quiet_hub() -> Iterator[None]:
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def folder_identity(folder: Path) -> str:
    """Changes whenever the model in a folder does, so that its cached outputs are not reused."""
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return content_key(str(folder), [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Load quietly, and explain a folder that holds no usable model."""
    try:
        with _quiet_transformers():
            yield
    except (OSError, ValueError, SafetensorError, UnpicklingError) as error:
        raise SeedtopicsError(
            f"The folder “{folder}” holds no model that can be loaded; "
            "it needs config.json, model.safetensors and the tokenizer's files."
        ) from error


@contextmanager
def saving() -> Iterator[None]:
    """Save quietly. safetensors has an error of its own for a failed write, which becomes the usual one."""
    try:
        with _quiet_transformers():
            yield
    except SafetensorError as error:
        number = re.search(r"os error (\d+)", str(error))
        raise OSError(int(number[1]) if number else errno.EIO, str(error)) from error


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    verbosity, bars = transformers_logging.get_verbosity(), transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        if bars:
            transformers_logging.enable_progress_bar()
