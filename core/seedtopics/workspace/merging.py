"""Merging two topics, with their checks and labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from seedtopics.checks.answers import AUDIT, TEACHING, Check, standing
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.workspace.checks import add_checks, list_checks
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import change_file, list_files
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import CodebookVersion


def merge_topics(workspace: Workspace, version: CodebookVersion, ids: Sequence[str], name: str) -> None:
    """They become a new topic, so an earlier version of the codebook still has theirs and their checks."""
    parts = [topic for id in ids for topic in version.codebook if topic.id == id]
    # A phrase that one of them excludes because it is the other's must now be found.
    terms = {term.casefold() for topic in parts for term in topic.terms}
    merged = Topic(
        name,
        [term for topic in parts for term in topic.terms if term.casefold() != name.casefold()],
        [phrase for topic in parts for phrase in topic.exclude if phrase.casefold() not in terms],
        group=parts[0].group,
        always=[phrase for topic in parts for phrase in topic.always],
    )
    topics = (merged if topic.id == ids[0] else topic for topic in version.codebook if topic.id not in ids[1:])
    save_codebook(workspace, version.project_id, Codebook(topics), based_on=version.id)
    owner = get_project(workspace, version.project_id)
    for question in list_questions(workspace, owner.root_id):
        if question.codebook_owner_id == owner.id:
            checks = list(_merged_checks(list_checks(workspace, question.id), ids, merged.id))
            add_checks(workspace, question.id, checks, imported=True)
    for file in list_files(workspace, owner.id):
        if file.roles.labels:
            moved = [*(topic.name for topic in parts), *(label for label, id in file.label_topics.items() if id in ids)]
            change_file(workspace, file.id, label_topics=file.label_topics | dict.fromkeys(moved, merged.id))


def _merged_checks(checks: Sequence[Check], ids: Sequence[str], merged_id: str) -> Iterator[Check]:
    """A yes for any is a yes, and a no needs all. An audit takes only texts checked for all, or it would favour yes."""
    by_text: dict[int, list[Check]] = {}
    for check in standing(checks):
        by_text.setdefault(check.key, []).extend(check for id in ids if id in check.answers)
    for given in filter(None, by_text.values()):
        yes = any(check.answers.get(id) for check in given for id in ids)
        is_audited = len(given) == len(ids) and all(check.queue == AUDIT for check in given)
        if is_audited:
            seen = max((check.saw_suggestions for check in given), key=[False, None, True].index)
            yield replace(given[0], answers={merged_id: yes}, saw_suggestions=seen)
        elif yes or len(given) == len(ids):
            yield Check(given[0].text, {merged_id: yes}, TEACHING, in_bulk=any(check.in_bulk for check in given))
