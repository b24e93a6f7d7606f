"""An OpenAI-compatible server on loopback, with a function in place of a model. The tests use it too."""

import json
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

MODEL = "stand-in"


@dataclass(frozen=True)
class Asked:
    """A request for a chat completion."""

    body: dict[str, Any]
    headers: dict[str, str]

    @property
    def instructions(self) -> str:
        return self.body["messages"][0]["content"]

    @property
    def text(self) -> str:
        return self.body["messages"][-1]["content"]

    @property
    def fields(self) -> dict[str, Any]:
        """The schemas of what the reply must say of each thing that it lists."""
        (listed,) = self.body["response_format"]["json_schema"]["schema"]["properties"].values()
        return listed["items"]["properties"]

    @property
    def topics(self) -> list[str]:
        return self.fields["name"]["enum"]


@dataclass(frozen=True)
class Response:
    body: Any
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def completion(content: Any, finish_reason: str = "stop", read: int = 0, refusal: str | None = None) -> Response:
    """Return a model's reply. `read` is the count of the prompt's tokens."""
    message = {"role": "assistant", "content": json.dumps(content) if isinstance(content, dict) else content}
    choice = {"index": 0, "finish_reason": finish_reason, "message": message | {"refusal": refusal}}
    return Response({"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": 0}})


def tagging(asked: Asked, quotes: Iterable[tuple[str, str]]) -> Response:
    """Return the reply that gives a text these topics with their quotes, as far as it was asked about them."""
    topics = [{"name": name, "quote": quote} for name, quote in quotes if name in asked.topics]
    return completion({"topics": topics}, read=len(asked.instructions + asked.text) // 4)


def failure(status: int, message: str = "", headers: dict[str, str] | None = None, **more: str) -> Response:
    return Response({"error": {"message": message, **more}}, status, headers or {})


class StandIn(ThreadingHTTPServer):
    """Answers each request by `respond`, and keeps it in `asked`."""

    request_queue_size = 64

    def __init__(self, respond: Callable[[Asked], Response]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.asked, self.url = respond, list[Asked](), f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True
    server: StandIn

    def do_GET(self) -> None:
        self._send(Response({"object": "list", "data": [{"id": MODEL}, {"id": "another"}]}))

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(asked := Asked(body, {name.lower(): value for name, value in self.headers.items()}))
        self._send(self.server.respond(asked))

    def _send(self, response: Response) -> None:
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(data))} | response.headers
        # The client may have been killed.
        with suppress(ConnectionError):
            self.send_response(response.status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_: Any) -> None:
        pass
