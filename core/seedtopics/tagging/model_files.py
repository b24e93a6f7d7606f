"""A saved model's two files, from a folder or a zip of one. They are untrusted, and reading them needs no torch."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self

from safetensors import SafetensorError

from seedtopics.cache import content_key
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.tables.limits import check_bytes, check_unpacked
from seedtopics.tagging.settings import Settings

FORMAT_VERSION = 1
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
# What reading a damaged or forged zip, JSON or safetensors file may raise.
DAMAGE = (
    ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError,
    zipfile.BadZipFile, zlib.error, SafetensorError,
)  # fmt: skip


@dataclass(frozen=True)
class ModelFiles:
    """`name` is for messages."""

    description: dict[str, Any]
    weights: bytes
    name: str = ""

    @classmethod
    def read(cls, path: Path, encoder: str | None = None) -> Self:
        """`encoder` is where the model's encoder is now, if that has moved."""
        if not zipfile.is_zipfile(path) and not all((path / name).is_file() for name in (DESCRIPTION, WEIGHTS)):
            raise SeedtopicsError(
                f"There is no saved model at “{path}”; give the folder with {DESCRIPTION} and {WEIGHTS}."
            )
        with reading_model(str(path)):
            files = cls.checked(*_contents(path), str(path))
        files.description["settings"] |= {"encoder": encoder} if encoder else {}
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
        topics = [(topic.name, topic.seeds, topic.exclude) for topic in self.codebook]
        return content_key(topics, *(self.description.get(key) for key in ("settings", "weights_sha256", "words")))

    def write(self, folder: Path) -> None:
        with writing(folder / DESCRIPTION) as described, writing(folder / WEIGHTS) as weighted:
            weighted.write_bytes(self.weights)
            described.write_text(json.dumps(self.description, ensure_ascii=False, indent=1), encoding="utf-8")


def check_version(version: int, newest: int) -> None:
    if version > newest:
        raise SeedtopicsError(
            f"it has format version {version}, and this release reads up to {newest}; upgrade seedtopics"
        )


@contextmanager
def reading_model(name: str) -> Iterator[None]:
    try:
        yield
    except SeedtopicsError as error:
        raise SeedtopicsError(f"Cannot open the model “{name}”: {str(error).rstrip('.')}.") from error
    except DAMAGE as error:
        raise SeedtopicsError(f"The model “{name}” is damaged; save or download it again.") from error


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
