"""What a tagged table adds to its input."""

import re

TOPICS_COLUMN = "topics"
SCORE_PREFIX = "score:"
EVIDENCE_PREFIX = "evidence:"
SENTIMENT_PREFIX = "sentiment:"
TAUGHT_COLUMN, NON_ANSWER_COLUMN, CODES_COLUMN = "taught", "non-answer", "topic codes"
HAS_PREFIX, GROUP_PREFIX = "has:", "group:"
INDICATOR_CODES: dict[str, float | str] = {"Not mentioned": 0, "Mentioned": 1}
# The score that a tag needs. A topic with a threshold of its own has its scores shifted.
THRESHOLD = 0.5


def is_result(column: str) -> bool:
    """Return whether a column has a topic's scores or evidence, which no one would compare by."""
    return bool(re.match(f"(.+ )?({SCORE_PREFIX}|{EVIDENCE_PREFIX})\\S", column))
