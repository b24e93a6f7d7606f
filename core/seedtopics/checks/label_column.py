"""Label columns: their values, and which topics those stand for."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from seedtopics.codebook.topics import Codebook
from seedtopics.tables.cells import name_key


def split_labels(cell: str, names: Iterable[str]) -> list[str]:
    """Return a cell's labels. Commas, semicolons and doccano's # part them too, except inside one of the `names`."""
    keys = {name_key(name) for name in names}
    labels: list[str] = []
    for part in cell.split("|"):
        pieces = [piece for piece in re.split(r"(?<=[,;\n])|(?<=[^\s,;])(?=#)", part) if piece.strip(",; \n")]
        while pieces:
            joined = ["".join(pieces[:count]).strip(",; \n") for count in range(1, len(pieces) + 1)]
            known = (
                n
                for n, label in enumerate(joined, start=1)
                if {name_key(label), name_key(label.removeprefix("#"))} & keys
            )
            count = max(known, default=1)
            label = joined[count - 1]
            labels += filter(None, [label if name_key(label) in keys else label.removeprefix("#")])
            pieces = pieces[count:]
    return labels


def label_values(cells: Iterable[str], codebook: Codebook) -> list[str]:
    """The distinct labels in a column."""
    values = {name_key(label): label for cell in sorted(set(cells)) for label in split_labels(cell, codebook.names)}
    return sorted(values.values(), key=str.casefold)


def match_labels(values: Iterable[str], codebook: Codebook, chosen: Mapping[str, str | None]) -> dict[str, str | None]:
    """Each label's topic id: the analyst's choice where it stands, else the topic of that name or code."""
    coded = [topic for topic in codebook if topic.code]
    by_name = {
        name_key(topic.code + end): topic.id for topic in coded for end in ("", ".0", topic.name, f".{topic.name}")
    }
    by_name |= {name_key(topic.name): topic.id for topic in codebook}
    standing = {name_key(value): id for value, id in chosen.items() if id is None or id in codebook.ids}
    return {value: (by_name | standing).get(name_key(value)) for value in values}


def label_matrix(cells: Sequence[str], codebook: Codebook, topic_ids: Mapping[str, str | None]) -> np.ndarray:
    """Whether each cell has a label that stands for each topic: (cells, topics)."""
    columns = {name_key(value): codebook.ids.index(id) for value, id in topic_ids.items() if id is not None}
    rows = {}
    for cell in set(cells):
        keys = map(name_key, split_labels(cell, codebook.names))
        rows[cell] = np.isin(np.arange(len(codebook)), [columns[key] for key in keys if key in columns])
    return np.array([rows[cell] for cell in cells], dtype=bool).reshape(len(cells), len(codebook))
