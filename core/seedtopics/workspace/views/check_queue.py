"""What the Check page asks next."""

from collections.abc import Sequence

import numpy as np

from seedtopics.analysis.queues import first_unseen, next_to_teach
from seedtopics.checks.answers import AUDIT, Check, answer_matrix, in_queue, merge_checks, skipped
from seedtopics.workspace.runs.results import RunResult


def next_row(result: RunResult, checks: Sequence[Check], queue: str, topic_ids: list[str]) -> int | None:
    """Return the run's row to check, if any is left. A text comes up again when it is unchecked for a new topic."""
    # The audit asks about a text that teaching has seen, since leaving those out would spoil the sample.
    answered = in_queue(checks, AUDIT) if queue == AUDIT else merge_checks(checks)
    seen = {check.key for check in answered if check.answers.keys() >= set(topic_ids)}
    seen |= skipped(checks, queue)
    keys = result.tags.keys
    if queue != AUDIT:
        positives = np.sum(answer_matrix(answered, result.tags.codebook.ids) == 1, axis=0)
        if (row := next_to_teach(result.doubtful_rows, keys, seen, positives)) is not None:
            return row
    return first_unseen(result.audit_order, keys, seen)


def answers_about(checks: Sequence[Check], key: int) -> dict[str, bool]:
    return {id: yes for check in checks if check.key == key for id, yes in check.answers.items()}
