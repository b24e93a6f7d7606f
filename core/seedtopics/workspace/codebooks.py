"""A project's codebook and its earlier versions."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import CodebookVersion


def _newest_first(session: Session, project_id: str) -> Select[CodebookVersion]:
    owner_id = require_project(session, project_id).codebook_owner_id
    return select(CodebookVersion).filter_by(project_id=owner_id).order_by(CodebookVersion.id.desc())


def codebook_history(workspace: Workspace, project_id: str) -> list[CodebookVersion]:
    with workspace.transaction() as session:
        return list(session.scalars(_newest_first(session, project_id)))


def current_codebook(workspace: Workspace, project_id: str) -> CodebookVersion:
    with workspace.transaction() as session:
        return session.scalars(_newest_first(session, project_id).limit(1)).one()


def palette_places(workspace: Workspace, project_id: str) -> dict[str, int]:
    """Return the places by topic id. A question's runs may be from when it shared the first's codebook, or did not."""
    with workspace.transaction() as session:
        project = require_project(session, project_id)
        root, owner = (require_project(session, id) for id in (project.root_id, project.codebook_owner_id))
        return root.colours | project.colours | owner.colours


def get_codebook(workspace: Workspace, version_id: int) -> Codebook:
    with workspace.transaction() as session:
        return session.get_one(CodebookVersion, version_id).codebook


def save_codebook(
    workspace: Workspace, project_id: str, codebook: Codebook, based_on: int | None = None
) -> CodebookVersion:
    """Add a version, unless nothing changed. An edit `based_on` a version that is no longer current is refused."""
    with workspace.transaction() as session:
        latest = session.scalars(_newest_first(session, project_id).limit(1)).one()
        project = require_project(session, latest.project_id)
        if latest.codebook == codebook and latest.codebook.ids == codebook.ids:
            return latest
        if based_on not in (None, latest.id):
            raise SeedtopicsError("These topics were changed in another tab, so this edit is not saved.")
        version = CodebookVersion(project_id=project.id, topics=codebook.to_records())
        session.add(version)
        project.colours = _with_colours(project.colours, codebook)
    return version


def edit_topic(
    workspace: Workspace, project_id: str, topic_id: str, cells: Mapping[str, Any] | None, is_new: bool
) -> CodebookVersion:
    """Change some of a topic's fields, add it, or with None delete it. Whatever else another tab has edited stays."""
    version = current_codebook(workspace, project_id)
    topics = dict(zip(version.codebook.ids, version.codebook, strict=True))
    if cells is None:
        topics.pop(topic_id, None)
    elif topic_id in topics:
        topics[topic_id] = replace(topics[topic_id], **cells)
    elif is_new:
        topics[topic_id] = Topic(**{"name": "", **cells}, id=topic_id)
    else:
        raise SeedtopicsError("This topic has been deleted in another tab.")
    return save_codebook(workspace, project_id, Codebook(topics.values()), based_on=version.id)


def add_seeds(workspace: Workspace, project_id: str, topic_id: str, seeds: list[str]) -> None:
    version = current_codebook(workspace, project_id)
    topics = (replace(each, seeds=(*each.seeds, *seeds)) if each.id == topic_id else each for each in version.codebook)
    save_codebook(workspace, project_id, Codebook(topics), based_on=version.id)


def _with_colours(colours: Mapping[str, int], codebook: Codebook) -> dict[str, int]:
    """Give each topic a colour: its own, or the first free one if it is new, or is restored and its own is taken."""
    used: dict[str, int] = {}
    for id in reversed(list(colours)):
        if id in codebook.ids and colours[id] not in used.values():
            used[id] = colours[id]
    for id in codebook.ids:
        if id not in used:
            used[id] = next(place for place in count() if place not in used.values())
    # Those in use come last, which is what gives them first claim next time.
    return {id: place for id, place in colours.items() if id not in used} | used
