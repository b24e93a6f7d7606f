"""Reading a model's folder, which is untrusted and may be incomplete, and writing one."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging as transformers_logging

from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.hardware import needing_memory


def load_config(folder: Path) -> Any:
    with _loading(folder):
        return AutoConfig.from_pretrained(folder, trust_remote_code=False)


def load_tokenizer(folder: Path) -> Any:
    with _loading(folder):
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    # Without its files, transformers makes a tokenizer of control tokens alone, which knows no word.
    if not any(map(str.isalnum, "".join(tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys()))):
        raise SeedtopicsError(
            f"The folder “{folder}” lacks the tokenizer's files, such as tokenizer.json; copy in all the model's files."
        )
    return tokenizer


def load_model(kind: Any, folder: Path, may_lack: str = "pooler", **options: Any) -> Any:
    """`kind` is one of transformers' Auto classes. Weights whose names hold `may_lack` may be left random."""
    with _loading(folder):
        # By default, a model that changes mode on a GPU fetches native kernels from the Hub.
        model, report = kind.from_pretrained(
            folder, trust_remote_code=False, use_kernels=False, output_loading_info=True, **options
        )
    if lacking := sorted(name for name in report["missing_keys"] if may_lack not in name):
        raise SeedtopicsError(
            f"The model in “{folder}” lacks weights that this step needs, such as {lacking[0]}; "
            "copy it again, or choose one of the right kind."
        )
    return model


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    """Load quietly, and explain a folder that holds no usable model."""
    with needing_memory():
        try:
            with _quiet_transformers():
                yield
        except (OSError, ValueError, RecursionError, SafetensorError, UnpicklingError) as error:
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
