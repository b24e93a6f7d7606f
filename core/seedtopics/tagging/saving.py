"""A fitted model as JSON and safetensors, in a folder or a zip of one.

The files are untrusted. Pages and archives check and copy them, so only making and loading a model needs torch.
"""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Self

from safetensors import SafetensorError

from seedtopics.cache import content_key
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.pretrained.defaults import COMMIT
from seedtopics.tables.limits import check_bytes, check_unpacked
from seedtopics.tagging.settings import Settings
from seedtopics.text.words import FIRST_RULES
from seedtopics.versions import check_version, upgrade

if TYPE_CHECKING:
    from torch import Tensor

    from seedtopics.tagging.model import Model

FORMAT_VERSION = 2
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
# What reading a damaged or forged zip, JSON or safetensors file may raise.
DAMAGE = (
    ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError,
    zipfile.BadZipFile, zlib.error, SafetensorError,
)  # fmt: skip
_EMBEDDING, _CHECKED = "embedding.", "checked."
# Beyond any encoder. The network is built to the described size before the weights are compared with it.
_MOST_LAYERS, _MOST_WIDTH = 100, 8192


@dataclass(frozen=True)
class ModelFiles:
    """`name` is for messages."""

    description: dict[str, Any]
    weights: bytes
    name: str = ""

    @classmethod
    def of(cls, model: "Model", codebook: Codebook) -> Self:
        """`codebook` gives the analyst's order of the model's topics."""
        import safetensors.torch
        import torch

        network = model.network
        tensors = {**network.state_dict(), "usage": model.lexicon.usage}
        tensors |= {_EMBEDDING + name: tensor for name, tensor in model.embedding.tensors.items()}
        if model.checked:
            tensors |= {_CHECKED + name: torch.from_numpy(array) for name, array in model.checked._asdict().items()}
        weights = safetensors.torch.save({name: tensor.contiguous().clone() for name, tensor in tensors.items()})
        description = {
            "format_version": FORMAT_VERSION,
            "saved_with": {package: version(package) for package in ("seedtopics", "torch", "transformers")},
            "settings": asdict(model.settings),
            "revisions": model.revisions,
            "embedding_shape": [network.calibration.layers, network.calibration.width],
            "views": network.zero_shot.view_names,
            "pooling_softness": model.pooling_softness,
            "codebook": codebook.to_records(),
            "column_ids": model.codebook.ids,
            "weights_sha256": hashlib.sha256(weights).hexdigest(),
            "words": model.lexicon.words,
        }
        return cls(description, weights)

    @classmethod
    def read(
        cls, path: Path, encoder: str | Path | None = None, entailment_model: str | Path | None = None, name: str = ""
    ) -> Self:
        """`encoder` and `entailment_model` are where the model's are now, if they have moved."""
        name = name or str(path)
        if not _starts_as_zip(path) and not all((path / part).is_file() for part in (DESCRIPTION, WEIGHTS)):
            raise SeedtopicsError(
                f"There is no saved model at “{name}”; give the folder with {DESCRIPTION} and {WEIGHTS}."
            )
        with reading_model(name):
            files = cls.checked(*_contents(path), name)
        moved = {"encoder": encoder, "entailment_model": entailment_model}
        files.description["settings"] |= {setting: str(place) for setting, place in moved.items() if place}
        return files

    @classmethod
    def checked(cls, described: bytes, weights: bytes, name: str) -> Self:
        files = cls(json.loads(described), weights, name)
        check_version(files.description["format_version"], FORMAT_VERSION)
        if hashlib.sha256(weights).hexdigest() != files.description["weights_sha256"]:
            raise ValueError("the weights are not the ones described")
        Settings.checked(**files.description["settings"])
        if sorted(files.codebook.ids) != sorted(files.description["column_ids"]):
            raise ValueError("the topics are not the ones that were fitted")
        return files

    @property
    def codebook(self) -> Codebook:
        """In the analyst's order."""
        return Codebook.from_records(self.description["codebook"])

    @property
    def identity(self) -> str:
        """The same for two fits that came out the same, although their topics have new ids."""
        topics = [record | {"id": None} for record in self.codebook.to_records()]
        return content_key(self.description | {"codebook": topics, "column_ids": None, "saved_with": None})

    def untaught(self) -> Self:
        """Without what checks added to it."""
        import safetensors.numpy

        tensors = {
            name: 0 * tensor if name.startswith("correction.") else tensor
            for name, tensor in safetensors.numpy.load(self.weights).items()
            if not name.startswith(_CHECKED)
        }
        weights = safetensors.numpy.save(tensors)
        return type(self)(
            self.description | {"weights_sha256": hashlib.sha256(weights).hexdigest()}, weights, self.name
        )

    def load(self) -> "Model":
        import safetensors.torch

        with reading_model(self.name):
            stored = self.description | {"tensors": safetensors.torch.load(self.weights)}
            upgrade(stored, _UPGRADES)
            return _build(stored, self.codebook)

    def write(self, folder: Path) -> None:
        with writing(folder / DESCRIPTION) as described, writing(folder / WEIGHTS) as weighted:
            weighted.write_bytes(self.weights)
            described.write_text(json.dumps(self.description, ensure_ascii=False, indent=1), encoding="utf-8")


