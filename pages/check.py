"""Check: confirm or correct tags, which measures the tagger and teaches it."""

from seedtopics.widgets.check.checking import checking
from seedtopics.widgets.common.layout import title_with_glossary
from seedtopics.widgets.common.projects import latest_result

title_with_glossary("Check")
result, files = latest_result("There are no tags to check yet.")
checking(result, files)
