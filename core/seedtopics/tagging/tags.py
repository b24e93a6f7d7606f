"""The result of tagging, and the tagged table. Pages read this, so it needs no torch."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from safetensors.numpy import load, save

from seedtopics.checks.answers import UNCHECKED
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.tables.cells import name_key
from seedtopics.tables.tagged import (
    CODES_COLUMN,
    EVIDENCE_PREFIX,
    GROUP_PREFIX,
    HAS_PREFIX,
    SCORE_PREFIX,
    TAUGHT_COLUMN,
    THRESHOLD,
    TOPICS_COLUMN,
)
from seedtopics.text.corpus import BLANK_KEY

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Tags:
    """What a model made of some texts.

    `scores`, `best_sentences` and `answers` are (texts, topics). `best_sentences` points into `sentences`.
    `answers` are the checks that taught the model, if any did. Those texts' scores are cross-fitted.
    `unread_rows` got no usable answer from a chat model. Otherwise they look like blank texts, so no base has them.
    """

    codebook: Codebook
    keys: np.ndarray
    scores: np.ndarray
    best_sentences: np.ndarray
    sentences: list[str]
    answers: np.ndarray | None = None
    unread_rows: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def unread(self) -> np.ndarray:
        return np.isin(np.arange(len(self.keys)), self.unread_rows)

    @cached_property
    def predicted(self) -> np.ndarray:
        """What the scores alone say, which is what may be measured."""
        return self.scores >= THRESHOLD

    @cached_property
    def tagged(self) -> np.ndarray:
        """Whether each text has each topic. A checked text keeps its checked tags."""
        return self.predicted if self.answers is None else with_answers(self.predicted, self.answers)

    @cached_property
    def grouped(self) -> dict[str, np.ndarray]:
        """Whether each text has any of a group's topics, by group."""
        return {group: self.tagged[:, columns].max(axis=1) for group, columns in self.codebook.groups.items()}

    @property
    def taught(self) -> np.ndarray:
        return np.zeros(len(self.keys), dtype=bool) if self.answers is None else (self.answers != UNCHECKED).any(axis=1)

    def evidence(self, text: int, topic: int) -> str:
        """Return the sentence that earned a tag, or nothing where there is no tag."""
        return self.best_sentence(text, topic) if self.tagged[text, topic] else ""

    def best_sentence(self, text: int, topic: int) -> str:
        return self.sentences[best] if (best := self.best_sentences[text, topic]) >= 0 else ""

    def evidence_of(self, columns: Sequence[int], rows: np.ndarray) -> list[str]:
        """Return the best evidence for any of these topics, from each of the rows that has one of them."""
        rows = rows[self.tagged[rows][:, columns].any(axis=1)]
        best = (self.scores[rows] + self.tagged[rows])[:, columns].argmax(axis=1)
        return [self.best_sentence(row, columns[place]) for row, place in zip(rows, best, strict=True)]

    def evidence_sentences(self) -> dict[str, set[str]]:
        """Return all the sentences that earned a tag, by topic id."""
        earned = (best[has & (best >= 0)] for best, has in zip(self.best_sentences.T, self.tagged.T, strict=True))
        return {id: {self.sentences[s] for s in places} for id, places in zip(self.codebook.ids, earned, strict=True)}

    def in_order_of(self, codebook: Codebook) -> Self:
        columns = [self.codebook.ids.index(id) for id in codebook.ids]
        return replace(self, codebook=codebook, **{name: matrix[:, columns] for name, matrix in self._matrices.items()})

    def rows(self, rows: slice | np.ndarray) -> Self:
        """Return these rows, with no sentence of the others."""
        matrices = {name: matrix[rows] for name, matrix in self._matrices.items()}
        best = matrices["best_sentences"]
        used = np.unique(best[best >= 0])
        matrices["best_sentences"] = np.where(best < 0, -1, np.searchsorted(used, best)).astype(best.dtype)
        matrices["unread_rows"] = np.flatnonzero(self.unread[rows])
        return replace(self, keys=self.keys[rows], sentences=[self.sentences[place] for place in used], **matrices)

    def blanked(self, rows: np.ndarray) -> Self:
        """Return these tags as if the rows for which `rows` is true had no text."""
        if not (rows := rows & (self.keys != BLANK_KEY)).any():
            return self
        nothing = {"scores": 0, "best_sentences": -1, "answers": UNCHECKED}
        matrices: dict[str, Any] = {
            name: np.where(rows[:, None], nothing[name], each) for name, each in self._matrices.items()
        }
        return replace(self, keys=np.where(rows, BLANK_KEY, self.keys), **matrices)

    def followed_by(self, later: Self) -> Self:
        """Return these rows, then others that the same model tagged."""
        if not len(self.keys):
            return later
        best = np.where(later.best_sentences < 0, -1, later.best_sentences + len(self.sentences))
        added = replace(later, best_sentences=best)._matrices
        matrices: dict[str, Any] = {
            name: np.concatenate([matrix, added[name]]) for name, matrix in self._matrices.items()
        }
        matrices["unread_rows"] = np.r_[self.unread_rows, later.unread_rows + len(self.keys)]
        keys = np.concatenate([self.keys, later.keys])
        return replace(self, keys=keys, sentences=self.sentences + later.sentences, **matrices)

    def keeping(self, earlier: Self, topic_ids: Collection[str]) -> Self:
        """Return these tags with the scores and evidence that earlier ones, of their first rows, gave these topics."""
        columns = [column for column, id in enumerate(self.codebook.ids) if id in topic_ids]
        sentences = self.sentences + sorted(set(earlier.sentences).difference(self.sentences))
        places = {sentence: place for place, sentence in enumerate(sentences)}
        moved = np.array([*map(places.get, earlier.sentences), -1])
        scores, best = self.scores.copy(), self.best_sentences.copy()
        cells = np.ix_(np.flatnonzero(~earlier.unread & ~self.unread[: len(earlier.keys)]), np.array(columns, int))
        scores[cells], best[cells] = earlier.scores[cells], moved[earlier.best_sentences[cells]]
        return replace(self, scores=scores, best_sentences=best, sentences=sentences)

    @property
    def _matrices(self) -> dict[str, Any]:
        matrices = {"scores": self.scores, "best_sentences": self.best_sentences}
        return matrices if self.answers is None else matrices | {"answers": self.answers}

    def to_frame(self, evidence: bool = False, indicators: bool = False) -> "pd.DataFrame":
        """Return the columns `topics`, `score:NAME`, `taught` if there were checks, and on request `evidence:NAME`.

        `indicators` adds `has:NAME` and `group:NAME`, which are 0 or 1, and missing for a blank text.
        An unread text's scores are missing too.
        """
        import pandas as pd

        names = np.array(self.codebook.names, dtype=object)
        # Many rows have the same topics, which are spelled out once.
        packed = np.ascontiguousarray(np.packbits(self.tagged, axis=1))
        _, firsts, places = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], return_index=True, return_inverse=True)
        listings = {TOPICS_COLUMN: names}
        if any(topic.code for topic in self.codebook):
            listings[CODES_COLUMN] = np.array([topic.code or topic.name for topic in self.codebook], dtype=object)
        columns: dict[str, object] = {
            header: pd.array(["|".join(words[row]) for row in self.tagged[firsts]], dtype="str")[places]
            for header, words in listings.items()
        }
        scores = np.where(self.unread[:, None], np.nan, self.scores) if len(self.unread_rows) else self.scores
        columns |= {SCORE_PREFIX + name: scores[:, topic] for topic, name in enumerate(names)}
        if self.answers is not None:
            columns[TAUGHT_COLUMN] = self.taught.astype(int)
        for topic, name in enumerate(names if evidence else []):
            columns[EVIDENCE_PREFIX + name] = [self.evidence(text, topic) for text in range(len(self.scores))]
        if indicators:
            marks = {HAS_PREFIX + name: has for name, has in zip(names, self.tagged.T, strict=True)}
            marks |= {GROUP_PREFIX + group: has for group, has in self.grouped.items()}
            blank = self.keys == BLANK_KEY
            columns |= {name: pd.arrays.IntegerArray(has.astype(np.int8), blank) for name, has in marks.items()}
        return pd.DataFrame(columns)

    def is_whole(self, rows: int) -> bool:
        """Check that tags which came from elsewhere have this many rows, and fit together."""
        shapes = {matrix.shape for matrix in self._matrices.values()}
        fit = shapes == {(rows, len(self.codebook))} and self.keys.shape == (rows,)
        in_range = ((self.scores >= 0) & (self.scores <= 1)).all() and self.best_sentences.max(initial=-1) < len(
            self.sentences
        )
        fit &= self.unread_rows.shape == (self.unread.sum(),) and self.unread_rows.dtype.kind == "i"
        return bool(fit and in_range and self.best_sentences.dtype.kind == self.keys.dtype.kind == "i")

    def to_arrays(self) -> dict[str, np.ndarray]:
        sentences = np.frombuffer("\n".join(self.sentences).encode(), dtype=np.uint8)
        arrays = {**self._matrices, "keys": self.keys, "sentences": sentences}
        arrays |= {"unread_rows": self.unread_rows} if len(self.unread_rows) else {}
        return {name: np.ascontiguousarray(array) for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], codebook: Codebook) -> Self:
        others: dict[str, Any] = dict(arrays)
        return cls(codebook, sentences=others.pop("sentences").tobytes().decode().split("\n"), **others)

    def save(self, path: Path) -> None:
        with writing(path) as scratch:
            scratch.write_bytes(save(self.to_arrays()))

    @classmethod
    def load(cls, path: Path, codebook: Codebook) -> Self:
        return cls.from_arrays(load(path.read_bytes()), codebook)


def with_answers(predicted: np.ndarray, answers: np.ndarray) -> np.ndarray:
    return np.where(answers == UNCHECKED, predicted, answers == 1)


def threshold_vector(thresholds: Mapping[str, float] | None, codebook: Codebook) -> np.ndarray:
    """Return each topic's threshold, from a mapping by name or id."""
    columns = {name_key(key): column for column, topic in enumerate(codebook) for key in (topic.name, topic.id)}
    vector = np.full(len(codebook), THRESHOLD)
    for key, threshold in (thresholds or {}).items():
        if name_key(key) not in columns:
            raise SeedtopicsError(f"There is a threshold for “{key}”, which is no topic; correct or remove it.")
        vector[columns[name_key(key)]] = threshold
    return vector


def moved_to_threshold(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """Shift the log-odds so that each topic's threshold comes to lie at 0.5."""
    above, below = scores * (1 - thresholds), (1 - scores) * thresholds
    return (above / (above + below)).round(4)
