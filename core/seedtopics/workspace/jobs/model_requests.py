"""The requests that need a model: an explanation, a map, sentiment, and a trial of a topic's wording."""

from dataclasses import replace
from itertools import islice

import numpy as np

from seedtopics.analysis.findings.sentiment import mentions_to_read
from seedtopics.analysis.projections import project
from seedtopics.cache import Arrays
from seedtopics.codebook.sides import states_a_side
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.progress import OnProgress, Progress
from seedtopics.readers import open_reader
from seedtopics.readers.protocol import Claim
from seedtopics.tagging.settings import Settings
from seedtopics.text.emoji_names import name_emoji
from seedtopics.workspace.files import load_texts
from seedtopics.workspace.jobs.requests import Request, answering
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.results import RunResult, load_result
from seedtopics.workspace.runs.stored import load_tags, run_model
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Run

EXPLANATION_JOB, MAP_JOB, SENTIMENT_JOB, WORDING_JOB = "explanation", "map", "sentiment", "wording"
# A page waits for these as it draws, and asks again for one that failed, so a rerun at their end could loop.
AWAITED_JOBS = [EXPLANATION_JOB, WORDING_JOB]
MOST_MAPPED = 2000
_TO_TELL_A_SIDE = 30
MOST_EXPLAINED_CHARACTERS = 50_000


def explanation_request(workspace: Workspace, run: Run, text: str, topic_id: str | None) -> Request:
    return Request.about(
        workspace, run, EXPLANATION_JOB, {"text": text[:MOST_EXPLAINED_CHARACTERS], "topic_id": topic_id}
    )


def explain_text(request: Request, on_progress: OnProgress) -> Arrays:
    from seedtopics.tagging.explaining.attributions import explain

    model = run_model(request.workspace, request.run, on_progress)
    explanation = explain(model, **request.arguments, on_progress=on_progress, cache=request.cache)
    return {"json": np.frombuffer(explanation.to_json().encode(), dtype=np.uint8)}


def rows_to_map(result: RunResult, wanted: np.ndarray) -> np.ndarray:
    """Return a random sample of the wanted rows that have a word."""
    order = result.audit_order
    return np.sort(order[(wanted & (result.tags.best_sentences[:, 0] >= 0))[order]][:MOST_MAPPED])


def map_request(workspace: Workspace, run: Run, rows: np.ndarray, stage: int) -> Request:
    """Ask for one stage's map, so that the first can be shown while the others are drawn."""
    return Request.about(workspace, run, MAP_JOB, {"rows": rows.tolist(), "stage": stage})


def draw_map(request: Request, on_progress: OnProgress) -> Arrays:
    from seedtopics.tagging.explaining.representations import stage_vectors

    run, rows = request.run, np.array(request.arguments["rows"])
    texts = load_texts(request.workspace, run.project_id, run.sources)
    model = run_model(request.workspace, run, on_progress)
    corpus = model.settings.corpus(texts[row] for row in rows)

    def report(progress: Progress) -> None:
        on_progress(Progress("Reading the texts", progress.done, progress.total))

    stages = stage_vectors(model, corpus, request.cache, report, load_tags(request.workspace, run).sentences)
    vectors = next(islice(stages, request.arguments["stage"], None))
    on_progress(Progress("Laying out the map", 0, 1))
    return {"places": project(vectors).astype(np.float32)}


def sentiment_request(workspace: Workspace, run: Run, most: int, is_sample: bool = False) -> Request:
    """Ask for the sentiment of at most this many texts a topic. In a sample, one that takes a side gets far fewer."""
    chosen = get_project(workspace, run.project_id).settings.entailment_model
    name = reading_settings(replace(run.settings, entailment_model=chosen)).entailment_model_used
    return Request.about(workspace, run, SENTIMENT_JOB, {"most": most, "model": name, "is_sample": is_sample})


def read_sentiment(request: Request, on_progress: OnProgress) -> Arrays:
    from seedtopics.tagging.explaining.sentiment import polarities, topic_clauses

    reader = open_reader(request.arguments["model"])
    reader.load(on_progress)
    result, model = load_result(request.workspace, request.run), run_model(request.workspace, request.run, on_progress)
    are_sided = np.array([request.arguments["is_sample"] and states_a_side(topic) for topic in result.tags.codebook])
    most = np.where(are_sided, min(request.arguments["most"], _TO_TELL_A_SIDE), request.arguments["most"])
    rows, columns = mentions_to_read(result.tags.tagged, result.audit_order, most)
    distinct, places = np.unique(rows, return_inverse=True)
    clauses = topic_clauses(model, [result.texts[row] for row in distinct], request.cache, on_progress)
    in_model = [model.codebook.ids.index(id) for id in result.tags.codebook.ids]
    passages = [clauses[place][in_model[column]] for place, column in zip(places, columns, strict=True)]
    names = np.array(result.tags.codebook.names)[columns].tolist()
    read = polarities(reader, passages, names, request.cache, on_progress)
    return {"rows": rows, "columns": columns, "polarities": read}


def reading_settings(settings: Settings) -> Settings:
    """Return these settings if they read, and otherwise with the default preset in their place."""
    reads = settings.stages_used.zero_shot_backend.reads_new_texts
    return settings if reads else replace(settings, preset=Settings().preset, stages=None)


def wording_request(
    workspace: Workspace, project_id: str, settings: Settings, topic: Topic, sentences: list[str]
) -> Request:
    """Ask these settings' reader for `verdicts` as (sentences, 2): without a description, and as the topic stands."""
    reader, topics = settings.entailment_model_used, (replace(topic, description=""), topic)
    claims = [[list(settings.head.claim(each).statements), Codebook([each]).to_records()] for each in topics]
    return Request(workspace, project_id, WORDING_JOB, {"reader": reader, "claims": claims, "sentences": sentences})


def read_wording(request: Request, on_progress: OnProgress) -> Arrays:
    reader = open_reader(request.arguments["reader"])
    reader.load(on_progress)
    claims = [Claim(tuple(wordings), *Codebook.from_records(topic)) for wordings, topic in request.arguments["claims"]]
    pairs = [(sentence, claim) for sentence in name_emoji(request.arguments["sentences"]) for claim in claims]
    return {"verdicts": reader.verdicts(pairs, request.cache, "Asking the reader", on_progress).reshape(-1, 2)}


REQUEST_HANDLERS = {
    EXPLANATION_JOB: answering(explain_text),
    WORDING_JOB: answering(read_wording),
    MAP_JOB: answering(draw_map),
    SENTIMENT_JOB: answering(read_sentiment),
}
