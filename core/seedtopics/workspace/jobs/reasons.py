"""The request for the reasons inside a topic or a group."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from seedtopics.cache import Arrays
from seedtopics.codebook.topics import Codebook
from seedtopics.discovery.draft import Draft, Reason
from seedtopics.discovery.topics import DRAFT
from seedtopics.progress import OnProgress
from seedtopics.tagging.settings import Settings
from seedtopics.workspace.chat_setup import usable_connection
from seedtopics.workspace.jobs.discovery import search_settings
from seedtopics.workspace.jobs.requests import Request
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.store.database import Workspace

REASONS_JOB = "reasons"
_MOST_READ = 1500


def reasons_request(
    workspace: Workspace,
    result: RunResult,
    columns: Sequence[int],
    members: np.ndarray,
    side: int = 0,
    chats: bool = False,
) -> Request:
    """Ask for the reasons that the `members` give inside these topics. With a `side`, none is on the other.

    With `chats`, a chat model's run has that model propose them, if the project may still use one.
    """
    tags = result.tags
    has = members & tags.tagged[:, columns].any(axis=1)
    rows = (
        np.flatnonzero(has)
        if has.sum() <= _MOST_READ
        else np.random.default_rng(0).choice(np.flatnonzero(has), _MOST_READ, replace=False)
    )
    arguments = {
        "evidence": sorted(tags.evidence_of(columns, rows)),
        "texts": int(has.sum()),
        "topics": json.loads(json.dumps(Codebook(tags.codebook.topics[column] for column in columns).to_records())),
        "side": side,
        "settings": search_settings(result.run.choices),
    }
    if chats and result.run.settings.asks_chat_model and (found := usable_connection(workspace, result.run.project_id)):
        arguments["chat_model"] = found.model
    return Request(workspace, result.run.project_id, REASONS_JOB, arguments)


def find_reasons(request: Request, on_progress: OnProgress) -> Arrays:
    from seedtopics.workspace.searching import Search

    given = request.arguments
    search = Search(given["evidence"], DRAFT, Settings(**given["settings"]), request.cache, on_progress)
    search = replace(search, chat_model=given.get("chat_model"))
    draft = search.within(Codebook.from_records(given["topics"]).topics, given["side"])[0].draft
    return {"json": np.frombuffer(json.dumps(draft and asdict(draft)).encode(), dtype=np.uint8)}


def reasons_in(request: Request, answer: Arrays) -> list[Reason]:
    return Draft.from_record(json.loads(answer["json"].tobytes())).reasons(request.arguments["texts"])