def _build(stored: dict[str, Any], codebook: Codebook) -> "Model":
    from seedtopics.tagging.embedding.encoding import Embedding
    from seedtopics.tagging.model import CheckedTexts, Model
    from seedtopics.tagging.network import Network
    from seedtopics.tagging.similarity.lexicon import Lexicon

    settings, tensors, views = Settings.checked(**stored["settings"]), stored["tensors"], stored["views"]
    columns = Codebook(codebook.topics[codebook.ids.index(id)] for id in stored["column_ids"])
    lexicon = Lexicon(stored["words"], tensors.pop("usage"))
    added, taught = _take(tensors, _EMBEDDING), _take(tensors, _CHECKED)
    checked = CheckedTexts(**{name: tensor.numpy() for name, tensor in taught.items()}) if taught else None
    if lexicon.usage.shape != (len(lexicon.words), len(codebook)):
        raise ValueError("the words and topics are not the ones that were weighed")
    layers, width = stored["embedding_shape"]
    if layers > _MOST_LAYERS or width > _MOST_WIDTH or width != len(added["signature"]):
        raise ValueError("the embeddings are not the encoder's")
    if not 0 < stored["pooling_softness"] <= 1:
        raise ValueError("no text would have a score")
    network = Network.blank(settings, views, len(columns), layers, width)
    network.load_state_dict(tensors)
    network.check()
    revisions = stored.get("revisions", {})
    if not all(map(COMMIT.fullmatch, revisions.values())):
        raise ValueError("a revision is no commit")
    embedding = Embedding(settings, added, revisions.get(settings.encoder_used))
    return Model(
        columns, settings, embedding, lexicon, network, stored["pooling_softness"], checked, revisions=revisions
    )


def _take(tensors: dict[str, "Tensor"], prefix: str) -> dict[str, "Tensor"]:
    return {name.removeprefix(prefix): tensors.pop(name) for name in list(tensors) if name.startswith(prefix)}


def _name_the_views(stored: dict[str, Any]) -> None:
    """Version 1 had the same views in every model. Without sampled entailment, the last two were always 0."""
    from torch.nn.functional import pad

    views = ["constant", "hit", "miss", "usage", "probe", "probe of a hit", "name margin", "usage margin", "word lead"]
    tensors = stored["tensors"]
    similarity = _take(tensors, "similarity.")
    heads, weights = similarity.pop("heads"), similarity.pop("weights")
    if stored["settings"]["stages"]["zero_shot"] == "sampled_entailment":
        views, tensors["zero_shot.saved.heads"] = [*views, "entailment", "entailment lead"], heads
    tensors |= {f"zero_shot.similarity.{name}": tensor for name, tensor in similarity.items()}
    tensors["zero_shot.weights"] = pad(weights[: len(views)], (0, 1), value=1)
    tensors["correction.view_weights"] = pad(tensors["correction.view_weights"][:, : len(views)], (0, 1))
    stages = stored["settings"]["stages"] | {"split_run_ons": False, "text_rules": FIRST_RULES}
    settings = stored["settings"] | {"stages": stages}
    stored |= {"views": [*views, "hit in a small file"], "pooling_softness": 0.25, "settings": settings}


# Each changes the description, which has the tensors under "tensors", into the next version's.
_UPGRADES = [_name_the_views]


@contextmanager
def reading_model(name: str) -> Iterator[None]:
    try:
        yield
    except SeedtopicsError as error:
        raise SeedtopicsError(f"Cannot open the model “{name}”: {str(error).rstrip('.')}.") from error
    except DAMAGE as error:
        raise SeedtopicsError(f"The model “{name}” is damaged; save or download it again.") from error


def _starts_as_zip(path: Path) -> bool:
    """`zipfile` looks at the end, which a truncated one has lost."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"PK".startswith(file.read(2))


def _contents(path: Path) -> tuple[bytes, bytes]:
    if path.is_dir():
        check_bytes((path / DESCRIPTION).stat().st_size + (path / WEIGHTS).stat().st_size)
        return (path / DESCRIPTION).read_bytes(), (path / WEIGHTS).read_bytes()
    with zipfile.ZipFile(path) as archive:
        check_unpacked(archive)
        # A zip that somebody made of the folder has the folder in it.
        members = {PurePosixPath(name).name: name for name in archive.namelist()}
        return unpack(archive, members[DESCRIPTION]), unpack(archive, members[WEIGHTS])


def unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    """Asked for everything, `zipfile` would inflate past a size that was declared falsely before it cut that off."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)
