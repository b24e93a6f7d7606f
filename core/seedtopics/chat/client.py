"""Asking a chat model for JSON, and saying in one sentence what went wrong."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self, TypeVar

from seedtopics.chat.connection import EXAMPLE_URL, Connection, at_a_time
from seedtopics.errors import SeedtopicsError

if TYPE_CHECKING:
    from openai import APIStatusError

Task = TypeVar("Task")
Done = TypeVar("Done")

_RETRIES, _CONNECT_SECONDS, _REPLY_SECONDS, _LISTING_SECONDS = 4, 10, 600, 20
# The tokens leave room for a model that thinks first.
_OPTIONS, _BOUND = {"temperature": 0, "max_tokens": 2048}, "maxItems"
_POLL_SECONDS, _SECONDS_TO_WIND_UP = 0.1, 10
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too long|too many tokens|maximum.{,30}(length|tokens)", re.I)
_NO_SCHEMA = re.compile(r"response_format|json_schema|structured output|grammar", re.I)
# Without a server's grammar, a model may think aloud first, or fence its JSON.
_WRAPPING = re.compile(r"\A\s*(<think>.*?</think>)?\s*(```(json)?)?|```\s*\Z", re.S)
# A word is at least one token. No context is smaller than this, so a smaller count means something else.
_TOKENS_A_WORD, _SMALLEST_CONTEXT = 0.9, 128
_MOST_QUOTED = 200
_OFF_SCHEMA = "did not reply in the JSON schema that it was given"


class UnusableReplyError(SeedtopicsError):
    """One request came to nothing, though others may not. `reason` follows "the chat model"."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The chat model {reason}; try again, or choose a more capable model.")
        self.reason = reason


class TooLongError(SeedtopicsError):
    def __init__(self) -> None:
        super().__init__(
            "The prompt is longer than the chat model's context; give the server a longer one "
            "(in Ollama, OLLAMA_CONTEXT_LENGTH), or use fewer topics or shorter descriptions."
        )


def or_failure(work: Callable[..., Done], *arguments: Any) -> Done | UnusableReplyError:
    try:
        return work(*arguments)
    except UnusableReplyError as error:
        return error


