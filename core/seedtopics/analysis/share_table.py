"""The corrected shares of a tagged file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.shares import Audit, comparable_scores, corrected_shares
from seedtopics.analysis.tagged_file import tagged_scores
from seedtopics.checks.answers import AUDIT, Check, in_queue
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import EVIDENCE_PREFIX, SCORE_PREFIX, TAUGHT_COLUMN
from seedtopics.tables.columns import find_column, require_column
from seedtopics.text.corpus import BLANK_KEY, text_keys


def share_table(
    frame: pd.DataFrame, codebook: Codebook, checks: Sequence[Check], text_column: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """The shares and notes on them. They rest on the scores, since a taught row's `topics` only repeat its check."""
    checked = [check.key for check in in_queue(checks, AUDIT)]
    if not checked:
        raise SeedtopicsError("Every check is for teaching, and only a random audit can correct shares; add one.")
    input_columns = [
        column for column in frame.columns if not column.lower().startswith((SCORE_PREFIX, EVIDENCE_PREFIX))
    ]
    candidates = [require_column(frame, text_column)] if text_column else input_columns or list(frame.columns)
    column, keys = max(
        ((column, text_keys(frame[column])) for column in candidates), key=lambda pair: np.isin(checked, pair[1]).sum()
    )
    population, scores = keys != BLANK_KEY, tagged_scores(frame)
    found = int(np.isin(checked, keys).sum())
    if not found:
        where = f"the column “{column}”" if text_column else "the tagged file"
        raise SeedtopicsError(f"No audited text is in {where}; give checks of a random sample of its own texts.")
    audit, taught = Audit.of(checks, codebook.ids, keys, population), find_column(frame, [TAUGHT_COLUMN]) is not None
    share, low, high = corrected_shares(comparable_scores(scores, taught), population, audit)

    notes = [f"Shares of the {population.sum():,} texts in “{column}”, corrected by {found:,} audit checks."]
    if blank := int((~population).sum()):
        notes.append(f"Blank texts left out: {blank:,}.")
    if strangers := len(checked) - found:
        notes.append(f"Audit checks left out because their text is not in the file: {strangers:,}.")
    if unchecked := [name for name, count in zip(codebook.names, audit.checks, strict=True) if not count]:
        notes.append(
            f"Uncorrected, with an interval of 0 to 1, since no check looked for them: {', '.join(unchecked)}."
        )
    share = np.where(np.isnan(share), (scores[population] >= 0.5).mean(axis=0), share)
    return pd.DataFrame({"topic": codebook.names, "share": share, "low": low, "high": high}).round(4), notes
