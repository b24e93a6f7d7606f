"""Who may reach Streamlit. Raters never do: their pages are served from here, and hold no session of its."""

from ipaddress import ip_address

from starlette.applications import Starlette
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder
from seedtopics.server.responses import notice
from seedtopics.server.signing_in import SIGN_IN, SIGN_OUT, is_signed_in, sign_in_page, sign_in_routes
from seedtopics.server.survey import RATERS_PATH, survey_route
from seedtopics.workspace.password import HOW_TO_SET, stored_password

_HEALTH = "/_stcore/health"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_LONGEST_FORM = 10_000
_POLICY_VIOLATION = 1008


class Gate:
    """ASGI middleware. Pages, downloads, uploads and the websocket all pass through it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._public = Starlette(routes=[*sign_in_routes(), survey_route(as_analyst=False)])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or (scope["type"] == "http" and scope["path"] == _HEALTH):
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        if scope["type"] == "websocket":
            return await self._websocket(connection, receive, send)
        is_public = scope["path"] in (SIGN_IN, SIGN_OUT) or scope["path"].startswith(f"{RATERS_PATH}/")
        handler = _refusal(connection, is_public) or (self._public if is_public else self._app)
        return await handler(scope, receive, send)

    async def _websocket(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        async def while_admitted() -> Message:
            """A tab that was open when the password was set or changed is cut off too."""
            message = await receive()
            if message["type"] == "websocket.receive" and _refusal(connection):
                return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
            return message

        if _refusal(connection):
            return await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        return await self._app(connection.scope, while_admitted, send)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _refusal(connection: HTTPConnection, is_public: bool = False) -> Response | None:
    try:
        password = stored_password(home_folder())
    except SeedtopicsError as error:
        return notice("The app is locked", str(error), 503)
    if password is None and not _is_local(connection):
        return notice("This app needs a password", f"To serve other machines, its owner must {HOW_TO_SET}.", 403)
    if is_public:
        length = connection.headers.get("content-length", "0")
        is_short = "transfer-encoding" not in connection.headers and length.isdecimal() and int(length) <= _LONGEST_FORM
        return None if is_short else notice("That is too long", "Go back, and try again.", 413)
    if password and not is_signed_in(connection, password):
        url = connection.url
        return sign_in_page(f"{url.path}?{url.query}" if url.query else url.path)
    return None


def _is_local(connection: HTTPConnection) -> bool:
    """Another host name could belong to a web page that has pointed its own at this machine."""
    is_direct = not any(header in connection.headers for header in _PROXY_HEADERS)
    return (
        is_direct and is_loopback(connection.client and connection.client.host) and is_loopback(connection.url.hostname)
    )
