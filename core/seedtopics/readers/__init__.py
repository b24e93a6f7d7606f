"""Readers: models that say whether a text makes a claim. A new kind is a file here, and a line in `open_reader`."""

from seedtopics.readers.entailment import EntailmentReader
from seedtopics.readers.protocol import Reader


def open_reader(name: str, revision: str | None = None) -> Reader:
    """Return the reader of this name. Nothing is loaded until it is asked, so pages may call this."""
    return EntailmentReader(name, revision)
