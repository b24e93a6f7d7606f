"""The analyst's topics."""

import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import name_key, tidy_id
from seedtopics.tables.limits import MOST_TOPICS
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.text.words import split_words

if TYPE_CHECKING:
    import pandas as pd
    from pydantic import TypeAdapter


def split_phrases(phrases: str | Iterable[str]) -> tuple[str, ...]:
    """Tidy a list of phrases, or a typed one with commas between them. Repeats are dropped."""
    listed = re.split(r"[,;|\n，、]", phrases) if isinstance(phrases, str) else phrases  # noqa: RUF001
    unique: dict[str, str] = {}
    for phrase in listed:
        tidy = " ".join(phrase.split()).strip('"“”')
        if split_words(tidy):
            unique.setdefault(tidy.casefold(), tidy)
    return tuple(unique.values())


@lru_cache(maxsize=4 * MOST_TOPICS)
def _terms(seeds: tuple[str, ...], name: str) -> tuple[str, ...]:
    """Return a topic's terms, which are remembered, since matching compares every topic's with every other's."""
    return split_phrases([*seeds, *split_phrases(re.sub(r" (and|or|&) |/", ",", name, flags=re.IGNORECASE))])


@dataclass(frozen=True, init=False)
class Topic:
    """A name, seed words or phrases, and phrases that are no evidence. The id outlives renaming.

    `description` is a statement that is true of a text with the topic. `always` are phrases that earn the tag
    whatever the model thinks. `code` is its number in a code frame.

    These fields are what the database, saved models and archives hold. A new one needs a default, for older records.
    """

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}

    name: str
    seeds: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    id: str = field(default="", compare=False)
    group: str = ""
    description: str = ""
    always: tuple[str, ...] = ()
    code: str = ""

    def __init__(
        self,
        name: str,
        seeds: str | Iterable[str] = (),
        exclude: str | Iterable[str] = (),
        id: str | None = None,
        *,
        group: str | None = None,
        description: str | None = None,
        always: str | Iterable[str] = (),
        code: str | None = None,
    ) -> None:
        for part, text in (
            ("name", name),
            ("group", group),
            ("description", description),
            ("code", tidy_id(code or "")),
        ):
            object.__setattr__(self, part, " ".join((text or "").split()))
        for part, phrases in (("seeds", seeds), ("exclude", exclude), ("always", always)):
            object.__setattr__(self, part, split_phrases(phrases))
        object.__setattr__(self, "id", id or uuid.uuid4().hex)
        if not self.name:
            raise SeedtopicsError(f"The topic with the seed words “{', '.join(self.seeds)}” has no name; give it one.")
        if "|" in self.name:
            raise SeedtopicsError(f"The topic “{self.name}” has a “|”, which separates topics in files; rename it.")
        if "|" in self.code:
            raise SeedtopicsError(f"The code of “{self.name}” has a “|”, which separates codes in files; change it.")
        if not self.terms:
            raise SeedtopicsError(f"The topic “{self.name}” has no word to go by; give it a seed word.")

    @property
    def name_terms(self) -> tuple[str, ...]:
        """The things that the name lists: "Food and drink" stands for food and for drink."""
        return _terms((), self.name)

    @property
    def terms(self) -> tuple[str, ...]:
        """The seeds and the name, which counts as a seed."""
        return _terms(self.seeds, self.name)


class Codebook:
    """Topics in the analyst's order, from `Topic`s or a mapping of names to seed words.

    One that was read from a file has `notes` on what was skipped or not used.
    """

    notes: Sequence[str] = ()

    def __init__(self, topics: Iterable[Topic] | Mapping[str, str | Sequence[str]]) -> None:
        given = (Topic(name, seeds) for name, seeds in topics.items()) if isinstance(topics, Mapping) else topics
        self.topics = tuple(islice(given, MOST_TOPICS + 1))
        if len(self.topics) > MOST_TOPICS:
            raise SeedtopicsError(
                f"There are more than the limit of {MOST_TOPICS} topics; merge some, or tag in turns."
            )
        seen: set[str] = set()
        for topic in self.topics:
            if name_key(topic.name) in seen:
                raise SeedtopicsError(f"Two topics are called “{topic.name}”; merge them or rename one.")
            seen.add(name_key(topic.name))

    def __iter__(self) -> Iterator[Topic]:
        return iter(self.topics)

    def __len__(self) -> int:
        return len(self.topics)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Codebook) and self.topics == other.topics

    def __repr__(self) -> str:
        return f"Codebook({list(self.topics)})"

    @property
    def names(self) -> list[str]:
        return [topic.name for topic in self.topics]

    @property
    def ids(self) -> list[str]:
        return [topic.id for topic in self.topics]

    @property
    def names_by_id(self) -> dict[str, str]:
        return {topic.id: topic.name for topic in self.topics}

    @property
    def groups(self) -> dict[str, list[int]]:
        """Each group's topics, by position. A group that is typed in several ways goes by the first."""
        spellings: dict[str, str] = {}
        groups: dict[str, list[int]] = {}
        for column, topic in enumerate(self.topics):
            if topic.group:
                groups.setdefault(spellings.setdefault(name_key(topic.group), topic.group), []).append(column)
        return groups

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a table with the columns `topic` and `seed_words`, and any of `Topic`'s other fields."""
        from seedtopics.tables.reader import existing

        return cls.parse(existing(path), Path(path).name)

    @classmethod
    def parse(cls, source: bytes | Path, name: str, overrides: Overrides = NO_OVERRIDES) -> Self:
        """Read a codebook from an upload or a path, whose file has this name."""
        from seedtopics.codebook.file import read_fields

        rows, notes = read_fields(source, name, overrides)
        codebook = cls(Topic(**fields) for fields in rows)
        codebook.notes = notes
        return codebook

    def to_frame(self) -> "pd.DataFrame":
        """Return the topics with the columns of a codebook file."""
        from seedtopics.codebook.file import frame_of

        return frame_of(self.to_records())

    def to_csv(self) -> bytes:
        from seedtopics.tables.export import write_table_bytes
        from seedtopics.tables.reader import Table

        return write_table_bytes(Table.of(self.to_frame()), ".csv")

    def to_records(self) -> list[dict[str, Any]]:
        return [asdict(topic) for topic in self.topics]

    @classmethod
    def from_records(cls, records: Iterable[Mapping[str, Any]]) -> Self:
        """Build a codebook from stored topics. An unknown field, or one of the wrong type, raises a `ValueError`."""
        return cls(Topic(**vars(checked)) for checked in _records_type().validate_python(list(records)))

    def with_ids_from(self, earlier: "Codebook") -> Self:
        """Return this codebook, with each topic that `earlier` has under the same name keeping its id."""
        ids = {name_key(topic.name): topic.id for topic in earlier}
        return type(self)(replace(topic, id=ids.get(name_key(topic.name), topic.id)) for topic in self.topics)

    def extended_by(self, other: "Codebook") -> Self:
        """Return this codebook, and after it the topics of `other` whose names it lacks."""
        taken = set(map(name_key, self.names))
        return type(self)([*self, *(topic for topic in other if name_key(topic.name) not in taken)])


@cache
def _records_type() -> "TypeAdapter[list[Topic]]":
    from pydantic import TypeAdapter

    return TypeAdapter(list[Topic])
