"""What a chat model's run would be told, and how much of it is still to ask."""

from typing import NamedTuple

from seedtopics.cache import Cache
from seedtopics.chat.answers import Answers, Pace
from seedtopics.chat.briefing import Briefing
from seedtopics.tagging.settings import Settings
from seedtopics.workspace.chat_setup import machine_connection
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.files import list_files, load_texts, text_sources
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.database import Workspace


class Workload(NamedTuple):
    """The requests that a run would send, and the names of the topics that they would ask about."""

    requests: int
    topics: list[str]
    pace: Pace | None


def project_briefing(workspace: Workspace, project_id: str) -> Briefing:
    """Return what a new fit to the project as it is would tell the chat model."""
    connection, teaches = machine_connection(workspace), get_project(workspace, project_id).teaches
    checks = list_checks(workspace, project_id) if teaches else []
    return Briefing.of(connection.model if connection else "", current_codebook(workspace, project_id).codebook, checks)


def workload(workspace: Workspace, project_id: str) -> Workload:
    """Count what tagging the project as it is would ask of the chat model. Nothing is sent."""
    settings = Settings("llm", language=get_project(workspace, project_id).settings.language)
    sources = text_sources(list_files(workspace, project_id))
    texts = settings.corpus(load_texts(workspace, project_id, sources)).sentences
    topics, cache = current_codebook(workspace, project_id).codebook.topics, Cache(workspace.cache_folder(project_id))
    answers = Answers(project_briefing(workspace, project_id), texts, topics, settings.language, cache)
    asked = [topic.name for topic, is_open in zip(topics, answers.open_questions(True).T, strict=True) if is_open.any()]
    return Workload(answers.requests_left, asked, answers.pace)
