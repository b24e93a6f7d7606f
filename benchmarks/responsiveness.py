"""How soon Tune and Teach answer, in Chromium. The peer is a plain rerun of Tune by Streamlit, in the same run."""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from playwright.sync_api import Page
from running_app import running_app

from seedtopics import Codebook
from seedtopics.tables.reader import open_table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file, change_file
from seedtopics.workspace.projects import change_settings, create_project
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.store.database import Workspace

_PEER = "Tune: choosing a topic, which reruns the page"
# Resolves when the frame after the next event of this kind has been painted.
_TIME_TO_PAINT = """kind => {
    window.painted = new Promise(resolve => window.addEventListener(kind, event => {
        const done = () => resolve((performance.now() - event.timeStamp) / 1000);
        requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)));
    }, {once: true, capture: true}));
}"""


class Stopwatch:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[name].append(time.perf_counter() - started)

    def press(self, name: str, key: str) -> None:
        self.page.wait_for_timeout(700)
        self.page.evaluate(_TIME_TO_PAINT, "keydown")
        self.page.keyboard.press(key)
        self.seconds[name].append(self.page.evaluate("window.painted"))

    def until(self, condition: str, argument: object = None) -> None:
        """Wait for a condition, polling often. Playwright's own waiting backs off to half a second."""
        self.page.wait_for_function(condition, arg=argument, polling=20)

    def go_to(self, name: str) -> None:
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()


def tune(watch: Stopwatch, names: list[str]) -> None:
    page = watch.page
    with watch.timed("Tune: the whole grid"):
        with watch.timed("Tune: the first plots"):
            watch.go_to("Tune")
            watch.until("document.querySelector('.js-plotly-plot .point')")
        watch.until("!document.querySelector('.both td:empty')")
    for topic in (None, *names[:2]):
        if topic:
            page.get_by_role("combobox", name="Topic").click()
            before = page.locator(".figures").inner_text()
            with watch.timed(_PEER):
                page.get_by_role("option", name=topic, exact=True).click()
                watch.until("before => document.querySelector('.figures').innerText !== before", before)
        for slider in ("gamma", "omega", "threshold") if topic else ("gamma", "omega"):
            page.locator(f"input[name={slider}]").focus()
            for key in ["ArrowLeft"] * 3 + ["ArrowRight"] * 3:
                watch.press(f"Tune: a move of {slider}", key)


def teach(watch: Stopwatch) -> None:
    watch.go_to("Teach")
    watch.until("document.querySelector('.card mark')")
    for _ in range(4):
        for key in "ynnynnynn":
            watch.press("Teach: the next text", key)
        before = watch.page.locator("h3").inner_text()
        with watch.timed("Teach: a round, until its change shows"):
            watch.page.keyboard.press("y")
            watch.until(
                "before => (now => now !== before && now.includes('→'))(document.querySelector('h3').innerText)", before
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a folder with data.csv and codebook.csv")
    parser.add_argument("--preset", default="balanced")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        workspace, codebook = Workspace(Path(home)), Codebook.read(given.set / "codebook.csv")
        project, table = create_project(workspace, "Timed"), open_table(given.set / "data.csv").read()
        file = add_file(workspace, project.id, "data.csv", table, ColumnRoles("text", labels="labels"))
        change_file(workspace, file.id, blank_label_is_no_topic=True)
        save_codebook(workspace, project.id, codebook)
        change_settings(workspace, project.id, preset=given.preset)
        start_run(workspace, project.id)
        with running_app(Path(home)) as (page, _):
            watch = Stopwatch(page)
            watch.go_to("Topics")
            page.get_by_text("Coded file (CSV)").wait_for()
            tune(watch, codebook.names)
            teach(watch)
    times = pd.DataFrame({name: pd.Series(seconds).agg(["median", "max"]) for name, seconds in watch.seconds.items()}).T
    print(times.assign(**{"median, over the peer's": times["median"] / times["median"][_PEER]}).round(2).to_string())


if __name__ == "__main__":
    main()
