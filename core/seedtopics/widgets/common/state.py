"""What the server holds between reruns: the workspace, its worker, and results read from disk."""

from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from seedtopics.checks.answers import Check, merge_checks
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.folders import home_folder
from seedtopics.plots.style import codebook_colours
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tables.reader import Table
from seedtopics.workspace.checks import checks_version, frozen_checks, list_checks
from seedtopics.workspace.codebooks import current_codebook, palette_places
from seedtopics.workspace.files import load_table, load_texts, text_sources
from seedtopics.workspace.jobs.worker import WorkerProcess
from seedtopics.workspace.runs.results import RunResult, load_result, load_untagged, rows_version
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile, Project, Run

Kept = TypeVar("Kept")
_HOLDING_TEXTS: list[Any] = []


def holding_texts(cached: Kept) -> Kept:
    """Mark a cached function whose results hold users' texts, so that a deletion clears it."""
    _HOLDING_TEXTS.append(cached)
    return cached


@st.cache_resource(show_spinner=False)
def _open(home: Path) -> tuple[Workspace, WorkerProcess]:
    return Workspace(home), WorkerProcess(home)


def workspace() -> Workspace:
    return _open(home_folder())[0]


def keep_worker_running() -> None:
    _open(home_folder())[1].keep_running()


def kept_until(name: str, version: str, fresh: Kept) -> Kept:
    """Return the same object on each of this tab's reruns, until the version changes."""
    if st.session_state.get(name, (None,))[0] != version:
        st.session_state[name] = version, fresh
    return st.session_state[name][1]


def topic_colours(project_id: str) -> dict[str, str]:
    """Return the colours by topic id. They are read afresh, since an edit in this rerun may have added a topic."""
    codebook = current_codebook(workspace(), project_id).codebook
    return codebook_colours(codebook, palette_places(workspace(), project_id))


@holding_texts
@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={DataFile: lambda file: (file.id, file.revision)})
def stored_table(file: DataFile) -> Table:
    return load_table(workspace(), file)


@holding_texts
@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={Run: lambda run: rows_version(workspace(), run)})
def run_result(run: Run) -> RunResult:
    return load_result(workspace(), run)


def checked_result(run: Run) -> RunResult:
    """Return a run's rows with the analyst's answers in place of their tags, as every page counts them."""
    return _checked_result(run, checks_version(workspace(), run.project_id))


@holding_texts
@st.cache_resource(max_entries=2, show_spinner=False, hash_funcs={Run: lambda run: rows_version(workspace(), run)})
def _checked_result(run: Run, version: object) -> RunResult:
    return run_result(run).with_checks(list_checks(workspace(), run.project_id))


@holding_texts
@st.cache_resource(max_entries=1, show_spinner=False, hash_funcs={Project: lambda p: rows_version(workspace(), p)})
def untagged_rows(project: Project, sources: list[Any]) -> TaggedRows:
    return load_untagged(workspace(), project, sources)


@holding_texts
@st.cache_resource(max_entries=50, show_spinner=False, hash_funcs={Run: lambda run: run.check_set_id})
def taught_checks(run: Run) -> list[Check]:
    return merge_checks(frozen_checks(workspace(), run.check_set_id))


def seed_index(project: Project, files: list[DataFile]) -> SeedIndex:
    return _seed_index(project.id, text_sources(files), project.settings.language)


@holding_texts
@st.cache_resource(max_entries=2, show_spinner="Indexing the texts' words…")
def _seed_index(project_id: str, sources: list[list[Any]], language: str) -> SeedIndex:
    return SeedIndex(load_texts(workspace(), project_id, sources), language)


def forget_texts() -> None:
    """Let go of the texts' copies in memory, after a deletion."""
    st.cache_data.clear()
    for cached in _HOLDING_TEXTS:
        cached.clear()
