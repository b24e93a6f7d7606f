"""A model on disk: JSON and safetensors, in a folder or a zip of one."""

import hashlib
import json
import zipfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import safetensors.torch
import torch

from seedtopics.data.codebook import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.tagging.embedding import Embedding
from seedtopics.tagging.lexicon import Lexicon
from seedtopics.tagging.model import CheckedTexts, Model
from seedtopics.tagging.network import Network
from seedtopics.tagging.settings import Settings

FORMAT_VERSION = 1
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
_EMBEDDING, _CHECKED = "embedding.", "checked."


def save_model(model: Model, codebook: Codebook, folder: Path) -> None:
    """`codebook` gives the analyst's order of the model's topics."""
    tensors = {**model.network.state_dict(), "usage": model.lexicon.usage}
    tensors |= {_EMBEDDING + name: tensor for name, tensor in model.embedding.tensors.items()}
    if model.checked:
        tensors |= {_CHECKED + name: torch.from_numpy(array) for name, array in model.checked._asdict().items()}
    weights = safetensors.torch.save({name: tensor.contiguous().clone() for name, tensor in tensors.items()})
    description = {
        "format_version": FORMAT_VERSION,
        "saved_with": {package: version(package) for package in ("seedtopics", "torch", "transformers")},
        "settings": asdict(model.settings),
        "embedding_shape": [model.network.calibration.layers, model.network.calibration.width],
        "codebook": codebook.to_records(),
        "column_ids": model.codebook.ids,
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "words": model.lexicon.words,
    }
    with writing(folder / DESCRIPTION) as described, writing(folder / WEIGHTS) as weighted:
        weighted.write_bytes(weights)
        described.write_text(json.dumps(description, ensure_ascii=False, indent=1), encoding="utf-8")


def load_model(path: Path, encoder: str | None = None) -> tuple[Model, Codebook]:
    """The model, and its topics in the analyst's order. `encoder` is where its encoder is now."""
    try:
        described, weights = _read_files(path)
        description = json.loads(described)
        if description["format_version"] > FORMAT_VERSION:
            raise SeedtopicsError(
                f"The model “{path}” has format version {description['format_version']}, and this release "
                f"reads up to {FORMAT_VERSION}; upgrade seedtopics."
            )
        if encoder:
            description["settings"]["encoder"] = encoder
        return _build(description, weights)
    except SeedtopicsError:
        raise
    except (ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, safetensors.SafetensorError) as error:
        raise SeedtopicsError(f"The model “{path}” is damaged; save or download it again.") from error


def _read_files(path: Path) -> tuple[bytes, bytes]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return archive.read(DESCRIPTION), archive.read(WEIGHTS)
    if not (path / DESCRIPTION).is_file() or not (path / WEIGHTS).is_file():
        raise SeedtopicsError(f"There is no saved model at “{path}”; give the folder with {DESCRIPTION} and {WEIGHTS}.")
    return (path / DESCRIPTION).read_bytes(), (path / WEIGHTS).read_bytes()


def _build(description: dict, weights: bytes) -> tuple[Model, Codebook]:
    if hashlib.sha256(weights).hexdigest() != description["weights_sha256"]:
        raise ValueError("the weights are not the ones described")
    tensors = safetensors.torch.load(weights)
    settings = Settings.checked(**description["settings"])
    codebook = Codebook.from_records(description["codebook"])
    columns = Codebook(codebook.topics[codebook.ids.index(id)] for id in description["column_ids"])
    lexicon = Lexicon(description["words"], tensors.pop("usage"))
    added, taught = (
        {name.removeprefix(prefix): tensors.pop(name) for name in list(tensors) if name.startswith(prefix)}
        for prefix in (_EMBEDDING, _CHECKED)
    )
    checked = CheckedTexts(**{name: tensor.numpy() for name, tensor in taught.items()}) if taught else None
    if lexicon.usage.shape != (len(lexicon.words), len(codebook)):
        raise ValueError("the words and topics are not the ones that were weighed")
    network = Network.blank(settings, len(columns), *description["embedding_shape"])
    network.load_state_dict(tensors)
    return Model(columns, settings, Embedding(settings, added), lexicon, network, checked), codebook
