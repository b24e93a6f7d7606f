"""A fitted model as JSON and safetensors, in a folder or a zip of one.

The files are untrusted. Pages and archives check and copy them, so only making and loading a model needs torch.
"""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from seedtopics.cache import Arrays, content_key
from seedtopics.chat.briefing import Briefing
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.pretrained.defaults import COMMIT
from seedtopics.tables.limits import check_bytes, check_unpacked
from seedtopics.tagging.heads import checked_head
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.upgrades import UPGRADES
from seedtopics.versions import check_version, upgrade

if TYPE_CHECKING:
    from torch import Tensor

    from seedtopics.tagging.model import Model

FORMAT_VERSION = len(UPGRADES) + 1
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
# What reading a damaged or forged zip, JSON or safetensors file may raise.
DAMAGE = (
    ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError,
    zipfile.BadZipFile, zlib.error, SafetensorError,
)  # fmt: skip
_EMBEDDING, _CHECKED = "embedding.", "checked."
_BRIEFING = "chat_model"
# Beyond any encoder. The network is built to the described size before the weights are compared with it.
_MOST_LAYERS, _MOST_WIDTH = 100, 8192


@dataclass(frozen=True)
class ModelFiles:
    """The contents of a saved model's two files, in the newest format. `name` is for messages."""

    description: dict[str, Any]
    weights: bytes
    name: str = ""

    @classmethod
    def of(cls, model: "Model", codebook: Codebook) -> Self:
        """Describe a model. `codebook` gives the analyst's order of its topics."""
        network = model.network
        tensors = {**network.state_dict(), "usage": model.lexicon.usage}
        tensors |= {_EMBEDDING + name: tensor for name, tensor in model.embedding.tensors.items()}
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        if len(model.checked.keys):
            arrays |= {_CHECKED + name: array for name, array in model.checked._asdict().items()}
        description = {
            "format_version": FORMAT_VERSION,
            "saved_with": {package: version(package) for package in ("seedtopics", "torch", "transformers")},
            "settings": asdict(model.settings),
            "revisions": model.revisions,
            "embedding_shape": [network.calibration.layers, network.calibration.width],
            "head": asdict(model.head),
            "codebook": codebook.to_records(),
            "column_ids": model.codebook.ids,
            "words": model.lexicon.words,
        }
        return cls._packed(description | ({_BRIEFING: asdict(model.briefing)} if model.briefing else {}), arrays)

    @classmethod
    def _packed(cls, description: dict[str, Any], arrays: Arrays, name: str = "") -> Self:
        weights = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
        return cls(description | {"weights_sha256": hashlib.sha256(weights).hexdigest()}, weights, name)

    @classmethod
    def read(
        cls, path: Path, encoder: str | Path | None = None, entailment_model: str | Path | None = None, name: str = ""
    ) -> Self:
        """Read a folder or a zip. `encoder` and `entailment_model` are where the model's are now, if they moved."""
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
        """Check the files' contents, and bring them up to the newest format."""
        files = cls(json.loads(described), weights, name)
        check_version(files.description["format_version"], FORMAT_VERSION)
        if hashlib.sha256(weights).hexdigest() != files.description["weights_sha256"]:
            raise ValueError("the weights are not the ones described")
        if files.description["format_version"] < FORMAT_VERSION:
            upgrade(stored := files.description | {"tensors": load(weights)}, UPGRADES)
            files = cls._packed(stored, stored.pop("tensors"), name)
        if Settings.checked(**files.description["settings"]).asks_chat_model != bool(files.briefing):
            raise ValueError("the settings and the chat model do not go together")
        if sorted(files.codebook.ids) != sorted(files.description["column_ids"]):
            raise ValueError("the topics are not the ones that were fitted")
        return files

    @property
    def codebook(self) -> Codebook:
        """Its topics, in the analyst's order."""
        return Codebook.from_records(self.description["codebook"])

    @property
    def briefing(self) -> Briefing | None:
        """What its chat model is told, if it has one."""
        return _briefing(self.description)

    def with_chat_model(self, name: str) -> Self:
        """Return it with another chat model in place of the one that it was fitted with."""
        return replace(self, description=self.description | {_BRIEFING: self.description[_BRIEFING] | {"model": name}})

    @property
    def identity(self) -> str:
        """A key that is the same for two fits that came out the same, although their topics have new ids."""
        topics = [record | {"id": None} for record in self.codebook.to_records()]
        return content_key(self.description | {"codebook": topics, "column_ids": None, "saved_with": None})

    def untaught(self) -> Self:
        """Return it without what checks added to it."""
        arrays = {
            name: np.zeros_like(array) if name.startswith("correction.") else array
            for name, array in load(self.weights).items()
            if not name.startswith(_CHECKED)
        }
        return self._packed(self.description, arrays, self.name)

    def load(self) -> "Model":
        import safetensors.torch

        with reading_model(self.name):
            return _build(self.description, safetensors.torch.load(self.weights), self.codebook)

    def write(self, folder: Path) -> None:
        with writing(folder / DESCRIPTION) as described, writing(folder / WEIGHTS) as weighted:
            weighted.write_bytes(self.weights)
            described.write_text(json.dumps(self.description, ensure_ascii=False, indent=1), encoding="utf-8")


