import io
import os
import shutil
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
from waiting import wait_until

from seedtopics.workspace.password import remove_password
from seedtopics.workspace.projects import delete_project, list_projects
from seedtopics.workspace.store.archives import read_archive, write_archive
from seedtopics.workspace.store.database import Workspace

expect.set_options(timeout=PATIENCE_MS)

SEEDTOPICS = ("-m", "seedtopics")
WINDOW = {"width": 1440, "height": 1900}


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

    def empty(self):
        """Leave the home as a first visitor finds it."""
        workspace = Workspace(self.home)
        for project in list_projects(workspace):
            delete_project(workspace, project.id)
        remove_password(self.home)
        workspace.engine.dispose()


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def warm_server(browser, tmp_path_factory):
    """Start the app that the tests take turns on, so that its worker loads torch and the models only once."""
    server = Server(tmp_path_factory.mktemp("warm") / "home")
    server.start()
    yield server
    server.stop()


@pytest.fixture
def server(browser, tmp_path, request):
    """Lend the app with no project in it, or start the program that the test gives as this fixture's parameter."""
    if program := getattr(request, "param", None):
        server = Server(tmp_path / "home", program)
        server.start()
        yield server
        server.stop()
    else:
        yield (server := request.getfixturevalue("warm_server"))
        server.empty()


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
    """Keep the worker from taking any job. Ask for it before `page`."""
    workspace = Workspace(server.home)
    if workers := server.process.children():
        # Frozen while we hold these, it holds neither.
        with FileLock(server.home / "migration.lock"), workspace.transaction() as session:
            session.connection()
            workers[0].suspend()
            wait_until(lambda: workers[0].status() == psutil.STATUS_STOPPED)
        yield
        server.empty()
        workers[0].resume()
    else:
        with FileLock(server.home / "worker.lock"):
            yield
            server.empty()


@pytest.fixture
def tagged_sample(first_tagged_home, server):
    """Add the tagged sample to the app, with the stages that its run has cached, and return its project."""
    source, workspace = Workspace(first_tagged_home), Workspace(server.home)
    (original,) = list_projects(source)
    write_archive(source, original.id, archive := io.BytesIO())
    project = read_archive(workspace, archive, "sample.zip")
    shutil.copytree(source.cache_folder(original.id), workspace.cache_folder(project.id), dirs_exist_ok=True)
    return project


@pytest.fixture(scope="session")
def first_tab(browser):
    """One for all tests, so that Streamlit's and Plotly's scripts are fetched and compiled once."""
    # Nobody looks at the pixels, and a quarter as many are quicker to paint.
    context = browser.new_context(viewport=WINDOW, device_scale_factor=0.5)
    context.add_init_script(NO_ANIMATION)
    context.set_default_timeout(PATIENCE_MS)
    return context.new_page()


@pytest.fixture
def page(first_tab, server):
    """Open the app. The test fails if it ever asks another host for anything, or ends on a traceback."""
    page, context, outside = first_tab, first_tab.context, []

    def note(request):
        if request.url.startswith("http") and not request.url.startswith(server.url):
            outside.append(request.url)

    context.on("request", note)
    page.set_viewport_size(WINDOW)
    page.goto(server.url)
    yield page
    tracebacks = page.get_by_test_id("stException").all_inner_texts()
    for tab in set(context.pages) - {page}:
        tab.close()
    page.goto("about:blank")
    context.clear_cookies()
    context.remove_listener("request", note)
    assert (outside, tracebacks) == ([], [])
