"""The shares of tagged rows that have each topic, for the report and for the `shares` command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.caveats import suggestion_caveats, weighting_caveat
from seedtopics.analysis.findings.breakdowns import Breakdown, Parts, break_down
from seedtopics.analysis.findings.carrying_over import CarryOver
from seedtopics.analysis.findings.shares import FEWEST_CHECKS, Audit, Base, audit_of_files
from seedtopics.analysis.findings.stubs import Stubs
from seedtopics.analysis.intervals import Interval
from seedtopics.checks.answers import AUDIT, UNCHECKED, Check, in_queue
from seedtopics.rows.audit_frames import audit_frames
from seedtopics.rows.tagged import TaggedRows


@dataclass(frozen=True)
class Shares:
    """Each stub's share of a base: counted, and corrected by the audit once `fewest_checks` have looked for it."""

    rows: TaggedRows
    checks: Sequence[Check]
    base: Base
    fewest_checks: int = FEWEST_CHECKS

    @cached_property
    def has(self) -> np.ndarray:
        """The tags, as (rows, stubs). A non-answer is counted apart, and not as a text with no topic."""
        return self._stubs.of(self.rows.tags.tagged) & ~self.rows.blank[:, None]

    @cached_property
    def audit(self) -> Audit:
        return self._audited[0].within(self.base.answered)

    @cached_property
    def is_corrected(self) -> np.ndarray:
        """Whether each stub has enough checks. An audit of every text is enough, however few they are."""
        return self.audit.checks >= min(self.fewest_checks, max(1, self.base.answered.sum()))

    @cached_property
    def covered(self) -> Base:
        """The texts that the overall shares are about: not those of a file that the audit leaves out."""
        files, left_out = self.rows.file_numbers, self.base.answered & ~self._audited[1]
        return self.base.within(~(np.isin(files, files[left_out]) & self.is_corrected.any()))

    @cached_property
    def counted(self) -> Interval:
        return self.covered.counted(self.has)

    @cached_property
    def corrected(self) -> Interval:
        corrected = Interval(*np.where(self.is_corrected, self.covered.corrected(self._scores, self.audit), np.nan))
        return self._stubs.with_whole_groups(corrected)

    @cached_property
    def best(self) -> Interval:
        """The corrected shares where there are any, and else the counted ones."""
        return self._stubs.with_whole_groups(Interval(*np.where(self.is_corrected, self.corrected, self.counted)))

    def break_down(self, parts: Parts) -> Breakdown:
        return break_down(parts, self.base, self.has, self._scores, *self._audited)

    @cached_property
    def carry_over(self) -> CarryOver:
        tags, audit, weights = self.rows.tags, self.audit, self.base.weights
        if tags.answers is None:
            return CarryOver.of(self.counted.value, self.corrected, self.has[audit.rows], audit, weights)
        # The answered texts have been put right, which the others have not.
        unread = (tags.answers == UNCHECKED)[self.base.members]
        unread = np.c_[self._stubs.of(unread)[:, :-1], unread.any(axis=1)]
        answered = 1 - weights[self.base.members] @ unread / (weights[self.base.members].sum() or 1)
        guessed = self._stubs.of(tags.predicted[audit.rows])
        return CarryOver.of(self.counted.value, self.corrected, guessed, audit, weights, answered)

    def carried(self, counted: Interval) -> Interval:
        """Return parts' shares on the basis of the `best` overall ones, from their counts."""
        carried = Interval(*np.where(self.is_corrected, self.carry_over.shares(counted), counted))
        return self._stubs.with_whole_groups(carried)

    def of_parts(self, breakdown: Breakdown) -> Interval:
        """Return the parts' shares: by a part's own checks where it has enough, and else `carried` over."""
        shares = np.where(breakdown.checks >= FEWEST_CHECKS, breakdown.audited, self.carried(breakdown.counted))
        return self._stubs.with_whole_groups(Interval(*shares))

    @cached_property
    def _stubs(self) -> Stubs:
        return Stubs(self.rows.tags.codebook)

    @cached_property
    def _scores(self) -> np.ndarray:
        return self._stubs.of(self.rows.tags.scores)

    @cached_property
    def _audited(self) -> tuple[Audit, np.ndarray]:
        """The audit of all rows, whatever the base, and which rows it speaks for."""
        rows, frames = self.rows, audit_frames(self.rows, self.checks)
        audit, covered = audit_of_files(
            self.checks, rows.tags.codebook.ids, rows.tags.keys, rows.base.answered, rows.file_numbers, frames
        )
        return self._stubs.audit(audit), covered


def share_table(rows: TaggedRows, checks: Sequence[Check]) -> tuple[pd.DataFrame, list[str]]:
    """Return one file's shares, corrected by however few checks, and notes on them."""
    shares, names = Shares(rows, checks, rows.base, fewest_checks=1), rows.tags.codebook.names
    share, low, high = shares.corrected.at(slice(len(names)))
    table = pd.DataFrame({"topic": names, "share": share, "low": low, "high": high})
    table = table.fillna({"share": pd.Series(shares.counted.value), "low": 0, "high": 1})
    return table.round(4), list(_notes(shares))


def _notes(shares: Shares) -> Iterator[str]:
    rows, checked = shares.rows, [check.key for check in in_queue(shares.checks, AUDIT)]
    found, truth = int(np.isin(checked, rows.tags.keys).sum()), rows.audit_truth(shares.checks)
    column = "” and “".join(rows.files[0].roles.text_columns)
    yield f"Shares of the {rows.base.size:,} texts in “{column}”, corrected by {found:,} audit checks."
    if weight := rows.weight_column:
        yield f"Weighted by “{weight}”, for an effective sample size of {shares.base.effective_size:,.0f}."
    # Only the app's own export says whether there were suggestions.
    yield from [*suggestion_caveats(replace(truth, unrecorded=0)), *weighting_caveat(truth)]
    for kind, count in (
        ("Blank texts", rows.left_empty.sum()),
        ("Non-answers", (rows.non_answers & ~rows.base.members).sum()),
    ):
        if count:
            yield f"{kind} left out: {count:,}."
    yield from rows.notes
    if strangers := len(checked) - found:
        yield f"Audit checks left out because their text is not in the file: {strangers:,}."
    if unchecked := [name for column, name in enumerate(rows.tags.codebook.names) if not shares.is_corrected[column]]:
        yield f"Uncorrected, with an interval of 0 to 1, since no check looked for them: {', '.join(unchecked)}."
