"""Tag reviews and survey answers with your own topics, from a few seed words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from seedtopics.codebook.topics import Codebook, Topic
    from seedtopics.errors import SeedtopicsError
    from seedtopics.progress import Progress
    from seedtopics.tagging.tagger import Tagger
    from seedtopics.tagging.tags import Tags

__all__ = ["Codebook", "Progress", "SeedtopicsError", "Tagger", "Tags", "Topic"]

_MODULES = {
    "Codebook": "codebook.topics",
    "Topic": "codebook.topics",
    "SeedtopicsError": "errors",
    "Progress": "progress",
    "Tagger": "tagging.tagger",
    "Tags": "tagging.tags",
}


def __getattr__(name: str) -> Any:
    # On first use only, so that --help and the pages start without torch.
    if name not in _MODULES:
        raise AttributeError(f"module 'seedtopics' has no attribute {name!r}")
    return getattr(import_module(f"seedtopics.{_MODULES[name]}"), name)
