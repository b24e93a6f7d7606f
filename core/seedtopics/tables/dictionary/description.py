"""What a column holds, and what an analyst can say where that was misread."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from seedtopics.listing import listed
from seedtopics.tables.cells import is_number

Kind = Literal["text", "id", "date", "scale", "number", "weight", "one answer", "several answers"]
_NAMED = 4


@dataclass(frozen=True)
class Correction:
    """The analyst's word on a column. What is None or empty is left to the file.

    `order` has a rating's values from worst to best, and `missing` those that are no rating, both as they are written.
    """

    order: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    low_is_best: bool | None = None
    is_nps: bool | None = None
    day_first: bool | None = None
    has_several: bool | None = None


class Doubt(NamedTuple):
    """What cannot be told about a column, in words without a full stop. `about` says which correction settles it."""

    about: Literal["order", "best end", "stray value", "day first", "column"]
    words: str


@dataclass(frozen=True)
class Description:
    """One column's entry in the dictionary. No figure may come from a column that has a `doubt`.

    `codes` has the number that each cell stands for, in rising order, and `labels` the words for some of those.
    `missing` counts the cells that are left out. `ends` are the scale's own, whether or not anybody chose them.
    `day_first` is None where no date shows or needs it. `span` has the first and last date, in words.
    """

    kind: Kind
    codes: Mapping[str, float] = field(default_factory=dict)
    labels: Mapping[float, str] = field(default_factory=dict)
    missing: Mapping[str, int] = field(default_factory=dict)
    ends: tuple[float, float] = (0, 0)
    low_is_best: bool = False
    is_nps: bool = False
    day_first: bool | None = None
    span: str = ""
    values: int = 0
    separator: str = ""
    doubt: Doubt | None = None

    @property
    def best(self) -> float:
        return self.ends[0 if self.low_is_best else 1]

    @property
    def is_day_open(self) -> bool:
        """Whether it cannot be told if the day or the month comes first."""
        return bool(self.doubt and self.doubt.about == "day first")

    @property
    def left_out(self) -> str:
        """The missing cells in words, such as "17 Don't know and 2 coded 99", or nothing."""
        counts = sorted(((count, cell) for cell, count in self.missing.items() if count), key=lambda each: -each[0])
        named = [f"{count:,} {_after_a_count(cell)}" for count, cell in counts]
        if len(named) > _NAMED:
            named[_NAMED - 1 :] = [f"{sum(count for count, _ in counts[_NAMED - 1 :]):,} others"]
        return listed(named)

    def line(self, title: str) -> str:
        """Return it in one line, such as "Rating: 1 Very poor to 5 Very good; 17 Don't know left out"."""
        if self.doubt:
            return f"{title}: {self.doubt.words}"
        return f"{title}: {'; '.join(self._facts())}"

    def _facts(self) -> Iterator[str]:
        if self.kind in ("scale", "number"):
            ends = " to ".join(f"{end:g} {self.labels.get(end, '')}".strip() for end in self.ends)
            is_evident = not self.low_is_best and all(end in self.labels for end in self.ends)
            yield ends if is_evident else f"{ends}, where {self.best:g} is best"
            if self.is_nps:
                yield "a likelihood to recommend, with a Net Promoter Score"
        elif self.kind == "date":
            yield self.span + {None: "", True: ", written day first", False: ", written month first"}[self.day_first]
        else:
            yield {
                "text": "free text",
                "id": f"{self.values:,} different ids",
                "weight": f"from {self.ends[0]:.4g} to {self.ends[1]:.4g}",
                "one answer": f"one of {self.values:,} values",
                "several answers": f"any of {self.values:,} answers, with “{self.separator}” between them",
            }[self.kind]
        if self.left_out:
            yield f"{self.left_out} left out"


def _after_a_count(cell: str) -> str:
    """Return a cell in a form whose own number cannot run into the count before it."""
    shown = cell.strip()[:40]
    if is_number(cell):
        return f"coded {shown}"
    return f"“{shown}”" if shown.lstrip("-−")[:1].isdigit() else shown or "blank"
