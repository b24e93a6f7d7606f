"""The editable table of topics. Its edits come by a route of their own, and so depend on no rerun."""

from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError, describe
from seedtopics.widgets.common.components import component
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.codebooks import edit_topic
from seedtopics.workspace.store.schema import CodebookVersion

_PATH = "/topic-edit"
# By field: the column's title, its width in percent, and its help.
COLUMNS = {
    "code": ("Code", 5, "Its number in your code frame, for the coded file."),
    "group": ("Group", 12, "Optional. A group counts the texts with any of its topics."),
    "name": ("Topic", 15, "The name counts as a seed word too."),
    "description": ("Description", 25, "One statement that is true of such a text: “The staff were rude.”"),
    "seeds": ("Seed words", 27, "Words or phrases, with commas between them. Endings and case don't matter."),
    "exclude": ("Exclude", 11, "Phrases to ignore for this topic: “service charge” is not about Service."),
    "always": ("Always", 7, "Phrases that earn the tag whatever the model thinks."),
}


class _Edit(BaseModel):
    """A topic's changed cells, by field. None deletes it."""

    project: str
    id: str = Field(pattern=r"^[\w-]{1,64}$")
    is_new: bool
    cells: dict[str, str] | None


def topic_editor(version: CodebookVersion, index: SeedIndex) -> None:
    codebook = version.codebook
    fields = [field for field in COLUMNS if field != "code" or any(topic.code for topic in codebook)]
    data = {
        "url": _PATH,
        "project": version.project_id,
        "version": version.id,
        "columns": [dict(zip(("field", "title", "width", "help"), (f, *COLUMNS[f]), strict=True)) for f in fields],
        "topics": [_row(topic, codebook, index) for topic in codebook],
    }
    component("topic_editor")(key=f"topic-editor {version.project_id}", data=data)


def _row(topic: Topic, codebook: Codebook, index: SeedIndex) -> dict[str, object]:
    values = {field: getattr(topic, field) for field in COLUMNS}
    return {
        "id": topic.id,
        "cells": {field: value if isinstance(value, str) else ", ".join(value) for field, value in values.items()},
        "unmatched": ", ".join(term for term in index.unmatched(topic, codebook) if term in topic.seeds),
    }


def edit_route() -> Route:
    """Return the route that stores an edit, and answers with the codebook's version or with why it was refused."""

    async def respond(request: Request) -> Response:
        # Another site's page can send this type only with our consent, which is never given.
        if request.headers.get("content-type") != "application/json":
            return Response(status_code=415)
        try:
            edit = _Edit.model_validate_json(await request.body())
        except ValidationError:
            return Response(status_code=400)
        cells = edit.cells and {field: text for field, text in edit.cells.items() if field in COLUMNS}
        try:
            saved = await run_in_threadpool(edit_topic, workspace(), edit.project, edit.id, cells, edit.is_new)
        except (SeedtopicsError, OSError) as error:
            return PlainTextResponse(describe(error), 422)
        return PlainTextResponse(str(saved.id))

    return Route(_PATH, respond, methods=["POST"])
