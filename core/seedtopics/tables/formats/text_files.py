"""A text file's lines, read as they are needed."""

import codecs
import io
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.limits import MOST_LINE_CHARACTERS, check_bytes

# An upload, or a file on disk.
Source = bytes | Path

_BLOCK = 2**20
_HEAD_CHARACTERS = 2**20
_WAYS_OUT = "save it as “CSV UTF-8” or as Excel, or name the encoding that it has"


def open_binary(source: Source) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def size_of(source: Source) -> int:
    return len(source) if isinstance(source, bytes) else source.stat().st_size


class TextFile:
    def __init__(self, source: Source, encoding: str | None = None) -> None:
        self._source = source
        self.encoding = codecs.lookup(encoding or _find_encoding(_telling_block(source))).name

    def lines(self) -> Iterator[str]:
        """With their line ends."""
        try:
            with self._open() as file:
                for number, line in enumerate(iter(partial(file.readline, MOST_LINE_CHARACTERS + 1), ""), start=1):
                    if len(line) > MOST_LINE_CHARACTERS:
                        raise SeedtopicsError(
                            f"line {number} is longer than the limit of {MOST_LINE_CHARACTERS:,} characters; split it"
                        )
                    yield _tidy(line)
        except UnicodeError as error:
            raise self._undecodable() from error

    @cached_property
    def head(self) -> str:
        """As much of its start as shows how it is laid out."""
        return self._read(_HEAD_CHARACTERS)

    def whole(self) -> str:
        check_bytes(size_of(self._source))
        return self._read(-1)

    def _read(self, characters: int) -> str:
        try:
            with self._open() as file:
                return _tidy(file.read(characters))
        except UnicodeError as error:
            raise self._undecodable() from error

    def _open(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(open_binary(self._source), self.encoding, newline="")

    def _undecodable(self) -> SeedtopicsError:
        return SeedtopicsError(f"some of it is not text in {self.encoding}; {_WAYS_OUT}")


def _tidy(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\0", "")


def _telling_block(source: Source) -> bytes:
    """The first block that is not plain ASCII, which is the same in most encodings."""
    with open_binary(source) as file:
        blocks = iter(partial(file.read, _BLOCK), b"")
        block = next((piece for piece in blocks if not piece.isascii() or _is_binary(piece)), b"") + file.read(_BLOCK)
        if not file.read(1):
            return block
    # Cut where a character ends, in UTF-8 and in UTF-16.
    return block[: next((end for end in range(len(block), 0, -2) if block[end - 1] < 0x80), None)]


def _find_encoding(data: bytes) -> str:
    matches = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Bytes are never valid UTF-8 by accident, however unusual their characters.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None or _is_binary(match.output()):
        raise SeedtopicsError(f"it is not text in UTF-8, UTF-16 or Windows-1252; {_WAYS_OUT}")
    return "utf_8" if "utf_8" in match.could_be_from_charset else match.encoding


def _is_binary(data: bytes) -> bool:
    """A stray NUL is padding left by an export; many mean that this is not text at all."""
    return data.count(0) > len(data) / 20