class ChatClient:
    """One model on one server. `tokens` counts what the server says that it has read and written."""

    def __init__(self, connection: Connection, model: str) -> None:
        import openai

        self._key, self._model, self._lock, self.tokens = connection.key, model, threading.Lock(), 0
        self._refused = frozenset[str]()
        # A redirect, or a proxy for this machine, would take the texts to an address that nobody gave.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not connection.is_local)
        self._openai = openai.OpenAI(
            base_url=connection.url,
            # Left empty, it would be taken from OPENAI_API_KEY, which is for another server.
            api_key=connection.key or "none",
            default_headers=dict.fromkeys(["OpenAI-Organization", "OpenAI-Project"], openai.omit),  # type: ignore[arg-type]
            max_retries=_RETRIES,
            timeout=openai.Timeout(_REPLY_SECONDS, connect=_CONNECT_SECONDS),
            http_client=http,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._openai.close()

    def models(self) -> list[str]:
        """Return the names of the server's models, or none if it keeps no list."""
        import openai

        with self._in_plain_words():
            try:
                listed = self._openai.with_options(max_retries=0, timeout=_LISTING_SECONDS).models.list()
                return sorted(str(model.id) for model in listed.data)
            except (openai.NotFoundError, openai.InternalServerError, AttributeError, TypeError, ValueError):
                return []

    def ask(self, instructions: str, text: str, fields: dict[str, Any], most: int) -> list[dict[str, Any]]:
        """Return the topics that the model lists for a text. `fields` are their schemas, and each is sure of a name.

        A server that can will end the list at `most`, since a small model may repeat itself for ever.
        """
        with self._in_plain_words():
            completion = self._complete(instructions, text, {"type": "array", "items": _object(**fields)}, most)
        try:
            choice, usage = completion.choices[0], completion.usage
            read, written = (int(getattr(usage, name, 0) or 0) for name in ("prompt_tokens", "completion_tokens"))
            is_refused = choice.finish_reason == "content_filter" or choice.message.refusal
        except (AttributeError, LookupError, TypeError, ValueError):
            raise UnusableReplyError(_OFF_SCHEMA) from None
        with self._lock:
            self.tokens += read + written
        # Ollama cuts a long prompt without a word, and only its count shows that.
        if _SMALLEST_CONTEXT <= read < _TOKENS_A_WORD * len(f"{instructions} {text}".split()):
            raise TooLongError
        if is_refused:
            raise UnusableReplyError("refused to answer")
        if choice.finish_reason == "length":
            raise UnusableReplyError("was cut off before the end of its reply")
        with suppress(LookupError, TypeError, ValueError, RecursionError):
            listed = json.loads(_WRAPPING.sub("", choice.message.content))["topics"]
            # Half of a surrogate pair is valid JSON, but could not be stored.
            json.dumps(listed, ensure_ascii=False).encode()
            if isinstance(listed, list) and all(isinstance(each["name"], str) for each in listed):
                return listed
        raise UnusableReplyError(_OFF_SCHEMA)

    def _complete(self, instructions: str, text: str, listing: dict[str, Any], most: int) -> Any:
        import openai

        refused = self._refused
        options: dict[str, Any] = {name: value for name, value in _OPTIONS.items() if name not in refused}
        schema = _object(topics=listing if _BOUND in refused else listing | {_BOUND: most})
        try:
            return self._openai.chat.completions.create(
                model=self._model,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "strict": True, "schema": schema},
                },
                **options,
            )
        except json.JSONDecodeError:
            raise UnusableReplyError(_OFF_SCHEMA) from None
        except openai.BadRequestError as error:
            # Reasoning models take neither option, and some servers no bound. They name what they refuse.
            named = _BOUND if _BOUND in error.message else error.param
            if named not in (*_OPTIONS, _BOUND) or named in refused:
                raise
            self._refused |= {str(named)}
            return self._complete(instructions, text, listing, most)

    @contextmanager
    def _in_plain_words(self) -> Iterator[None]:
        """The library's errors are left behind, since they hold the address, and a server may repeat the key."""
        import openai

        try:
            yield
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except openai.APITimeoutError:
            raise SeedtopicsError(
                "The chat model's server did not answer in time; check it and its address, or lower "
                "SEEDTOPICS_LLM_PARALLEL."
            ) from None
        except openai.APIConnectionError:
            raise SeedtopicsError(
                "No server answers at the chat model's address; start it, or check the address and its certificate."
            ) from None

    def _refusal(self, error: "APIStatusError") -> SeedtopicsError:
        status, body = error.status_code, error.body
        said = " ".join(str(body.get("message", body) if isinstance(body, dict) else body or "").split())
        said = (said.replace(self._key, "…") if self._key else said)[:_MOST_QUOTED].rstrip(".")
        if status in (401, 403):
            return SeedtopicsError(
                "The chat model's server refused the key; give the right one in the set-up, or as SEEDTOPICS_LLM_KEY."
            )
        if status == 429:
            return SeedtopicsError(
                "The chat model's rate limit or quota is used up; run again later, which goes on from here, or lower "
                "SEEDTOPICS_LLM_PARALLEL."
            )
        if status == 404 or error.code == "model_not_found":
            return SeedtopicsError(
                f"The server has no model “{self._model}”; choose one of its own, and check that the address ends as "
                f"{EXAMPLE_URL} does."
            )
        if status < 400:
            return SeedtopicsError("The chat model's address leads on to another; give that one, if you trust it.")
        if status == 413 or _TOO_LONG.search(f"{error.code} {said}"):
            return TooLongError()
        if error.code == "content_filter":
            return UnusableReplyError("refused to answer")
        if _NO_SCHEMA.search(f"{error.param} {said}"):
            return SeedtopicsError("This server or model cannot follow a JSON schema; update it, or choose another.")
        return UnusableReplyError(f"failed with error {status} ({said})")


def _object(**fields: dict[str, Any]) -> dict[str, Any]:
    """Return the schema of an object, as strict servers want it."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def side_by_side(
    work: Callable[[Task], Done],
    tasks: Sequence[Task],
    keep: Callable[[list[tuple[Task, Done]]], None],
    go_on: Callable[[], bool],
) -> None:
    """Do tasks several at a time, and `keep` the results as they come, even those under way at a stop.

    `go_on` is called in between. It stops the work by raising, and returns whether the server has proved itself:
    until then tasks go singly, so that a wrong set-up costs a few requests.
    """
    width, started = at_a_time(), 0
    pool, running = ThreadPoolExecutor(width), dict[Future[Done], Task]()

    def collect(ended: set[Future[Done]]) -> list[BaseException]:
        tasks = {future: running.pop(future) for future in ended}
        keep([(task, future.result()) for future, task in tasks.items() if not future.exception()])
        return [error for future in tasks if (error := future.exception())]

    try:
        while started < len(tasks) or running:
            # Some wait in line, so that no thread is idle until the next look.
            room = (4 * width if go_on() else 1) - len(running)
            for task in tasks[started : started + room]:
                running[pool.submit(work, task)], started = task, started + 1
            if errors := collect(wait(running, _POLL_SECONDS, FIRST_EXCEPTION).done):
                raise errors[0]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        collect(wait([future for future in running if not future.cancelled()], _SECONDS_TO_WIND_UP).done)
