"""A name that some method gave a topic, and the labels file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seedtopics.tables.reader import Table


@dataclass(frozen=True)
class Label:
    """`rank` is within its topic and method. `new` is None if the model's training set is unknown."""

    topic_id: str
    rank: int
    label: str
    method: str
    new: bool | None = False


def labels_table(labels: Sequence[Label]) -> "Table":
    from seedtopics.tables.reader import table_of

    rows = [
        (name.topic_id, name.rank, name.label, name.method, "" if name.new is None else int(name.new))
        for name in labels
    ]
    return table_of(rows, ["topic_id", "rank", "label", "method", "new"])
