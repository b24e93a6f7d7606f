"""How soon the Report page is drawn, and how many pages its file prints to, with a codebook and with 100 topics.

The peer is the Topics page of the same project. The first map on Explore is timed too.
"""

import argparse
import re
import tempfile
import time
from collections import Counter
from itertools import chain
from pathlib import Path

import pandas as pd
from playwright.sync_api import Page, expect
from running_app import running_app

from seedtopics import Codebook, Topic
from seedtopics.tables.dictionary.description import Correction
from seedtopics.tables.reader import open_table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.text.words import split_words
from seedtopics.workspace import queue
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file
from seedtopics.workspace.jobs.model_requests import sentiment_request
from seedtopics.workspace.jobs.worker import run_job
from seedtopics.workspace.projects import change_settings, create_project, remember
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.store.database import Workspace

_MANY = 100
_ALL_DRAWN = "[...document.querySelectorAll('.stPlotlyChart')].every(chart => chart.querySelector('.cartesianlayer'))"


def enlarged(codebook: Codebook, texts: pd.Series) -> Codebook:
    """Return the codebook with a topic for each of the commonest long words, in groups of eight."""
    words = Counter(word for word in chain(*map(split_words, texts)) if len(word) > 6).most_common(
        _MANY - len(codebook)
    )
    added = (Topic(f"Remarks with {word}", word, group=f"Group {n // 8 + 1}") for n, (word, _) in enumerate(words))
    return Codebook([*codebook, *added])


def prepare(home: Path, file: Path, roles: ColumnRoles, codebook: Codebook) -> None:
    workspace = Workspace(home)
    project = create_project(workspace, file.parent.name.capitalize())
    add_file(workspace, project.id, file.name, open_table(file).read(), roles)
    save_codebook(workspace, project.id, codebook)
    change_settings(workspace, project.id, preset="fast")
    start_run(workspace, project.id)
    work(workspace)
    # Reading it for a hundred topics would take longer than all the rest.
    if len(codebook) >= _MANY:
        remember(workspace, project.id, sentiment_texts=0)
    else:
        sentiment_request(workspace, list_runs(workspace, project.id)[0], 300, is_sample=True).job()
        work(workspace)


def work(workspace: Workspace) -> None:
    while job := queue.take_next(workspace):
        run_job(workspace, job)


def visit(page: Page, name: str, shows: str) -> float:
    started = time.perf_counter()
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    page.get_by_text(shows).first.wait_for()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.wait_for_function(_ALL_DRAWN)
    return time.perf_counter() - started


def measure(home: Path) -> dict[str, float]:
    with running_app(home) as (page, _):
        figures = {}
        for when in ("first visit", "again"):
            figures[f"Topics, {when} (s)"] = visit(page, "Topics", "Coded file (CSV)")
            figures[f"Report, {when} (s)"] = visit(page, "Report", "Appendix: method")
        figures["Report over Topics, again"] = figures["Report, again (s)"] / figures["Topics, again (s)"]
        figures["Height (pixels)"] = page.get_by_test_id("stMain").evaluate("main => main.scrollHeight")
        page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
        with page.expect_download() as started:
            page.get_by_role("button", name="Report (HTML)").click()
        started.value.save_as(saved := home / "report.html")
        visit(page, "Explore", "Why?")
        # As after a run, the worker has its model loaded.
        page.get_by_role("button", name="Why?").first.click()
        page.get_by_text("What makes up the score").wait_for()
        page.keyboard.press("Escape")
        page.get_by_role("dialog").wait_for(state="hidden")
        began = time.perf_counter()
        page.get_by_role("tab", name="Map").click()
        page.locator(".nsewdrag").first.wait_for()
        figures["First map (s)"] = time.perf_counter() - began
        page.goto(saved.resolve().as_uri())
        for paper in ("A4", "Letter"):
            figures[f"Pages of {paper}"] = len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the patients set, with codebook.csv and data.csv")
    parser.add_argument("--by", default="trust", metavar="COLUMN", help="default: %(default)s")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the projects here, or use those that are there")
    given, tables = parser.parse_args(), {}
    file, codebook = given.folder / "data.csv", Codebook.read(given.folder / "codebook.csv")
    read_as = {"date": Correction(day_first=True), "rating": Correction(low_is_best=True)}
    roles = ColumnRoles("text", "date", "rating", given.by, corrections=read_as)
    with tempfile.TemporaryDirectory() as scratch:
        for topics in (codebook, enlarged(codebook, open_table(file).read().frame["text"])):
            if not (home := (given.keep or Path(scratch)) / str(len(topics))).exists():
                prepare(home, file, roles, topics)
            tables[f"{len(topics)} topics"] = measure(home)
    print(pd.DataFrame(tables).round(1).to_string())


if __name__ == "__main__":
    main()
