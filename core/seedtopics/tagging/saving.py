"""A fitted model as JSON and safetensors, and back."""

import hashlib
from dataclasses import asdict
from importlib.metadata import version

import safetensors.torch
import torch

from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.embedding.encoding import Embedding
from seedtopics.tagging.model import CheckedTexts, Model
from seedtopics.tagging.model_files import FORMAT_VERSION, ModelFiles, reading_model
from seedtopics.tagging.network import Network
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import Lexicon

_EMBEDDING, _CHECKED = "embedding.", "checked."
# Beyond any encoder. The network is built to the described size before the weights are compared with it.
_MOST_LAYERS, _MOST_WIDTH = 100, 8192


def model_files(model: Model, codebook: Codebook) -> ModelFiles:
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
    return ModelFiles(description, weights)


def load_model(files: ModelFiles) -> Model:
    with reading_model(files.name):
        return _build(files)


def _build(files: ModelFiles) -> Model:
    tensors, description, codebook = safetensors.torch.load(files.weights), files.description, files.codebook
    settings = Settings.checked(**description["settings"])
    columns = Codebook(codebook.topics[codebook.ids.index(id)] for id in description["column_ids"])
    lexicon = Lexicon(description["words"], tensors.pop("usage"))
    added, taught = (
        {name.removeprefix(prefix): tensors.pop(name) for name in list(tensors) if name.startswith(prefix)}
        for prefix in (_EMBEDDING, _CHECKED)
    )
    checked = CheckedTexts(**{name: tensor.numpy() for name, tensor in taught.items()}) if taught else None
    if lexicon.usage.shape != (len(lexicon.words), len(codebook)):
        raise ValueError("the words and topics are not the ones that were weighed")
    layers, width = description["embedding_shape"]
    if layers > _MOST_LAYERS or width > _MOST_WIDTH or width != len(added["signature"]):
        raise ValueError("the embeddings are not the encoder's")
    network = Network.blank(settings, len(columns), layers, width)
    network.load_state_dict(tensors)
    return Model(columns, settings, Embedding(settings, added), lexicon, network, checked)
