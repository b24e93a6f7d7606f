"""Signing the analyst in and out."""

import math
import re
import time
from collections.abc import Callable

from itsdangerous import TimestampSigner
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from seedtopics.folders import home_folder
from seedtopics.server.responses import page, set_cookie
from seedtopics.workspace.password import Password, end_sign_ins, stored_password

SIGN_IN, SIGN_OUT = "/sign-in", "/sign-out"
_SIGNED_IN_SECONDS = 14 * 24 * 3600
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")


class Attempts:
    """Wrong passwords in the last five minutes: five from one address, and fifty from all, are as many as may be."""

    WINDOW, EACH, ALL = 300, 5, 50

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._recent: list[tuple[float, str]] = []

    def admit(self, address: str) -> float:
        """Count an attempt and return 0, or return the seconds until one may be made."""
        now = self._clock()
        self._recent = [(at, by) for at, by in self._recent if at > now - self.WINDOW]
        from_address = [attempt for attempt in self._recent if attempt[1] == address]
        for attempts, most in ((from_address, self.EACH), (self._recent, self.ALL)):
            if len(attempts) >= most:
                return attempts[0][0] + self.WINDOW - now
        self._recent.append((now, address))
        return 0

    def forgive(self, address: str) -> None:
        """Take back its last attempt. Behind a proxy, the earlier ones may be somebody else's."""
        if from_address := [attempt for attempt in self._recent if attempt[1] == address]:
            self._recent.remove(from_address[-1])


def is_signed_in(connection: HTTPConnection, password: Password) -> bool:
    cookie = connection.cookies.get(_cookie_name(password), "")
    return TimestampSigner(password.signing_key).validate(cookie, _SIGNED_IN_SECONDS)


def sign_in_page(then: str, problem: str = "", status: int = 401) -> Response:
    return page("sign_in.html", status, action=SIGN_IN, then=then, problem=problem)


def sign_in_routes() -> list[Route]:
    attempts = Attempts()

    async def sign_in(request: Request) -> Response:
        if request.method != "POST" or (password := stored_password(home_folder())) is None:
            return RedirectResponse("/", 303)
        form, address = await request.form(max_files=0), request.client.host if request.client else ""
        then = str(form.get("then")) if _LOCAL_PATH.fullmatch(str(form.get("then"))) else "/"
        # Counted before the slow hash, so that attempts made at once are counted too.
        if wait := attempts.admit(address):
            return sign_in_page(then, f"Too many attempts. Try again in {math.ceil(wait / 60)} min.", 429)
        if not await run_in_threadpool(password.matches, str(form.get("password", ""))):
            return sign_in_page(then, "That is not the password.")
        attempts.forgive(address)
        response, cookie = RedirectResponse(then, 303), TimestampSigner(password.signing_key).sign("analyst").decode()
        set_cookie(request, response, _cookie_name(password), cookie, _SIGNED_IN_SECONDS, "/")
        return response

    return [Route(SIGN_IN, sign_in, methods=["GET", "POST"]), Route(SIGN_OUT, _sign_out)]


def _sign_out(request: Request) -> Response:
    response = RedirectResponse("/", 303)
    if (password := stored_password(home_folder())) and is_signed_in(request, password):
        # Open tabs hold a connection that was admitted with the cookie, so deleting that is not enough.
        end_sign_ins(home_folder(), password)
        response.delete_cookie(_cookie_name(password))
    return response


def _cookie_name(password: Password) -> str:
    """Browsers share cookies between ports, so two homes on one machine need two names."""
    return f"analyst-{password.salt[:8]}"
