"""What an analyst has changed in a report."""

from dataclasses import dataclass, field, replace
from typing import Self

# In their usual order.
SECTION_KEYS = ("shares", "drivers", "time", "crosstabs", "sentiment", "quotes", "pairs")


@dataclass(frozen=True)
class ReportEdits:
    """`sections` are the chosen ones' keys in order, or None for the usual ones, and `comments` are by key.

    Topics are by id. `outcomes` are left out of the drivers. A quote is known by its text's key, so that it goes when
    its file does. `actions` are the analyst's lines on what to do about a topic. None is the usual choice.
    """

    sections: list[str] | None = None
    comments: dict[str, str] = field(default_factory=dict)
    outcomes: list[str] = field(default_factory=list)
    pinned: dict[str, list[int]] = field(default_factory=dict)
    swapped: dict[str, list[int]] = field(default_factory=dict)
    actions: dict[str, str] = field(default_factory=dict)
    compare_by: list[str] | None = None
    period: str | None = None

    @property
    def chosen_sections(self) -> list[str]:
        return list(SECTION_KEYS if self.sections is None else self.sections)

    def with_section(self, key: str) -> Self:
        return replace(self, sections=list(dict.fromkeys([*self.chosen_sections, key])))

    def without_section(self, key: str) -> Self:
        return replace(self, sections=[each for each in self.chosen_sections if each != key])

    def exchanging(self, key: str, other: str) -> Self:
        return replace(self, sections=[{key: other, other: key}.get(each, each) for each in self.chosen_sections])

    def pinning(self, topic_id: str, text: int) -> Self:
        return replace(
            self, pinned=self.pinned | {topic_id: list(dict.fromkeys([*self.pinned.get(topic_id, []), text]))}
        )

    def unpinning(self, topic_id: str, text: int) -> Self:
        return replace(self, pinned=self.pinned | {topic_id: [t for t in self.pinned.get(topic_id, []) if t != text]})

    def swapping(self, topic_id: str, text: int) -> Self:
        swapped = self.swapped | {topic_id: [*self.swapped.get(topic_id, []), text]}
        return replace(self.unpinning(topic_id, text), swapped=swapped)
