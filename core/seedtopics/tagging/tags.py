"""The result of tagging, and the tagged table. Pages read this, so it needs no torch."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from safetensors.numpy import load, save

from seedtopics.data.cells import EVIDENCE_PREFIX, SCORE_PREFIX, TOPICS_COLUMN, name_key
from seedtopics.data.codebook import Codebook
from seedtopics.folders import writing

if TYPE_CHECKING:
    import pandas as pd

    from seedtopics.data.tables import Table

THRESHOLD = 0.5


@dataclass(frozen=True)
class Tags:
    """`scores` and `best_sentences` are (texts, topics); the latter points into `sentences`."""

    codebook: Codebook
    scores: np.ndarray
    best_sentences: np.ndarray
    sentences: list[str]

    @cached_property
    def tagged(self) -> np.ndarray:
        return self.scores >= THRESHOLD

    def evidence(self, text: int, topic: int) -> str:
        """The sentence that earned a tag, or nothing where there is no tag."""
        return self.sentences[self.best_sentences[text, topic]] if self.tagged[text, topic] else ""

    def in_order_of(self, codebook: Codebook) -> Self:
        columns = [self.codebook.ids.index(id) for id in codebook.ids]
        return type(self)(codebook, self.scores[:, columns], self.best_sentences[:, columns], self.sentences)

    def rows(self, rows: slice) -> Self:
        return type(self)(self.codebook, self.scores[rows], self.best_sentences[rows], self.sentences)

    def to_frame(self, evidence: bool = False) -> "pd.DataFrame":
        """The columns `topics`, `score:NAME` and, on request, `evidence:NAME`."""
        import pandas as pd

        names = np.array(self.codebook.names, dtype=object)
        columns: dict[str, object] = {TOPICS_COLUMN: ["|".join(names[row]) for row in self.tagged]}
        columns |= {SCORE_PREFIX + name: self.scores[:, topic] for topic, name in enumerate(names)}
        for topic, name in enumerate(names if evidence else []):
            columns[EVIDENCE_PREFIX + name] = [self.evidence(text, topic) for text in range(len(self.scores))]
        return pd.DataFrame(columns)

    def beside(self, table: "Table", evidence: bool = False) -> "Table":
        """The input's columns, then the tags. An input column that could be taken for ours is renamed."""
        import pandas as pd

        added = self.to_frame(evidence)
        headers = [_set_apart(header, table.headers) for header in table.headers] + list(added.columns)
        frame = pd.concat([table.frame.reset_index(drop=True), added], axis=1, ignore_index=True)
        return type(table)(frame, headers)

    def save(self, path: Path) -> None:
        sentences = np.frombuffer("\n".join(self.sentences).encode(), dtype=np.uint8)
        arrays = {"scores": self.scores, "best_sentences": self.best_sentences, "sentences": sentences}
        with writing(path) as scratch:
            scratch.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))

    @classmethod
    def load(cls, path: Path, codebook: Codebook) -> Self:
        arrays = load(path.read_bytes())
        return cls(
            codebook, arrays["scores"], arrays["best_sentences"], arrays["sentences"].tobytes().decode().split("\n")
        )


def _set_apart(header: str, headers: list[str]) -> str:
    if name_key(header) != TOPICS_COLUMN and not header.startswith((SCORE_PREFIX, EVIDENCE_PREFIX)):
        return header
    renamed = f"original {header}"
    while renamed in headers:
        renamed = f"original {renamed}"
    return renamed
