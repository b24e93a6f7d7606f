"""Time and peak memory of each step in the app, in Chromium, on a number of reviews and on ten times as many."""

import argparse
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import Locator, Page, expect
from running_app import running_app
from scale import write_enlarged

from seedtopics import Codebook
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.projects import change_settings, create_project, remember
from seedtopics.workspace.store.database import Workspace


class Steps:
    """By step: seconds, and the peak resident gigabytes of the server and of its worker."""

    def __init__(self, page: Page, server: psutil.Process) -> None:
        self.page, self._server = page, server
        self.figures: dict[str, list[float]] = {}

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        peaks, done, started = [0.0, 0.0], threading.Event(), time.perf_counter()

        def watch() -> None:
            while not done.wait(0.05):
                with suppress(psutil.Error):
                    for place, process in enumerate([self._server, *self._server.children()[:1]]):
                        peaks[place] = max(peaks[place], process.memory_info().rss / 1e9)

        threading.Thread(target=watch, daemon=True).start()
        yield
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        done.set()
        self.figures[name] = [time.perf_counter() - started, *peaks]
        print(name, *(f"{figure:.2f}" for figure in self.figures[name]), file=sys.stderr, flush=True)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name).last

    def wait_for(self, text: str) -> None:
        self.page.get_by_text(text).first.wait_for()

    def visit(self, name: str, shows: str, step: str | None = None) -> None:
        with self.timed(step or name):
            self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
            self.wait_for(shows)

    def download(self, name: str) -> None:
        with self.timed(name):
            with self.page.expect_download() as started:
                self.button(name).click()
            started.value.path()


def walk(steps: Steps, file: Path) -> None:
    with steps.timed("Upload and preview"):
        steps.page.locator("input[type=file]").set_input_files(file)
        steps.button("Use these texts").click()
        steps.wait_for("Add more texts")
    steps.visit("Topics", "A first run takes", "Topics, indexing the words")
    with steps.timed("Tagging"):
        steps.button("Tag the texts").click()
        steps.wait_for("Coded file (CSV)")
    for name in ("CSV", "Parquet", "Excel"):
        steps.download(f"Coded file ({name})")
    steps.visit("Data", "Add more texts")
    steps.visit("Topics", "Coded file (CSV)")
    steps.visit("Teach", "Does this text have")
    steps.visit("Audit", "Export checks")
    steps.visit("Explore", "Why?")
    with steps.timed("Explore, a first map"):
        steps.page.get_by_role("tab", name="Map").click()
        steps.wait_for("A point for each")
    steps.visit("Report", "Appendix: method")
    steps.page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
    steps.download("Report (HTML)")
    steps.visit("Discover", "Draft a codebook")
    with steps.timed("Discover, a draft"):
        steps.button("Draft a codebook").click()
        steps.wait_for("of the texts without a topic")
    steps.visit("Label study", "Make a draft")
    steps.button("Export or import").click()
    steps.download("Export this project")
    steps.button("Close").click()
    steps.visit("Tune", "Tags against γ", "Tune, the first plots")


def measure(file: Path, codebook: Codebook, home: Path) -> pd.DataFrame:
    workspace = Workspace(home)
    project = create_project(workspace, "Scale")
    save_codebook(workspace, project.id, codebook)
    change_settings(workspace, project.id, preset="fast")
    remember(workspace, project.id, sentiment_texts=0)
    with running_app(home) as (page, server):
        walk(steps := Steps(page, server), file)
    return pd.DataFrame(steps.figures, index=["seconds", "server GB", "worker GB"]).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="a CSV file with a column called text")
    parser.add_argument("codebook", type=Path)
    parser.add_argument("--counts", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the projects, to look at afterwards")
    given, tables = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as scratch:
        for count in given.counts:
            write_enlarged(given.texts, file := Path(scratch) / "reviews.csv", count)
            tables[count] = measure(file, Codebook.read(given.codebook), (given.keep or Path(scratch)) / str(count))
    table = pd.concat(tables, axis=1)
    table["ratio", "seconds"] = tables[given.counts[-1]]["seconds"] / tables[given.counts[0]]["seconds"]
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
