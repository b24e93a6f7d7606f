import io
import time

import pytest
from itsdangerous import TimestampSigner
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient

from seedtopics.server.gate import Gate
from seedtopics.server.signing_in import Attempts
from seedtopics.workspace.password import set_password

PASSWORD = "a long phrase"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def visit(home):
    """Clients of one gate. They call it within this process, so their addresses are only words."""
    gate = Gate(PlainTextResponse("private"))
    return lambda address="127.0.0.1", url="http://localhost": TestClient(gate, url, client=(address, 1))


def sign_in(client, password=PASSWORD, **form):
    return client.post("/sign-in", data={"password": password, **form}, follow_redirects=False)


def test_without_a_password_only_this_machine_is_served(visit):
    assert visit().get("/").text == "private"
    for refused in (
        visit("192.0.2.1").get("/"),
        visit(url="http://other.example").get("/"),
        visit().get("/", headers={"X-Forwarded-For": "192.0.2.1"}),
    ):
        assert (refused.status_code, "seedtopics password" in refused.text) == (403, True)


def test_a_password_is_stored_hashed_and_asked_for_on_loopback_too(visit, home, run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"short\n{PASSWORD}\n"))
    assert "too short" in run("password")[2]
    assert run("password")[0] == 0
    assert PASSWORD not in (home / "password.json").read_text()
    client = visit()
    assert client.get("/").status_code == sign_in(client, PASSWORD.upper()).status_code == 401
    assert sign_in(client, then="/tune?project=1").headers["location"] == "/tune?project=1"
    assert client.get("/").text == "private"
    sign_in(other := visit())
    visit().get("/sign-out")
    assert other.get("/").text == "private"
    assert client.get("/sign-out").status_code == other.get("/").status_code == 401


def test_a_new_password_ends_every_sign_in_and_a_damaged_one_locks(visit, home):
    set_password(home, PASSWORD, PASSWORD)
    assert sign_in(client := visit(), then="//other.example").headers["location"] == "/"
    set_password(home, PASSWORD, PASSWORD)
    assert client.get("/").status_code == 401
    (home / "password.json").write_text("{")
    assert client.get("/").status_code == 503


def test_after_five_wrong_attempts_even_the_right_one_waits(visit, home):
    set_password(home, PASSWORD, PASSWORD)
    assert [sign_in(visit(), typed).status_code for typed in ["wrong"] * 5 + [PASSWORD]] == [401] * 5 + [429]
    assert sign_in(visit("192.0.2.1")).status_code == 303


def test_attempts_are_limited_over_all_addresses_and_for_five_minutes():
    attempts = Attempts(iter([0] * 50 + [100, 301]).__next__)
    assert [attempts.admit(str(address)) for address in range(52)] == [0] * 50 + [200, 0]


def test_a_sign_in_ends_after_two_weeks_even_in_a_tab_that_stayed_open(home, monkeypatch):
    async def echo(socket):
        await socket.accept()
        async for text in socket.iter_text():
            await socket.send_text(text)
        await socket.send_text("cut off")

    def let_pass(days):
        monkeypatch.setattr(TimestampSigner, "get_timestamp", lambda self: int(time.time() + days * 24 * 3600))

    set_password(home, PASSWORD, PASSWORD)
    routes = [WebSocketRoute("/stream", echo), Route("/tune", lambda request: PlainTextResponse("private"))]
    sign_in(client := TestClient(Gate(Starlette(routes=routes))))
    with client.websocket_connect("/stream") as tab:
        let_pass(13.9)
        tab.send_text("a click")
        assert (tab.receive_text(), client.get("/tune").text) == ("a click", "private")
        let_pass(14.1)
        tab.send_text("a click")
        assert tab.receive_text() == "cut off"
    refused = client.get("/tune?project=1")
    assert (refused.status_code, 'value="/tune?project=1"' in refused.text) == (401, True)
    sign_in(client)
    assert client.get("/tune").text == "private"
