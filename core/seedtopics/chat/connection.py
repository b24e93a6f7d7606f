"""Where the chat model is. Only an option, the environment or the app's set-up can say so, and never a user's file."""

import ipaddress
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from seedtopics.errors import SeedtopicsError

EXAMPLE_URL = "http://127.0.0.1:11434/v1"
_DEFAULT_AT_A_TIME, _MOST_AT_A_TIME = "8", 64


@dataclass(frozen=True)
class Connection:
    """The base address of an OpenAI-compatible API, the name of one of its models, and its key if it needs one."""

    url: str
    model: str = ""
    key: str = field(default="", repr=False)

    @classmethod
    def checked(cls, url: str, model: str = "", key: str = "") -> Self:
        """Return a connection from users' input. No error repeats the input, which may hold a secret."""
        url, key = url.strip().rstrip("/").removesuffix("/chat/completions"), key.strip()
        if not (key.isascii() and key.isprintable()):
            raise SeedtopicsError("The chat model's key has a character that no key has; copy it again.")
        with suppress(ValueError):
            parts = urlsplit(url)
            is_plain = url.isprintable() and not any(sign in url for sign in "@?#\\ ")
            if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return cls(url, model.strip(), key)
        raise SeedtopicsError(f"The chat model's address must look like {EXAMPLE_URL}, with no key or password in it.")

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def place(self) -> str:
        return "on this machine" if self.is_local else f"at {self.host}"

    @property
    def is_local(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self.host).is_loopback
        return self.host == "localhost"


def from_environment(url: str | None = None, model: str | None = None) -> Connection | None:
    """Return the connection that these options give, with the environment filling in. Without an address, none."""
    url, model = url or os.environ.get("SEEDTOPICS_LLM_URL"), model or os.environ.get("SEEDTOPICS_LLM_MODEL", "")
    return Connection.checked(url, model or "", os.environ.get("SEEDTOPICS_LLM_KEY", "")) if url else None


def at_a_time() -> int:
    """Return how many requests may be under way at once."""
    typed = os.environ.get("SEEDTOPICS_LLM_PARALLEL") or _DEFAULT_AT_A_TIME
    if not (typed.isdecimal() and 1 <= int(typed) <= _MOST_AT_A_TIME):
        raise SeedtopicsError(f"SEEDTOPICS_LLM_PARALLEL is “{typed}”; set it to a number from 1 to {_MOST_AT_A_TIME}.")
    return int(typed)


_find: ContextVar[Callable[[], Connection | None]] = ContextVar("find", default=from_environment)


@contextmanager
def connecting(find: Callable[[], Connection | None]) -> Iterator[None]:
    """Have the work inside get its connection from `find`, which is called only when needed, and may refuse."""
    token = _find.set(find)
    try:
        yield
    finally:
        _find.reset(token)


def current_connection() -> Connection:
    if (connection := _find.get()()) is None:
        raise SeedtopicsError(
            f"This needs a chat model; give its address, such as {EXAMPLE_URL}, as --llm-url or SEEDTOPICS_LLM_URL."
        )
    return connection


def current_model() -> str:
    if not (model := current_connection().model):
        raise SeedtopicsError("Name the chat model, as --llm-model or SEEDTOPICS_LLM_MODEL.")
    return model
