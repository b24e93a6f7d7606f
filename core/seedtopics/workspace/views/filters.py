"""The filter that Explore, Report and Discover share."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Self

import numpy as np

from seedtopics.analysis.findings.stubs import Stubs
from seedtopics.analysis.variables import value_key
from seedtopics.codebook.topics import Codebook
from seedtopics.tables.tagged import GROUP_PREFIX
from seedtopics.workspace.views.row_metadata import RowMetadata

NO_TOPIC = "(none)"
Address = Mapping[str, Sequence[str]]

_BETWEEN_COMMAS = r'(?:["“][^"“”]*["”]|[^,])+'
_TERM = r'["“]([^"“”]+)["”]|([^\s,"“”]+)'
# In an address, this comes before a background variable's name.
_VARIABLE = "in:"


def stub_keys(codebook: Codebook) -> list[str]:
    """What a filter calls each of the `Stubs`."""
    return [*codebook.ids, *(GROUP_PREFIX + group for group in codebook.groups), NO_TOPIC]


def stub_labels(codebook: Codebook) -> dict[str, str]:
    """By key."""
    names = [*codebook.names, *(f"{group} (any topic)" for group in codebook.groups), Stubs(codebook).names[-1]]
    return dict(zip(stub_keys(codebook), names, strict=True))


def is_filter_parameter(name: str) -> bool:
    return name in ("topic", "words", "rating", "dates") or name.startswith(_VARIABLE)


@dataclass(frozen=True)
class Filters:
    """A text must have all the `topics`, which are `stub_keys`, and one of each variable's `values`.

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

    def possible_in(self, metadata: RowMetadata) -> Self:
        """Without the topics, variables and kinds of column that these texts lack."""
        keys, codebook = stub_keys(metadata.result.tags.codebook), metadata.result.tags.codebook
        return replace(
            self,
            topics=[key for key in dict.fromkeys(self.topics) if key in keys and len(codebook)],
            values={name: values for name, values in self.values.items() if name in metadata.variables},
            stars=(None, None) if np.isnan(metadata.stars).all() else self.stars,
            dates=(None, None) if np.isnat(metadata.dates).all() else self.dates,
        )

    def passing(self, metadata: RowMetadata, tagged: np.ndarray) -> np.ndarray:
        """By row, blank ones too."""
        passed, codebook = np.ones(len(tagged), dtype=bool), metadata.result.tags.codebook
        if self.topics:
            passed &= Stubs(codebook).of(tagged)[:, list(map(stub_keys(codebook).index, self.topics))].all(axis=1)
        for variable, values in self.values.items():
            parts, wanted = metadata.parts(variable), set(map(value_key, values))
            passed &= np.array([value_key(name) in wanted for name in parts.names])[parts.codes]
        for column, (low, high) in ((metadata.stars, self.stars), (metadata.dates, self.dates)):
            for end, compare in ((low, np.greater_equal), (high, np.less_equal)):
                passed &= True if end is None else compare(column, np.array(end, dtype=column.dtype))
        parts_typed = (re.findall(_TERM, part) for part in re.findall(_BETWEEN_COMMAS, self.words))
        if alternatives := [
            [metadata.matching(phrase or word) for phrase, word in terms] for terms in parts_typed if terms
        ]:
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
                yield f"{word} {low}" + f" to {high}" * (low != high)
            elif low or high:
                yield f"{word} from {low}" if low else f"{word} up to {high}"

    def address(self) -> dict[str, list[str]]:
        """As a URL's parameters."""
        parameters = {"topic": self.topics, "words": [self.words] * bool(self.words)}
        for name, ends in (("rating", self.stars), ("dates", self.dates)):
            parameters[name] = ["..".join("" if end is None else str(end) for end in ends)] * (ends != (None, None))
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
