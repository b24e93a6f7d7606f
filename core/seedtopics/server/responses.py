"""Plain HTML pages, which may load nothing from anywhere."""

import secrets

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

from seedtopics.templates import templates

_POLICY = (
    "default-src 'none'; style-src 'nonce-{0}'; script-src 'nonce-{0}'; img-src data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def page(template: str, status: int = 200, **values: object) -> HTMLResponse:
    nonce = secrets.token_urlsafe()
    headers = {
        "Content-Security-Policy": _POLICY.format(nonce),
        "Cache-Control": "no-store",
        "Referrer-Policy": "same-origin",
        "X-Robots-Tag": "noindex",
    }
    return HTMLResponse(templates("server").get_template(template).render(nonce=nonce, **values), status, headers)


def notice(title: str, message: str, status: int) -> HTMLResponse:
    return page("notice.html", status, title=title, message=message)


def set_cookie(request: HTTPConnection, response: Response, name: str, value: str, seconds: int, path: str) -> None:
    response.set_cookie(name, value, seconds, path=path, secure=request.url.is_secure, httponly=True, samesite="lax")
