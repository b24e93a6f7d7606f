"""What the server holds between reruns: the workspace, its worker, and results read from disk."""

from pathlib import Path

import streamlit as st

from seedtopics.data.matching import SeedIndex
from seedtopics.data.tables import Table
from seedtopics.folders import home_folder
from seedtopics.plots.style import topic_colour
from seedtopics.workspace.database import Workspace
from seedtopics.workspace.files import load_table, load_texts, text_sources
from seedtopics.workspace.projects import require_project
from seedtopics.workspace.results import RunResult, load_result
from seedtopics.workspace.schema import DataFile, Project, Run
from seedtopics.workspace.worker import WorkerProcess


@st.cache_resource(show_spinner=False)
def _open(home: Path) -> tuple[Workspace, WorkerProcess]:
    return Workspace(home), WorkerProcess(home)


def workspace() -> Workspace:
    return _open(home_folder())[0]


def keep_worker_running() -> None:
    _open(home_folder())[1].keep_running()


def topic_colours(project_id: str) -> dict[str, str]:
    """By topic id. Read afresh, since an edit earlier in this rerun may have added a topic."""
    with workspace().transaction() as session:
        return {id: topic_colour(place) for id, place in require_project(session, project_id).colours.items()}


@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={DataFile: lambda file: file.id})
def stored_table(file: DataFile) -> Table:
    return load_table(workspace(), file)


@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={Run: lambda run: run.id})
def run_result(run: Run) -> RunResult:
    return load_result(workspace(), run)


def seed_index(project: Project, files: list[DataFile]) -> SeedIndex:
    return _seed_index(project.id, text_sources(files), project.settings.language)


@st.cache_resource(max_entries=2, show_spinner="Indexing the texts' words…")
def _seed_index(project_id: str, sources: list[list[str]], language: str) -> SeedIndex:
    return SeedIndex(load_texts(workspace(), project_id, sources), language)


def forget_texts() -> None:
    """After a deletion, let go of the copies in memory too."""
    for cached in (stored_table, run_result, _seed_index):
        cached.clear()
