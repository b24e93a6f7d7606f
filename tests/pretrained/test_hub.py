"""Downloads, from a stand-in hub on the loopback address."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": bytes(25_000_000), "pytorch_model.bin": b"pickle"}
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
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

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


def test_without_a_connection_the_message_names_the_model_and_the_way_round(hub, tmp_path):
    disconnect(hub)
    message, _ = fetch(hub.server_port, tmp_path)
    assert "“maker/model”" in message
    assert "--local-dir FOLDER" in message
