"""Trying a topic's wording on a few sentences, without a run."""

from dataclasses import replace

from seedtopics.cache import Arrays
from seedtopics.codebook.topics import Topic
from seedtopics.progress import OnProgress
from seedtopics.tagging.settings import Settings
from seedtopics.text.spoken import spoken
from seedtopics.text.words import RULES
from seedtopics.workspace.jobs.requests import Request
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Project

WORDING_JOB = "wording"


def reading_settings(settings: Settings) -> Settings:
    """These if they read, and otherwise with the default preset in their place."""
    reads = settings.stages_used.zero_shot_backend.reads_new_texts
    return settings if reads else replace(settings, preset=Settings().preset, stages=None)


def wording_request(workspace: Workspace, project: Project, topic: Topic, sentences: list[str]) -> Request | None:
    """Its `verdicts` are (sentences, 2): by the name alone, and as the topic stands. None if no model reads."""
    settings = reading_settings(project.settings)
    if (model := settings.entailment_model_used) is None:
        return None
    wordings = [
        settings.stages_used.zero_shot_backend.statements(each) for each in (replace(topic, description=""), topic)
    ]
    return Request(workspace, project.id, WORDING_JOB, {"model": model, "wordings": wordings, "sentences": sentences})


def read_wording(request: Request, on_progress: OnProgress) -> Arrays:
    import torch

    from seedtopics.pretrained.entailment import load_entailment_model
    from seedtopics.tagging.backends.reader import Reader

    wordings, sentences = request.arguments["wordings"], request.arguments["sentences"]
    model = load_entailment_model(request.arguments["model"], on_progress)
    reader = Reader(model, spoken(sentences, RULES), wordings, request.cache, on_progress)
    return {"verdicts": reader.verdicts(torch.ones(len(sentences), len(wordings), dtype=torch.bool)).numpy()}
