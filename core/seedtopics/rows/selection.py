"""Listing the texts that pass a filter."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.breakdowns import group_names
from seedtopics.checks.answers import UNCHECKED, Check
from seedtopics.rows.filters import Filters
from seedtopics.rows.tagged import TaggedRows
from seedtopics.rows.waves import answers_of
from seedtopics.tables.dictionary.answers import in_one_cell
from seedtopics.tables.reader import Table
from seedtopics.tagging.tags import with_answers

ORDERS = ("As in the file", "Highest score", "Lowest score", "At random")


@dataclass(frozen=True)
class Selection:
    """The rows that pass a filter. Checks count at once here, before they have taught a run.

    If `missed`, a text must lack the filter's first topic instead. `score_range` is for that topic too.
    """

    rows: TaggedRows
    checks: Sequence[Check]
    filters: Filters = field(default_factory=Filters)
    missed: bool = False
    score_range: tuple[float, float] = (0.0, 1.0)

    @cached_property
    def answers(self) -> np.ndarray:
        """What the checks say, as (rows, topics) of 1, 0 or UNCHECKED."""
        unanswered = replace(self.rows, tags=replace(self.rows.tags, answers=None))
        answers = unanswered.with_checks(self.checks).tags.answers
        return np.full(self.rows.tags.scores.shape, UNCHECKED, np.int8) if answers is None else answers

    @cached_property
    def tagged(self) -> np.ndarray:
        return with_answers(self.rows.tags.tagged, self.answers)

    @cached_property
    def asked(self) -> int | None:
        """The column of the filter's first topic."""
        ids = self.rows.tags.codebook.ids
        return next((ids.index(key) for key in self.filters.topics if key in ids), None)

    @cached_property
    def columns(self) -> np.ndarray:
        """The topic whose score each row has: the one that was asked for, else its own best."""
        tags = self.rows.tags
        return (tags.scores + self.tagged).argmax(axis=1) if self.asked is None else np.full(len(tags.keys), self.asked)

    @cached_property
    def scores(self) -> np.ndarray:
        return self.rows.tags.scores[np.arange(len(self.columns)), self.columns]

    @cached_property
    def passed(self) -> np.ndarray:
        filters, ids = self.filters, self.rows.tags.codebook.ids
        low, high = np.array(self.score_range, dtype=self.scores.dtype)
        passed = ~self.rows.blank & (low <= self.scores) & (self.scores <= high)
        if self.missed and self.asked is not None:
            passed &= ~self.tagged[:, self.asked]
            filters = replace(filters, topics=[key for key in filters.topics if key != ids[self.asked]])
        return passed & filters.passing(self.rows, self.tagged)

    @property
    def described(self) -> str:
        """The conditions, or nothing if there are none."""
        codebook, (low, high) = self.rows.tags.codebook, self.score_range
        words = self.filters.described(codebook)
        if self.missed and self.asked is not None:
            words += f"; but without {codebook.names[self.asked]} instead"
        return "; ".join(filter(None, [words, f"scoring {low:g} to {high:g}" if high - low < 1 else ""]))

    def in_order(self, order: str) -> np.ndarray:
        """Return the numbers of the rows that pass, in one of the `ORDERS`."""
        rows = self.rows.audit_order if order == "At random" else np.arange(len(self.passed))
        rows = rows[self.passed[rows]]
        if sign := {"Highest score": -1, "Lowest score": 1}.get(order):
            return rows[np.argsort(sign * self.scores[rows], kind="stable")]
        return rows

    def table(self, rows: np.ndarray) -> Table:
        """Return these rows as a table to download."""
        tags = self.rows.tags
        names = np.array(tags.codebook.names, dtype=object)
        columns = {
            "Text": [self.rows.texts[row] for row in rows],
            "Topics": ["|".join(names[has]) for has in self.tagged[rows]],
            "Checked": (self.answers[rows] != UNCHECKED).any(axis=1).astype(int),
            "Scored for": names[self.columns[rows]],
            "Score": self.scores[rows],
            "Evidence": [tags.best_sentence(row, self.columns[row]) for row in rows],
        }
        roles = [file.roles for file in self.rows.files]
        columns |= {"Date": self.rows.dates[rows]} if any(role.date for role in roles) else {}
        columns |= {"Rating": self.rows.stars[rows]} if any(role.rating for role in roles) else {}
        if group := next((role.group for role in roles if role.group), None):
            answers = group_names(answers_of(self.rows.files, group, self.rows.groupings.get(group))[0])
            columns["Group"] = in_one_cell(answers).iloc[rows].to_numpy()
        frame = pd.DataFrame(columns | ({"Filter": self.described} if self.described else {}))
        return Table.of(frame.astype("str").fillna(""))
