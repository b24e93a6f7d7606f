"""The app's chat model: this machine's address and key, and which projects may send their texts there."""

import json
from dataclasses import asdict

from seedtopics.chat.connection import Connection, from_environment
from seedtopics.errors import SeedtopicsError, reading
from seedtopics.folders import writing
from seedtopics.hashing import content_hash
from seedtopics.workspace.projects import get_project, remember
from seedtopics.workspace.store.database import Workspace

_FILE = "chat-model.json"
# Among the preferences, which no archive carries.
_ALLOWED = "texts_may_go_to"


def machine_connection(workspace: Workspace) -> Connection | None:
    """Return the connection that was set up in the app, or else the environment's."""
    if not is_set_up_here(workspace):
        return from_environment()
    with reading(path := workspace.home / _FILE, "delete it, and set the chat model up again"):
        return Connection.checked(**json.loads(path.read_bytes()))


def is_set_up_here(workspace: Workspace) -> bool:
    return (workspace.home / _FILE).is_file()


def with_known_key(workspace: Workspace, typed: Connection) -> Connection:
    """Fill in a key that was left blank. It goes only to the address that it was given for."""
    known = machine_connection(workspace)
    return Connection(typed.url, typed.model, typed.key or (known.key if known and known.url == typed.url else ""))


def save_connection(workspace: Workspace, connection: Connection) -> None:
    with writing(workspace.home / _FILE) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_text(json.dumps(asdict(connection)), encoding="utf-8")


def forget_connection(workspace: Workspace) -> None:
    (workspace.home / _FILE).unlink(missing_ok=True)


def may_send(workspace: Workspace, project_id: str, connection: Connection) -> bool:
    """Return whether a project's texts may go to this address. A yes holds for all its questions."""
    project = get_project(workspace, get_project(workspace, project_id).root_id)
    return connection.is_local or project.preferences.get(_ALLOWED) == content_hash(connection.url)


def allow_sending(workspace: Workspace, project_id: str, connection: Connection | None) -> None:
    """Let a project's texts go to this address, and to no other. With None, they go nowhere."""
    allowed = {_ALLOWED: content_hash(connection.url) if connection else None}
    remember(workspace, get_project(workspace, project_id).root_id, **allowed)


def usable_connection(workspace: Workspace, project_id: str) -> Connection | None:
    """Return the connection, if there is one with a model, and this project may use it."""
    connection = machine_connection(workspace)
    return connection if connection and connection.model and may_send(workspace, project_id, connection) else None


def required_connection(workspace: Workspace, project_id: str) -> Connection:
    if connection := usable_connection(workspace, project_id):
        return connection
    raise SeedtopicsError(
        "This needs a chat model that may read this project's texts; on Topics, choose Chat model and set it up."
    )
