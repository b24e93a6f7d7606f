import os
import socket
import subprocess
import sys
import time
import urllib.request

import psutil
import pytest
from chromium import NO_ANIMATION, find_chromium, launch_chromium
from driving import PATIENCE_MS
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=PATIENCE_MS)

SEEDTOPICS = ("-m", "seedtopics")


class Server:
    """A running `seedtopics app` on a free loopback port, with a home of its own."""

    def __init__(self, home, program=SEEDTOPICS):
        self.home, self.program = home, program
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        options = ["--port", str(self.port), "--home", str(self.home), "--no-browser"]
        self.process = psutil.Popen(
            [sys.executable, *self.program, "app", *options], cwd=self.home.parent, stdout=subprocess.DEVNULL
        )
        for _ in range(600):
            try:
                urllib.request.urlopen(f"{self.url}/_stcore/health").close()
                return
            except OSError:
                assert self.process.poll() is None
                time.sleep(0.1)
        pytest.fail("The app did not start.")

    def stop(self):
        workers = self.process.children()
        self.process.kill()
        self.process.wait()
        _, alive = psutil.wait_procs(workers, timeout=10)
        assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive), "The worker outlived the server."


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def server(browser, tmp_path, request):
    """Start the app, or the program that the test gives as this fixture's parameter."""
    server = Server(tmp_path / "home", getattr(request, "param", SEEDTOPICS))
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def shared_server(browser, tmp_path_factory):
    """Start one app for a file's tests that leave each other alone. It runs no jobs."""
    server = Server(tmp_path_factory.mktemp("shared") / "home")
    server.home.mkdir()
    with FileLock(server.home / "worker.lock"):
        server.start()
        yield server
        server.stop()


@pytest.fixture
def no_jobs(server):
    """Keep the worker waiting before it loads torch. Ask for it before `page`."""
    server.home.mkdir(exist_ok=True)
    with FileLock(server.home / "worker.lock"):
        yield


@pytest.fixture
def page(browser, server):
    """Open a tab on the app. The test fails if it ever asks another host for anything, or ends on a traceback."""
    outside = []
    context = browser.new_context(viewport={"width": 1440, "height": 1900})
    context.add_init_script(NO_ANIMATION)
    context.set_default_timeout(PATIENCE_MS)
    context.route(
        lambda url: not url.startswith(server.url), lambda route: (outside.append(route.request.url), route.abort())
    )
    page = context.new_page()
    page.goto(server.url)
    yield page
    tracebacks = page.get_by_test_id("stException").all_inner_texts()
    context.close()
    assert (outside, tracebacks) == ([], [])
