"""Discovering a project's topics, naming them, and adding them to its codebook."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import select

from seedtopics.cache import Cache, content_key
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.discovery.topics import FoundTopic
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.naming.names import label_key
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.settings import Settings
from seedtopics.text.sample import ReadingMatter
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.files import list_files, load_texts, text_sources
from seedtopics.workspace.jobs import queue
from seedtopics.workspace.projects import get_project, require_project
from seedtopics.workspace.runs import get_run, load_tags
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Discovery, Job, Run

if TYPE_CHECKING:
    from seedtopics.naming.namer import Labeller

DISCOVERY_JOB, TRAINING_JOB = "discovery", "labeller"


def start_discovery(
    workspace: Workspace,
    project_id: str,
    count: int | None,
    untagged_in: Run | None = None,
    seed: int = 0,
    input: str = "auto",
) -> Job:
    """Of all texts, or of those that a run gave no topic. Without a `count`, coherence suggests one."""
    project = get_project(workspace, project_id)
    chosen = project.settings
    # The paper preset's encoders are not made for comparing phrases.
    models = (
        {} if chosen.preset == "paper" else {"encoder": chosen.encoder, "entailment_model": chosen.entailment_model}
    )
    inputs = {
        "sources": untagged_in.sources if untagged_in else text_sources(list_files(workspace, project_id)),
        "untagged_in": untagged_in.id if untagged_in else None,
        "settings": {"language": chosen.language, **models},
        "ranker_weights": project.ranker_weights,
    }
    return queue.submit(workspace, project_id, DISCOVERY_JOB, inputs | {"count": count, "seed": seed, "input": input})


def carry_out_discovery(workspace: Workspace, job: Job, on_progress: OnProgress) -> None:
    from seedtopics.discovery.pipeline import discover

    inputs, cache = job.arguments, Cache(workspace.cache_folder(job.project_id))
    matter, encoder = (
        _matter(workspace, job.project_id, inputs, on_progress),
        Settings(**inputs["settings"]).encoder_used,
    )
    found = discover(matter, inputs["count"], inputs["seed"], inputs["input"], encoder, cache, on_progress)
    labeller = _labeller(workspace, job.project_id, inputs, found.topics, matter, on_progress)
    labels = [asdict(label) for label in labeller.retrieved({topic.id for topic in found.aside})]
    on_progress(Progress("Saving", 1, 1))
    with workspace.transaction() as session:
        session.add(Discovery(project_id=job.project_id, inputs=inputs, found_json=asdict(found), labels_json=labels))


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
    matter = _matter(workspace, job.project_id, inputs, on_progress)
    labeller = _labeller(workspace, job.project_id, inputs, topics, matter, on_progress)
    folder = workspace.cache_folder(job.project_id) / "labellers" / content_key(job.arguments)
    if not (folder / DESCRIPTION).is_file():
        train_bart(topics, labeller.training_set(recipe.dataset, recipe.seed), recipe, folder, on_progress)
    try:
        generator = Generator(str(folder), on_progress)
    except SeedtopicsError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise SeedtopicsError("The trained model was damaged or trimmed from the cache; train it again.") from error
    labels = labeller.generated(generator.generate(topics, on_progress), generator.method, generator.trained_on)
    with workspace.transaction() as session:
        if stored := session.get(Discovery, discovery.id):
            others = [name for name in stored.labels_json if not name["method"].startswith(generator.method)]
            stored.labels_json = [*others, *map(asdict, labels)]
    shutil.rmtree(folder, ignore_errors=True)


def list_discoveries(workspace: Workspace, project_id: str) -> list[Discovery]:
    """The latest comes first."""
    with workspace.transaction() as session:
        return list(session.scalars(select(Discovery).filter_by(project_id=project_id).order_by(Discovery.id.desc())))


def codebook_id(discovery: Discovery, topic: FoundTopic) -> str:
    """The id that a found topic has in the codebook, by which it is known under any name."""
    return content_key("found", discovery.created_at.isoformat(), topic.id)


def unshared(seeds: list[str], codebook: Codebook) -> list[str]:
    """Those that the codebook lacks: a shared seed gives a text both topics."""
    taken = {label_key(term) for topic in codebook for term in topic.terms}
    return [term for term in seeds if label_key(term) not in taken]


def add_to_codebook(workspace: Workspace, discovery: Discovery, topic: FoundTopic, name: str) -> None:
    version, id = current_codebook(workspace, discovery.project_id), codebook_id(discovery, topic)
    if id not in version.codebook.ids:
        added = Topic(name[:1].upper() + name[1:], unshared(topic.distinctive, version.codebook), id=id)
        save_codebook(workspace, discovery.project_id, Codebook([*version.codebook, added]), based_on=version.id)


def titles_path(workspace: Workspace, project_id: str) -> Path:
    return workspace.project_folder(project_id) / "titles.json"


def save_titles(workspace: Workspace, project_id: str, titles: Mapping[str, float]) -> None:
    with writing(titles_path(workspace, project_id)) as scratch:
        scratch.write_text(json.dumps(titles), encoding="utf-8")


def load_titles(workspace: Workspace, project_id: str) -> dict[str, float]:
    path = titles_path(workspace, project_id)
    return json.loads(path.read_bytes()) if path.is_file() else {}


def use_ranker(workspace: Workspace, project_id: str, weights: dict[str, float] | None) -> None:
    """Later searches give the supervised ranker these weights, or with None the shipped ones."""
    with workspace.transaction() as session:
        require_project(session, project_id).ranker_weights = weights


def _matter(workspace: Workspace, project_id: str, inputs: dict[str, Any], on_progress: OnProgress) -> ReadingMatter:
    on_progress(Progress("Reading the texts", 0, 1))
    texts = load_texts(workspace, project_id, inputs["sources"])
    if inputs["untagged_in"]:
        tagged = load_tags(workspace, get_run(workspace, inputs["untagged_in"])).tagged
        texts = [text for text, has in zip(texts, tagged, strict=True) if not has.any()]
    if not (matter := ReadingMatter(texts, inputs["settings"]["language"])).texts and inputs["untagged_in"]:
        raise SeedtopicsError("Every text has a topic already; look in all texts instead.")
    return matter


def _labeller(
    workspace: Workspace,
    project_id: str,
    inputs: dict[str, Any],
    topics: list[FoundTopic],
    matter: ReadingMatter,
    on_progress: OnProgress,
) -> "Labeller":
    from seedtopics.naming.judge import Judge
    from seedtopics.naming.namer import Labeller

    settings, cache = Settings(**inputs["settings"]), Cache(workspace.cache_folder(project_id))
    judge = Judge(settings.encoder_used, settings.entailment_model_used, cache, on_progress)
    titles = load_titles(workspace, project_id)
    return Labeller(topics, judge, settings.language, matter, titles, inputs.get("ranker_weights"))
