"""The topics that were found in a project, and adding them to its codebook."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path

from sqlalchemy import select

from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.discovery.draft import Draft, DraftTopic, capitalised
from seedtopics.discovery.topics import FoundTopic
from seedtopics.errors import reading
from seedtopics.folders import writing
from seedtopics.hashing import content_hash
from seedtopics.naming.names import name_stems
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import Discovery


def list_discoveries(workspace: Workspace, project_id: str) -> list[Discovery]:
    """Return a project's searches, the latest first."""
    return workspace.fetch(select(Discovery).filter_by(project_id=project_id).order_by(Discovery.id.desc()))


def codebook_id(discovery: Discovery, topic: FoundTopic | DraftTopic) -> str:
    """Return the id that a found topic has in the codebook, by which it is known under any name."""
    # Codebooks and studies hold these ids, so what goes into the hash must never change.
    return content_hash(1, ["found", discovery.created_at.isoformat(), topic.id])


def unshared(seeds: list[str], codebook: Codebook) -> list[str]:
    """Return the seeds that the codebook lacks: a shared seed gives a text both topics."""
    taken = {name_stems(term) for topic in codebook for term in topic.terms}
    return [term for term in seeds if name_stems(term) not in taken]


def add_to_codebook(workspace: Workspace, discovery: Discovery, topic: FoundTopic, name: str) -> None:
    version, id = current_codebook(workspace, discovery.project_id), codebook_id(discovery, topic)
    if id not in version.codebook.ids:
        added = Topic(capitalised(name), unshared(topic.distinctive, version.codebook), id=id)
        save_codebook(workspace, discovery.project_id, Codebook([*version.codebook, added]), based_on=version.id)


def add_reason(workspace: Workspace, project_id: str, reason: DraftTopic) -> None:
    version = current_codebook(workspace, project_id)
    save_codebook(workspace, project_id, version.codebook.extended_by(Codebook([reason.topic()])), based_on=version.id)


def edit_draft(workspace: Workspace, discovery: Discovery, edit: Callable[[Draft], Draft]) -> None:
    """Apply `edit` to the draft that is stored now, so that another tab's edits stay."""
    with workspace.transaction() as session:
        if (stored := session.get(Discovery, discovery.id)) and (draft := stored.found.draft):
            stored.found_json = stored.found_json | {"draft": asdict(edit(draft))}


def to_adopt(discovery: Discovery, codebook: Codebook) -> list[Topic]:
    """Return the draft's kept topics that the codebook has neither by id nor by name."""
    kept = discovery.found.draft.kept if discovery.found.draft else []
    new = Codebook(topic.topic(id) for topic in kept if (id := codebook_id(discovery, topic)) not in codebook.ids)
    return list(codebook.extended_by(new).topics[len(codebook) :])


def adopt_draft(workspace: Workspace, discovery: Discovery) -> None:
    version = current_codebook(workspace, discovery.project_id)
    added = (
        replace(each, seeds=tuple(unshared(list(each.seeds), version.codebook)))
        for each in to_adopt(discovery, version.codebook)
    )
    save_codebook(workspace, discovery.project_id, Codebook([*version.codebook, *added]), based_on=version.id)


def titles_path(workspace: Workspace, project_id: str) -> Path:
    return workspace.project_folder(project_id) / "titles.json"


def save_titles(workspace: Workspace, project_id: str, titles: Mapping[str, float]) -> None:
    with writing(titles_path(workspace, project_id)) as scratch:
        scratch.write_text(json.dumps(titles), encoding="utf-8")


def load_titles(workspace: Workspace, project_id: str) -> dict[str, float]:
    path = titles_path(workspace, project_id)
    with reading(path, "delete it, and give the titles again"):
        return json.loads(path.read_bytes()) if path.is_file() else {}


def use_ranker(workspace: Workspace, project_id: str, weights: dict[str, float] | None) -> None:
    """Have later searches give the supervised ranker these weights, or with None the shipped ones."""
    with workspace.transaction() as session:
        require_project(session, project_id).ranker_weights = weights
