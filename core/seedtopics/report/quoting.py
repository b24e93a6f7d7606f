"""Choosing the texts that speak for a topic."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.findings.quotes import typical
from seedtopics.analysis.findings.sentiment import NEGATIVE, NEUTRAL, POSITIVE, SENTIMENT_NAMES
from seedtopics.checks.answers import locate
from seedtopics.codebook.matching import match_terms
from seedtopics.report.findings import Findings
from seedtopics.report.section import Cell
from seedtopics.text.clauses import split_clauses
from seedtopics.text.corpus import Sentences
from seedtopics.text.sentences import split_sentences

_QUOTES = 2
# The part of a topic's tags that count as its surest, and how few or many of them are read.
_SUREST, _FEWEST_CANDIDATES, _MOST_CANDIDATES = 0.25, 12, 150
_LONGEST = 400
_STYLES = {NEGATIVE: "complaint", NEUTRAL: "", POSITIVE: "praise"}


class Quote(NamedTuple):
    key: int
    cell: Cell
    is_pinned: bool


@dataclass(frozen=True)
class Quotes:
    findings: Findings

    def of(self, column: int) -> list[Quote]:
        """Return a topic's quotes, the pinned ones first. A plain subject gets one of each sentiment."""
        findings, tags = self.findings, self.findings.tags
        id, rows = tags.codebook.ids[column], np.flatnonzero(findings.base.members & findings.checked.tagged[:, column])
        places = locate(np.array(findings.edits.pinned.get(id, []), dtype=np.int64), tags.keys[rows])
        chosen, moods = rows[places[places >= 0]].tolist(), self._moods(column)
        pinned, rows = set(chosen), rows[self._may_speak(column, rows, moods[rows])]
        rows = rows[~np.isin(tags.keys[rows], [*findings.edits.swapped.get(id, []), *tags.keys[chosen]])]
        for mood in sorted({NEGATIVE, POSITIVE} - set(moods[chosen])) if findings.is_two_sided[column] else ():
            chosen += self._best(column, rows[moods[rows] == mood], min(1, _QUOTES - len(chosen)))
        chosen += self._best(column, rows[~np.isin(tags.keys[rows], tags.keys[chosen])], _QUOTES - len(chosen))
        return [Quote(int(tags.keys[row]), self._cell(row, column, moods[row]), row in pinned) for row in chosen]

    def against(self, column: int) -> Cell | None:
        """Return the first of a topic's quotes that is pinned, or is no praise."""
        return next(
            (each.cell for each in self.of(column) if each.is_pinned or each.cell.style != _STYLES[POSITIVE]), None
        )

    def _moods(self, column: int) -> np.ndarray:
        """Return each row's sentiment: the model's reading where it took a side, else the topic's side."""
        rows, read = len(self.findings.tags.keys), self.findings.sentiments
        moods = np.nan_to_num(read.of_rows(column, rows)) if read else np.zeros(rows)
        return np.where(moods, moods, self.findings.sides[column]).astype(int)

    def _may_speak(self, column: int, rows: np.ndarray, moods: np.ndarray) -> np.ndarray:
        """Return whether each row may be quoted: not if its rating, topic or sentence's other tags contradict it."""
        tags, sides = self.findings.tags, self.findings.sides
        opposed = np.ix_(rows, sides[: len(tags.codebook)] * sides[column] < 0)
        is_shared = tags.tagged[opposed] & (tags.best_sentences[opposed] == tags.best_sentences[rows, column, None])
        agrees = (moods * self._rated[rows] >= 0) & (moods * sides[column] >= 0)
        return agrees & tags.predicted[rows, column] & ~is_shared.any(axis=1)

    def _best(self, column: int, rows: np.ndarray, count: int) -> list[int]:
        """Return the most typical of the checked rows, then of the surest with a seed word and no "but", and so on."""
        if count <= 0 or not len(rows):
            return []
        tags, is_checked = self.findings.tags, self.findings.checked.answers[:, column] == 1
        rows = rows[np.lexsort([tags.keys[rows], -tags.scores[rows, column], ~is_checked[rows]])]
        rows = rows[: int(np.clip(_SUREST * len(rows), _FEWEST_CANDIDATES, _MOST_CANDIDATES))]
        passages = [self._passage(row, column) for row in rows]
        is_plain = np.array([len(split_clauses(passage)) == 1 for passage in passages])
        return rows[
            typical(passages, count, 4 * is_checked[rows] + 2 * self._have_seed(passages, column) + is_plain)
        ].tolist()

    def _passage(self, row: int, column: int) -> str:
        """Return the evidence. A tagged file without any has whole texts, in which a seed word must find it."""
        passage = self.findings.tags.best_sentence(row, column)
        if len(sentences := split_sentences(passage, self.findings.rows.language)) > 1:
            passage = sentences[found.argmax()] if (found := self._have_seed(sentences, column)).any() else passage
        return passage if len(passage) <= _LONGEST else passage[:_LONGEST] + "…"

    def _have_seed(self, passages: list[str], column: int) -> np.ndarray:
        sentences = Sentences.index(passages, self.findings.rows.language)
        return np.asarray(match_terms(sentences, self.findings.tags.codebook.topics[column]).any(axis=1))

    def _cell(self, row: int, column: int, mood: int) -> Cell:
        stars = self.findings.rows.stars[row]
        about = [
            "" if np.isnan(stars) else f"rated {stars:g}",
            f"read as {SENTIMENT_NAMES[mood].lower()}" if mood and not self.findings.sides[column] else "",
            "checked" if self.findings.checked.answers[row, column] == 1 else "",
        ]
        return Cell(self._passage(row, column), ", ".join(filter(None, about)), style=_STYLES[mood])

    @cached_property
    def _rated(self) -> np.ndarray:
        """Each row's rating as a side: POSITIVE in the better half of the scale, and NEGATIVE in the worse."""
        stars = self.findings.rows.stars
        middle = 0 if np.isnan(stars).all() else (min(1, np.nanmin(stars)) + np.nanmax(stars)) / 2
        return np.nan_to_num(np.sign(self.findings.better * (stars - middle)))
