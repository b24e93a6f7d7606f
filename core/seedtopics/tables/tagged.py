"""What a tagged table adds to its input."""

TOPICS_COLUMN = "topics"
SCORE_PREFIX = "score:"
EVIDENCE_PREFIX = "evidence:"
TAUGHT_COLUMN = "taught"
# The score that a tag needs. A topic with a threshold of its own has its scores shifted.
THRESHOLD = 0.5
