"""Adapters: small changes that make a general entailment model a reader of feedback.

The folders beside this file are ours, which reader/train.py has made. Saved models name them, so none may ever change.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from seedtopics.errors import reading

CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
_REMEDY = "copy or train the adapter again"


def adapter_folder(name: str) -> Path | None:
    """Return the folder of one of our adapters, or of the user's own. Any other model has none."""
    folders = Path(__file__).parent / name, Path(name).expanduser()
    return next((folder.resolve() for folder in folders if (folder / WEIGHTS).is_file()), None)


def base_of(adapter: Path) -> tuple[str, str | None]:
    """Return the name and revision of the model that an adapter was trained on."""
    with reading(adapter / CONFIG, _REMEDY):
        config = json.loads((adapter / CONFIG).read_bytes())
        return config["base_model_name_or_path"], config["revision"]


def adapter_identity(adapter: Path) -> str:
    """Return a key from its weights, so that cached verdicts outlive a new install."""
    return hashlib.sha256((adapter / WEIGHTS).read_bytes()).hexdigest()


def merge_adapter(model: Any, adapter: Path) -> Any:
    """Return the model with the adapter added into its weights, so that it reads no slower."""
    from peft import PeftModel

    with reading(adapter / WEIGHTS, _REMEDY):
        return PeftModel.from_pretrained(model, adapter, torch_device="cpu").merge_and_unload()
