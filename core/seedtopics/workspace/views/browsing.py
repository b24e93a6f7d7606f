"""Finding texts among a run's rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.checks.answers import UNCHECKED, Check, answer_matrix, locate, merge_checks
from seedtopics.tables.reader import Table
from seedtopics.tagging.tags import with_answers
from seedtopics.workspace.views.row_metadata import RowMetadata

NO_TOPIC = ""
_BETWEEN_COMMAS = r'(?:["“][^"“”]*["”]|[^,])+'
ORDERS = ("As in the file", "Highest score", "Lowest score", "At random")


@dataclass(frozen=True)
class Filters:
    """Topics are by id, and a text must have all of them. If `missed`, it must lack the first instead.

    In `words`, a space means "and" and a comma "or".
    """

    topics: list[str] = field(default_factory=list)
    missed: bool = False
    scores: tuple[float, float] | None = None
    words: str = ""
    groups: list[str] = field(default_factory=list)
    stars: tuple[float, float] | None = None
    dates: tuple[date, date] | None = None


@dataclass(frozen=True)
class Selection:
    """The rows that pass some filters. Checks count at once here, before they have taught a run."""

    metadata: RowMetadata
    checks: Sequence[Check]
    filters: Filters

    @cached_property
    def answers(self) -> np.ndarray:
        tags, merged = self.metadata.result.tags, merge_checks(self.checks)
        places = locate(tags.keys, np.array([check.key for check in merged], dtype=np.int64))
        return np.pad(answer_matrix(merged, tags.codebook.ids), ((0, 1), (0, 0)), constant_values=UNCHECKED)[places]

    @cached_property
    def tagged(self) -> np.ndarray:
        return with_answers(self.metadata.result.tags.tagged, self.answers)

    @cached_property
    def columns(self) -> np.ndarray:
        """The topic whose score and evidence each row shows: the first that was asked for, else its own best."""
        tags = self.metadata.result.tags
        if self._asked:
            return np.full(len(tags.keys), self._asked[0])
        return (tags.scores + self.tagged).argmax(axis=1)

    @cached_property
    def scores(self) -> np.ndarray:
        return self.metadata.result.tags.scores[np.arange(len(self.columns)), self.columns]

    @cached_property
    def passed(self) -> np.ndarray:
        metadata, filters = self.metadata, self.filters
        passed = ~metadata.result.blank
        for place, column in enumerate(self._asked):
            passed &= self.tagged[:, column] != (filters.missed and place == 0)
        if NO_TOPIC in filters.topics:
            passed &= ~self.tagged.any(axis=1)
        if filters.groups:
            passed &= metadata.groups.isin(filters.groups).to_numpy()
        for values, ends in (
            (self.scores, filters.scores),
            (metadata.stars, filters.stars),
            (metadata.dates, filters.dates),
        ):
            if ends:
                low, high = np.array(ends, dtype=values.dtype)
                passed &= (low <= values) & (values <= high)
        if alternatives := [
            patterns for part in re.findall(_BETWEEN_COMMAS, filters.words) if (patterns := _patterns(part))
        ]:
            passed &= np.any(
                [np.all([metadata.matching(one) for one in patterns], axis=0) for patterns in alternatives], axis=0
            )
        return passed

    def rows(self, order: str) -> np.ndarray:
        rows = self.metadata.result.audit_order if order == "At random" else np.arange(len(self.passed))
        rows = rows[self.passed[rows]]
        if sign := {"Highest score": -1, "Lowest score": 1}.get(order):
            return rows[np.argsort(sign * self.scores[rows], kind="stable")]
        return rows

    def frame(self, rows: np.ndarray) -> pd.DataFrame:
        """What a table shows of these rows. Its topics are lists of names."""
        metadata, tags = self.metadata, self.metadata.result.tags
        names = np.array(tags.codebook.names, dtype=object)
        columns = {
            "Text": [metadata.result.texts[row] for row in rows],
            "Topics": [list(names[has]) for has in self.tagged[rows]],
            "Checked": (self.answers[rows] != UNCHECKED).any(axis=1),
            "Scored for": names[self.columns[rows]],
            "Score": self.scores[rows],
            "Evidence": [tags.best_sentence(row, self.columns[row]) for row in rows],
        }
        roles = [file.roles for file in metadata.files]
        columns |= {"Date": metadata.dates[rows]} if any(role.date for role in roles) else {}
        columns |= {"Rating": metadata.stars[rows]} if any(role.rating for role in roles) else {}
        columns |= {"Group": metadata.groups.iloc[rows].to_numpy()} if any(role.group for role in roles) else {}
        return pd.DataFrame(columns)

    def table(self, rows: np.ndarray) -> Table:
        """The same, for a download."""
        frame = self.frame(rows)
        frame = frame.assign(Topics=frame["Topics"].map("|".join), Checked=frame["Checked"].astype(int))
        return Table(frame.astype("str").fillna(""), list(frame.columns))

    @property
    def _asked(self) -> list[int]:
        return [self.metadata.result.tags.codebook.ids.index(id) for id in self.filters.topics if id != NO_TOPIC]


def _patterns(words: str) -> list[str]:
    """One for each word or quoted phrase, which must begin a word: "ice" finds "iced", and not "service"."""
    terms = [(phrase or word).split() for phrase, word in re.findall(r'["“]([^"“”]+)["”]|([^\s,"“”]+)', words)]
    escaped = (r"\s+".join(map(re.escape, term)) for term in terms if term)
    return [r"\b" * bool(re.match("[A-Za-z0-9]", term)) + term for term in escaped]
