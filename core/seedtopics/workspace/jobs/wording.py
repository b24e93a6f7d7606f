"""Trying a topic's wording on a few sentences, without a run."""

from dataclasses import replace

from seedtopics.cache import Arrays
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.progress import OnProgress
from seedtopics.readers import open_reader
from seedtopics.readers.protocol import Claim
from seedtopics.tagging.settings import Settings
from seedtopics.text.emoji_names import name_emoji
from seedtopics.workspace.jobs.requests import Request
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Project

WORDING_JOB = "wording"


def reading_settings(settings: Settings) -> Settings:
    """Return these settings if they read, and otherwise with the default preset in their place."""
    reads = settings.stages_used.zero_shot_backend.reads_new_texts
    return settings if reads else replace(settings, preset=Settings().preset, stages=None)


def wording_request(workspace: Workspace, project: Project, topic: Topic, sentences: list[str]) -> Request | None:
    """Ask for `verdicts` as (sentences, 2): by the name alone, and as the topic stands. None if there is no reader."""
    settings = reading_settings(project.settings)
    if (reader := settings.entailment_model_used) is None:
        return None
    topics = replace(topic, description=""), topic
    claims = [[list(settings.head.claim(each).statements), Codebook([each]).to_records()] for each in topics]
    return Request(workspace, project.id, WORDING_JOB, {"reader": reader, "claims": claims, "sentences": sentences})


def read_wording(request: Request, on_progress: OnProgress) -> Arrays:
    reader = open_reader(request.arguments["reader"])
    reader.load(on_progress)
    claims = [Claim(tuple(wordings), *Codebook.from_records(topic)) for wordings, topic in request.arguments["claims"]]
    pairs = [(sentence, claim) for sentence in name_emoji(request.arguments["sentences"]) for claim in claims]
    return {"verdicts": reader.verdicts(pairs, request.cache, "Asking the reader", on_progress).reshape(-1, 2)}
