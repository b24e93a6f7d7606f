"""The ready-made topics in assets/library: a core for any trade, and a pack for each of the common ones."""

from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.folders import web_folder

CORE = "Any trade"


def library_packs() -> dict[str, Codebook]:
    """Return the packs by name, the core first."""
    paths = sorted((web_folder() / "assets" / "library").glob("*.csv"))
    packs = {path.stem.replace("_", " ").capitalize(): Codebook.read(path) for path in paths}
    return {CORE: packs[CORE]} | packs


def distinct_topics(packs: dict[str, Codebook]) -> dict[str, Topic]:
    """Return each topic once, by name, as the first pack that has it words it."""
    topics = {topic.name: topic for pack in reversed(packs.values()) for topic in pack}
    return dict(sorted(topics.items()))
