"""Read a text file's lines as they are needed, in the encoding that it has."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import Path
from typing import BinaryIO

import chardet

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.limits import MOST_LINE_CHARACTERS, check_bytes

# An upload, or a file on disk.
Source = bytes | Path

# What Excel and Notepad save in, the world over. Among all encodings, short Western files are taken for rare ones.
_CODE_PAGES = [874, 932, 949, 950, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257]
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", *(f"cp{page}" for page in _CODE_PAGES)]
_REMEDY = "save it as “CSV UTF-8” or as Excel, or for texts name the encoding with --encoding or under “Misread?”"


def open_binary(source: Source) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def size_of(source: Source) -> int:
    return len(source) if isinstance(source, bytes) else source.stat().st_size


class TextFile:
    def __init__(self, source: Source, encoding: str | None = None) -> None:
        encoding = encoding or chardet.detect(_sample(source), include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise SeedtopicsError(f"it is not text in an encoding that can be recognised; {_REMEDY}")
        self._source, self.encoding = source, codecs.lookup(encoding).name

    def lines(self) -> Iterator[str]:
        """Yield the lines, with their line ends."""
        with self._open() as file:
            for number, line in enumerate(iter(partial(file.readline, MOST_LINE_CHARACTERS + 1), ""), start=1):
                if len(line) > MOST_LINE_CHARACTERS:
                    raise SeedtopicsError(
                        f"line {number} is longer than the limit of {MOST_LINE_CHARACTERS:,} characters; split it"
                    )
                yield _tidy(line)

    @cached_property
    def head(self) -> str:
        """Return as much of its start as shows how it is laid out."""
        with self._open() as file:
            return _tidy(file.read(2**20))

    def whole(self) -> str:
        check_bytes(size_of(self._source))
        with self._open() as file:
            return _tidy(file.read())

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        try:
            with io.TextIOWrapper(open_binary(self._source), self.encoding, newline="") as file:
                yield file
        except UnicodeError as error:
            raise SeedtopicsError(f"some of it is not text in {self.encoding}; {_REMEDY}") from error


def _tidy(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\0", "")


def _sample(source: Source) -> bytes:
    """Return a megabyte from where the file stops being ASCII, which most encodings share, or else from its start."""
    with open_binary(source) as file:
        if not (block := next(filterfalse(bytes.isascii, iter(partial(file.read, 2**12), b"")), b"")):
            file.seek(0)
        return block + file.read(2**20)
