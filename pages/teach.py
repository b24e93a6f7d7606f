"""Teach: answer yes or no about one topic at a time, which improves the tags."""

from seedtopics.widgets.common.layout import title_with_glossary
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.teach.teaching import teaching

title_with_glossary("Teach")
result, _ = latest_result("There are no tags to improve yet.")
teaching(result)
