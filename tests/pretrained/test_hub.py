"""Test downloads from a stand-in hub on the loopback address. It offers Xet, and then refuses it."""

import hashlib
import json
import os
import select
import signal
import socket
import socketserver
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from seedtopics import SeedtopicsError
from seedtopics.pretrained.defaults import REVISIONS
from seedtopics.pretrained.hub import model_folder, revision_of
from seedtopics.progress import ignore_progress

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": bytes(25_000_000), "pytorch_model.bin": b"pickle"}
FILES |= {"README.md": b"needless", "onnx/config.json": b"{}"}
FETCH = """
import json, os, sys
from seedtopics import SeedtopicsError
from seedtopics.pretrained.hub import model_folder
seen = []
try:
    folder = model_folder("maker/model", lambda p: seen.append([p.step, p.done / p.total]), "older" in sys.argv)
    result = sorted(os.listdir(folder))
except SeedtopicsError as error:
    result = str(error)
print(json.dumps([result, seen]))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = self.path.split("?")[0]
        self.server.paths.append(path)
        if "xet" in path or self.server.refuses in path:
            self.send_error(403)
            return b""
        if "/tree/" in path:
            listing = [{"type": "file", "path": n, "size": len(data), "oid": COMMIT} for n, data in FILES.items()]
            body = json.dumps(listing).encode()
        elif path.startswith("/api/"):
            body = json.dumps(
                {"id": "maker/model", "sha": COMMIT, "siblings": [{"rfilename": n} for n in FILES]}
            ).encode()
        else:
            body = FILES[path.rsplit("/", 1)[1]]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        if path.endswith(".safetensors"):
            self.send_header("X-Xet-Hash", "b" * 64)
            self.send_header("X-Xet-Refresh-Route", f"http://{self.headers['Host']}/xet-read-token")
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        # Slowly, so that there is progress to report. A cancelled download hangs up.
        with suppress(ConnectionError):
            for start in range(0, len(body), 10**6):
                self.wfile.write(body[start : start + 10**6])
                time.sleep(0.04)

    def log_message(self, *arguments):
        pass


def fetch(port, home, *options):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(home)}
    done = subprocess.run([sys.executable, "-c", FETCH, *options], env=environment, capture_output=True, text=True)
    assert done.stderr == ""
    return json.loads(done.stdout)


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths, server.refuses = [], "nothing"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def disconnect(hub):
    hub.shutdown()
    hub.server_close()


def test_a_download_shows_its_size_and_progress_and_happens_once(hub, tmp_path):
    files, seen = fetch(hub.server_port, tmp_path, "older")
    assert files == ["config.json", "model.safetensors"]
    assert {step for step, _ in seen} == {"Downloading maker/model (25 MB, once)"}
    shares = [share for _, share in seen]
    assert shares == sorted(shares)
    assert any(0.1 < share < 0.9 for share in shares)
    disconnect(hub)
    assert fetch(hub.server_port, tmp_path) == [files, []]


def test_weights_in_torchs_own_format_are_fetched_only_when_asked_for(hub, tmp_path, monkeypatch):
    monkeypatch.delitem(FILES, "model.safetensors")
    assert "has no safetensors weights" in fetch(hub.server_port, tmp_path)[0]
    assert fetch(hub.server_port, tmp_path, "older")[0] == ["config.json", "pytorch_model.bin"]
    disconnect(hub)
    assert fetch(hub.server_port, tmp_path, "older") == [["config.json", "pytorch_model.bin"], []]


def test_without_a_connection_the_message_names_the_model_and_the_way_round(hub, tmp_path):
    disconnect(hub)
    message, _ = fetch(hub.server_port, tmp_path)
    assert "“maker/model”" in message
    assert "--cache-dir FOLDER" in message


@pytest.fixture
def here(hub, tmp_path, monkeypatch):
    """Point this process at the stand-in, with an empty cache, and with Xet on as it is for users."""
    endpoint, constants = f"http://127.0.0.1:{hub.server_port}", huggingface_hub.constants
    template = endpoint + "/{repo_id}/resolve/{revision}/{filename}"
    settings = {"ENDPOINT": endpoint, "HUGGINGFACE_CO_URL_TEMPLATE": template, "HF_HUB_CACHE": str(tmp_path)}
    for name, value in (settings | {"HF_HUB_DISABLE_XET": False}).items():
        monkeypatch.setattr(constants, name, value)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    huggingface_hub.close_session()
    yield
    huggingface_hub.close_session()


@pytest.mark.parametrize("stop", [RuntimeError, KeyboardInterrupt])
def test_a_download_can_be_cancelled_and_a_refusal_gets_our_advice(hub, here, tmp_path, stop):
    def cancel(progress):
        if progress.done > 10**6:
            raise stop("cancelled")

    with pytest.raises(stop, match="cancelled"):
        model_folder("maker/model", cancel)
    assert not list(tmp_path.rglob("model.safetensors"))
    hub.refuses = "model.safetensors"
    with pytest.raises(SeedtopicsError, match="--cache-dir FOLDER"):
        model_folder("maker/model", ignore_progress)
    hub.refuses = "nothing"
    assert (model_folder("maker/model", ignore_progress) / "model.safetensors").stat().st_size == 25_000_000


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot signal a thread")
def test_ctrl_c_does_not_wait_for_the_rest_of_a_file(hub, here, tmp_path, request):
    # A shell's background job starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    interrupts = [signal.SIGINT]

    def interrupt(progress):
        if interrupts:
            signal.pthread_kill(threading.main_thread().ident, interrupts.pop())

    with pytest.raises(KeyboardInterrupt):
        model_folder("maker/model", interrupt)
    assert not list(tmp_path.rglob("model.safetensors"))


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors"])
def test_a_broken_download_is_picked_up_again(hub, here, lost):
    folder = model_folder("maker/model", ignore_progress)
    (folder / lost).resolve().unlink()
    (folder / lost).unlink(missing_ok=True)
    assert (model_folder("maker/model", ignore_progress) / lost).read_bytes() == FILES[lost]


def test_a_mistyped_folder_makes_no_request(hub, here):
    with pytest.raises(SeedtopicsError, match="neither a folder nor"):
        model_folder("./models/my encoder", ignore_progress)
    assert hub.paths == []


def test_a_pinned_model_is_asked_for_by_its_commit_and_only_once(hub, here, monkeypatch):
    monkeypatch.setitem(REVISIONS, "maker/model", COMMIT)
    assert revision_of(folder := model_folder("maker/model", ignore_progress)) == COMMIT
    assert hub.paths
    assert all(COMMIT in path for path in hub.paths)
    hub.paths.clear()
    assert (model_folder("maker/model", ignore_progress), hub.paths) == (folder, [])


class Socks(socketserver.BaseRequestHandler):
    """A SOCKS 5 proxy without a password, to the stand-in hub alone."""

    def handle(self):
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            self.request.recv(1024)
            self.request.sendall(answer)
        self.server.was_used = True
        with socket.create_connection(self.server.hub) as hub:
            other = {hub: self.request, self.request: hub}
            while data := (ready := select.select(other, [], [])[0][0]).recv(2**16):
                other[ready].sendall(data)


def test_a_socks_proxy_is_used_and_one_of_an_unknown_kind_gets_our_advice(hub, here, monkeypatch):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.hub, proxy.daemon_threads = hub.server_address, True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks4://127.0.0.1:{proxy.server_address[1]}")
        with pytest.raises(SeedtopicsError, match="any proxy"):
            model_folder("maker/model", ignore_progress)
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert (model_folder("maker/model", ignore_progress) / "model.safetensors").stat().st_size == 25_000_000
        assert proxy.was_used
        proxy.shutdown()