def _build(stored: dict[str, Any], tensors: dict[str, "Tensor"], codebook: Codebook) -> "Model":
    from seedtopics.tagging.embedding.encoding import Embedding
    from seedtopics.tagging.model import CheckedTexts, Model
    from seedtopics.tagging.network import Network
    from seedtopics.tagging.similarity.lexicon import Lexicon

    settings, head = Settings.checked(**stored["settings"]), checked_head(stored["head"])
    columns = Codebook(codebook.topics[codebook.ids.index(id)] for id in stored["column_ids"])
    lexicon = Lexicon(stored["words"], tensors.pop("usage"))
    added, taught = _take(tensors, _EMBEDDING), _take(tensors, _CHECKED)
    checked = CheckedTexts.none(len(codebook))._replace(**{name: tensor.numpy() for name, tensor in taught.items()})
    if lexicon.usage.shape != (len(lexicon.words), len(codebook)):
        raise ValueError("the words and topics are not the ones that were weighed")
    layers, width = stored["embedding_shape"]
    if layers > _MOST_LAYERS or width > _MOST_WIDTH or width != len(added["signature"]):
        raise ValueError("the embeddings are not the encoder's")
    network = Network.blank(settings, head, len(columns), layers, width)
    network.load_state_dict(tensors)
    network.check()
    if not all(head.claim(topic).statements or not head.shortlist for topic in columns):
        raise ValueError("the reader would be asked nothing")
    if not all(map(COMMIT.fullmatch, (revisions := stored["revisions"]).values())):
        raise ValueError("a revision is no commit")
    embedding = Embedding(settings, added, revisions.get(settings.encoder_used))
    return Model(columns, settings, embedding, lexicon, network, revisions, checked, briefing=_briefing(stored))


def _briefing(stored: dict[str, Any]) -> Briefing | None:
    from pydantic import TypeAdapter

    return TypeAdapter(Briefing).validate_python(stored[_BRIEFING]) if _BRIEFING in stored else None


def _take(tensors: dict[str, "Tensor"], prefix: str) -> dict[str, "Tensor"]:
    return {name.removeprefix(prefix): tensors.pop(name) for name in list(tensors) if name.startswith(prefix)}


@contextmanager
def reading_model(name: str) -> Iterator[None]:
    try:
        yield
    except SeedtopicsError as error:
        raise SeedtopicsError(f"Cannot open the model “{name}”: {str(error).rstrip('.')}.") from error
    except DAMAGE as error:
        raise SeedtopicsError(f"The model “{name}” is damaged; save or download it again.") from error


def _starts_as_zip(path: Path) -> bool:
    """Tell a zip by its start. `zipfile` looks at the end, which a truncated one has lost."""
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
    """Read a member up to its declared size. Asked for everything, `zipfile` would first inflate past a false one."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)
