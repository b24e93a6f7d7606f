"""Teach: answer yes or no about one topic at a time, which teaches the tagger."""

from seedtopics.widgets.common.layout import AUDIT_PAGE, next_step, title_with_glossary
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.teach.teaching import teaching

title_with_glossary("Teach")
result, _ = latest_result("There are no tags to review yet.")
teaching(result)
next_step(AUDIT_PAGE, "audit random texts, to measure the tags")
