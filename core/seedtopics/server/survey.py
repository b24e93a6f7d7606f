"""The survey: an HTML form for each topic. The answer to a post is sent only once its ratings are on disk."""

import secrets
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder
from seedtopics.naming.topic_terms import SHOWN_TERMS
from seedtopics.server.responses import notice, page, set_cookie
from seedtopics.study.design import SCALE
from seedtopics.workspace.label_studies.surveys import ClosedError, Survey, UnknownLinkError, visiting
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Link

RATERS_PATH, ANALYSTS_PATH = "/survey", "/rate"
# What a sentence around a link, or the program that it is pasted into, adds to its end.
_STRAY_SIGNS = "/.,;:!?)]>\"' "
_DEVICE_COOKIE = "rater"
_DEVICE_SECONDS = 365 * 24 * 3600
_RATING_FIELD, _SHOWN_FIELD = "label-", "shown-"


def survey_route(as_analyst: bool) -> Route:
    """Return the route of the raters' survey, or of the analyst's own, which belongs behind the gate."""

    path = ANALYSTS_PATH if as_analyst else RATERS_PATH

    async def respond(request: Request) -> Response:
        if (token := request.path_params["token"].rstrip(_STRAY_SIGNS)) != request.path_params["token"]:
            # A shared link's cookie is tied to the address, so a rater must always arrive at the same one.
            return RedirectResponse(f"{path}/{quote(token, safe='')}", 303)
        form = {name: str(value) for name, value in (await request.form(max_files=0)).items()}
        return await run_in_threadpool(_respond, request, form, as_analyst)

    return Route(path + "/{token:path}", respond, methods=["GET", "POST"])


def link_path(link: Link) -> str:
    return f"{ANALYSTS_PATH if link.kind == 'analyst' else RATERS_PATH}/{link.token}"


def _respond(request: Request, form: Mapping[str, str], as_analyst: bool) -> Response:
    token, device = request.path_params["token"], request.cookies.get(_DEVICE_COOKIE, "")[:64]
    try:
        with visiting(_workspace(home_folder()), token, device, as_analyst) as survey:
            if request.method == "POST":
                return _act(survey, form, request.url.path)
            response = _show(survey, request.query_params.get("question", ""))
    except UnknownLinkError as error:
        return notice("This link does not work", str(error), 404)
    except ClosedError as error:
        return notice("Closed", str(error), 410)
    except SeedtopicsError as error:
        return notice("That did not work", str(error), 400)
    except OSError:
        return notice("Not saved", "The survey cannot save answers just now. Please try again later.", 503)
    if survey.is_shared and not device:
        set_cookie(request, response, _DEVICE_COOKIE, secrets.token_urlsafe(), _DEVICE_SECONDS, request.url.path)
    return response


def _act(survey: Survey, form: Mapping[str, str], path: str) -> Response:
    if form.get("step") == "deal":
        survey.deal()
        return RedirectResponse(f"{path}?question={survey.unfinished or ''}", 303)
    # Without the script the whole form is sent, and what it merely showed may have been changed on another device.
    ratings = {
        _number(name.removeprefix(_RATING_FIELD)): _number(value)
        for name, value in form.items()
        if name.startswith(_RATING_FIELD) and value != form.get(_SHOWN_FIELD + name)
    }
    survey.answer(question := _number(form.get("question", "")), ratings)
    if form.get("step") == "save":
        return Response(status_code=204)
    return RedirectResponse(f"{path}?question={min(question + 1, survey.unfinished or question + 1)}", 303)


def _show(survey: Survey, asked: str) -> Response:
    design, count = survey.study.design, len(survey.questions)
    show = partial(page, title=survey.study.name, scale=SCALE)
    if not count:
        return show("instructions.html", topics=min(design.questions, len(design.asked_topics)))
    number = _number(asked) if 0 < _number(asked) <= (survey.unfinished or count) else survey.unfinished
    if number is None:
        return show("thanks.html", count=count, has_more=survey.has_more)
    answers = survey.questions[number - 1]
    topic = design.asked_topics[answers[0].topic_id]
    return show(
        "question.html",
        number=number,
        count=count,
        shown_field=_SHOWN_FIELD,
        terms=topic.top(SHOWN_TERMS),
        passages=topic.passages,
        labels=[(f"{_RATING_FIELD}{place}", answer.label, answer.rating) for place, answer in enumerate(answers)],
    )


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else -1


@cache
def _workspace(home: Path) -> Workspace:
    return Workspace(home)
