"""The app on a free port, with a tab on it, for the benchmarks of pages."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from chromium import NO_ANIMATION, launch_chromium
from playwright.sync_api import Page, expect, sync_playwright

_PATIENCE_MS = 3 * 3600 * 1000


@contextmanager
def running_app(home: Path) -> Iterator[tuple[Page, psutil.Process]]:
    """Once its worker is ready."""
    expect.set_options(timeout=_PATIENCE_MS)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "seedtopics", "app", "--port", str(port), "--home", str(home), "--no-browser"]
    server = psutil.Popen(command, stdout=subprocess.DEVNULL)
    try:
        while not any(connection.status == "LISTEN" for connection in server.net_connections()):
            time.sleep(0.1)
        with sync_playwright() as playwright:
            page = launch_chromium(playwright).new_page()
            page.set_default_timeout(_PATIENCE_MS)
            page.add_init_script(NO_ANIMATION)
            page.goto(f"http://127.0.0.1:{port}")
            while not (home / "machine.json").exists():
                page.wait_for_timeout(200)
            yield page, server
    finally:
        server.kill()
