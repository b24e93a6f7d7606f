"""The filter that Explore, Report and Discover share."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Self

import numpy as np

from seedtopics.analysis.findings.stubs import Stubs
from seedtopics.codebook.topics import Codebook
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tables.cells import value_key
from seedtopics.tables.tagged import GROUP_PREFIX

NO_TOPIC = "(none)"
Address = Mapping[str, Sequence[str]]

_BETWEEN_COMMAS = r'(?:["“][^"“”]*["”]|[^,])+'
_TERM = r'["“]([^"“”]+)["”]|([^\s,"“”]+)'
# In an address, this comes before a background variable's name.
_VARIABLE = "in:"


def stub_keys(codebook: Codebook) -> list[str]:
    """Return what a filter calls each of the `Stubs`."""
    return [*codebook.ids, *(GROUP_PREFIX + group for group in codebook.groups), NO_TOPIC]


def stub_labels(codebook: Codebook) -> dict[str, str]:
    """Return each stub's label, by its key."""
    names = [*codebook.names, *(f"{group} (any topic)" for group in codebook.groups), Stubs(codebook).names[-1]]
    return dict(zip(stub_keys(codebook), names, strict=True))


def is_filter_parameter(name: str) -> bool:
    return name in ("topic", "words", "rating", "dates") or name.startswith(_VARIABLE)


@dataclass(frozen=True)
class Filters:
    """Conditions on a text: it has all the `topics`, which are `stub_keys`, and one of each variable's `values`.

    In `words`, a space means "and" and a comma "or". A range's end may be None.
    """

    topics: list[str] = field(default_factory=list)
    words: str = ""
    values: dict[str, list[str]] = field(default_factory=dict)
    stars: tuple[float | None, float | None] = (None, None)
    dates: tuple[date | None, date | None] = (None, None)

    def __bool__(self) -> bool:
        return self != Filters()

    def with_topic(self, key: str) -> Self:
        return replace(self, topics=list(dict.fromkeys([key, *self.topics])))

    def with_values(self, variable: str, values: list[str]) -> Self:
        return replace(self, values={name: each for name, each in (self.values | {variable: values}).items() if each})

    def possible_in(self, rows: TaggedRows) -> Self:
        """Return the filter without the topics, variables and kinds of column that these texts lack."""
        keys, codebook = stub_keys(rows.tags.codebook), rows.tags.codebook
        return replace(
            self,
            topics=[key for key in dict.fromkeys(self.topics) if key in keys and len(codebook)],
            values={name: values for name, values in self.values.items() if name in rows.variables},
            stars=(None, None) if np.isnan(rows.stars).all() else self.stars,
            dates=(None, None) if np.isnat(rows.dates).all() else self.dates,
        )

    def passing(self, rows: TaggedRows, tagged: np.ndarray) -> np.ndarray:
        """Return whether each row passes, blank ones too."""
        passed, codebook = np.ones(len(tagged), dtype=bool), rows.tags.codebook
        if self.topics:
            passed &= Stubs(codebook).of(tagged)[:, list(map(stub_keys(codebook).index, self.topics))].all(axis=1)
            passed &= ~rows.blank
        for variable, values in self.values.items():
            parts, wanted = rows.parts(variable), set(map(value_key, values))
            passed &= parts.any_of(part for part, name in enumerate(parts.names) if value_key(name) in wanted)
        for column, (low, high) in ((rows.stars, self.stars), (rows.dates, self.dates)):
            for end, compare in ((low, np.greater_equal), (high, np.less_equal)):
                passed &= True if end is None else compare(column, np.array(end, dtype=column.dtype))
        typed = (re.findall(_TERM, part) for part in re.findall(_BETWEEN_COMMAS, self.words))
        if alternatives := [[rows.matching(phrase or word) for phrase, word in terms] for terms in typed if terms]:
            passed &= np.any([np.all(terms, axis=0) for terms in alternatives], axis=0)
        return passed

    def described(self, codebook: Codebook) -> str:
        return "; ".join(self._conditions(codebook))

    def _conditions(self, codebook: Codebook) -> Iterator[str]:
        if self.topics:
            yield f"tagged {' and '.join(map(stub_labels(codebook).__getitem__, self.topics))}"
        if self.words:
            yield f"with the words “{self.words}”"
        for variable, values in self.values.items():
            yield f"{variable} is {' or '.join(values)}"
        for word, ends, form in (("rated", self.stars, "g"), ("dated", self.dates, "%d %b %Y")):
            low, high = (None if end is None else format(end, form) for end in ends)
            if low and high:
                yield f"{word} {low}" if low == high else f"{word} {low} to {high}"
            elif low or high:
                yield f"{word} from {low}" if low else f"{word} up to {high}"

    def address(self) -> dict[str, list[str]]:
        """Return the filter as a URL's parameters."""
        parameters = {"topic": self.topics, "words": [self.words] if self.words else []}
        for name, ends in (("rating", self.stars), ("dates", self.dates)):
            if ends != (None, None):
                parameters[name] = ["..".join("" if end is None else str(end) for end in ends)]
        parameters |= {_VARIABLE + variable: values for variable, values in self.values.items()}
        return {name: list(values) for name, values in parameters.items() if values}

    @classmethod
    def from_address(cls, address: Address) -> Self:
        def ends(name: str, read: Callable[[str], Any]) -> Any:
            with suppress(KeyError, ValueError):
                low, high = (read(end) if end else None for end in address[name][0].split(".."))
                return low, high
            return None, None

        values = {name.removeprefix(_VARIABLE): list(address[name]) for name in address if name.startswith(_VARIABLE)}
        words = " ".join(address.get("words", []))
        return cls(
            list(address.get("topic", [])), words, values, ends("rating", float), ends("dates", date.fromisoformat)
        )
