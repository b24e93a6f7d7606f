"""Finding a project's topics and naming them, and training BART-TL on them."""

import shutil
from dataclasses import asdict, replace
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from seedtopics.cache import Cache
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import unfinished_folder
from seedtopics.hashing import content_hash
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.settings import Settings
from seedtopics.workspace import queue
from seedtopics.workspace.chat_setup import required_connection
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.discoveries import adopt_draft, load_titles
from seedtopics.workspace.files import list_files, text_sources
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.results import load_untagged
from seedtopics.workspace.runs.starting import is_running, start_run
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Discovery, Job

if TYPE_CHECKING:
    from seedtopics.workspace.searching import Search
DISCOVERY_JOB, TRAINING_JOB = "discovery", "labeller"


class Subset(NamedTuple):
    """The rows of some sources that passed a filter, and the filter in words."""

    sources: list[Any]
    passed: np.ndarray
    described: str


def start_discovery(
    workspace: Workspace,
    project_id: str,
    count: int | None,
    subset: Subset | None = None,
    seed: int = 0,
    input: str = "auto",
    then_tags: bool = False,
    with_chat_model: bool = False,
) -> Job:
    """Queue a search of all texts, or a subset. `input` is `DRAFT`, or one of LDA's. `count` may be left to it.

    A draft that `then_tags` is adopted as it is, and a run follows.
    """
    project = get_project(workspace, project_id)
    inputs = {
        "sources": subset.sources if subset else text_sources(list_files(workspace, project_id)),
        "rows": subset and np.packbits(subset.passed).tobytes().hex(),
        "filter": subset and subset.described,
        "settings": search_settings(project.settings),
        "ranker_weights": project.ranker_weights,
        "then_tags": then_tags,
        "chat_model": required_connection(workspace, project_id).model if with_chat_model else None,
    }
    return queue.submit(workspace, project_id, DISCOVERY_JOB, inputs | {"count": count, "seed": seed, "input": input})


def search_settings(chosen: Settings) -> dict[str, Any]:
    """Return the choices that a search takes over. The paper preset's encoders are not made for comparing phrases."""
    models = {"encoder": chosen.encoder, "entailment_model": chosen.entailment_model}
    return {"language": chosen.language, **({} if chosen.preset == "paper" else models)}


def carry_out_discovery(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    inputs, known = job.arguments, current_codebook(workspace, job.project_id).codebook
    search = replace(_search(workspace, job.project_id, inputs, on_progress), chat_model=inputs.get("chat_model"))
    found, names = search.run(inputs["count"], inputs["seed"], known)
    labels = list(map(asdict, names))
    on_progress(Progress("Saving", 1, 1))
    discovery = Discovery(project_id=job.project_id, inputs=inputs, found_json=asdict(found), labels_json=labels)
    with workspace.transaction() as session:
        session.add(discovery)
    if inputs.get("then_tags"):
        adopt_and_tag(workspace, discovery)


def adopt_and_tag(workspace: Workspace, discovery: Discovery) -> None:
    """Add a draft's topics, and start a run. A chat model's is left to the analyst, who should see its cost first."""
    adopt_draft(workspace, discovery)
    project = get_project(workspace, discovery.project_id)
    if not project.settings.asks_chat_model and not is_running(workspace, project.id):
        start_run(workspace, project.id)


def start_training(workspace: Workspace, discovery: Discovery, dataset: str, base: str | None = None) -> Job:
    arguments = {"discovery_id": discovery.id, "dataset": dataset, "base": base}
    return queue.submit(workspace, discovery.project_id, TRAINING_JOB, arguments)


def carry_out_training(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    """Train BART-TL on the coherent topics, and keep the labels that it gives them."""
    from seedtopics.naming.bart import DESCRIPTION, Generator
    from seedtopics.naming.bart_training import Recipe, train_bart

    with workspace.transaction() as session:
        discovery = session.get_one(Discovery, job.arguments["discovery_id"])
    topics, inputs = discovery.found.kept, discovery.inputs
    recipe = Recipe(job.arguments["base"], job.arguments["dataset"], seed=inputs["seed"])
    namer = _search(workspace, job.project_id, inputs, on_progress).namer(topics)
    folder = unfinished_folder(workspace.project_folder(job.project_id), content_hash(job.arguments))
    if not (folder / DESCRIPTION).is_file():
        train_bart(topics, namer.training_set(recipe.dataset, recipe.seed), recipe, folder, on_progress)
    try:
        generator = Generator(str(folder), on_progress)
    except SeedtopicsError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise SeedtopicsError("The trained model was damaged; train it again.") from error
    labels = namer.generated(generator.generate(topics, on_progress), generator.method, generator.trained_on)
    with workspace.transaction() as session:
        if stored := session.get(Discovery, discovery.id):
            others = [name for name in stored.labels_json if not name["method"].startswith(generator.method)]
            stored.labels_json = [*others, *map(asdict, labels)]
    shutil.rmtree(folder, ignore_errors=True)


def _search(workspace: Workspace, project_id: str, inputs: dict[str, Any], on_progress: OnProgress) -> "Search":
    from seedtopics.workspace.searching import Search

    on_progress(Progress("Reading the texts", 0, 1))
    rows = load_untagged(workspace, get_project(workspace, project_id), inputs["sources"])
    texts, ratings = rows.texts, rows.stars.tolist()
    if inputs["rows"]:
        passed = np.unpackbits(np.frombuffer(bytes.fromhex(inputs["rows"]), np.uint8))
        texts, ratings = list(compress(texts, passed)), list(compress(ratings, passed))
    settings, cache = Settings(**inputs["settings"]), Cache(workspace.cache_folder(project_id))
    titles = load_titles(workspace, project_id)
    return Search(texts, inputs["input"], settings, cache, on_progress, titles, inputs["ranker_weights"], ratings)
