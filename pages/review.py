"""Review: answer yes or no about one topic at a time, which teaches the tagger."""

from seedtopics.widgets.common.layout import CHECK_PAGE, next_step, title_with_glossary
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.review.reviewing import reviewing

title_with_glossary("Review")
result, _ = latest_result("There are no tags to review yet.")
reviewing(result)
next_step(CHECK_PAGE, "audit random texts, to measure the tags")
