"""What the server holds between reruns: the workspace, its worker, and results read from disk."""

from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.checks.answers import Check, merge_checks
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.folders import home_folder
from seedtopics.hashing import content_hash
from seedtopics.plots.style import codebook_colours
from seedtopics.tables.reader import Table
from seedtopics.workspace.checks import frozen_checks
from seedtopics.workspace.codebooks import current_codebook, palette_places
from seedtopics.workspace.files import load_table, load_texts, text_sources
from seedtopics.workspace.jobs.worker import WorkerProcess
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile, Project, Run
from seedtopics.workspace.views.results import RunResult, load_result, load_untagged
from seedtopics.workspace.views.row_metadata import RowMetadata

Kept = TypeVar("Kept")


@st.cache_resource(show_spinner=False)
def _open(home: Path) -> tuple[Workspace, WorkerProcess]:
    return Workspace(home), WorkerProcess(home)


def workspace() -> Workspace:
    return _open(home_folder())[0]


def keep_worker_running() -> None:
    _open(home_folder())[1].keep_running()


def kept_until(name: str, version: str, fresh: Kept) -> Kept:
    """The same object on each of this tab's reruns, until the version changes."""
    if st.session_state.get(name, (None,))[0] != version:
        st.session_state[name] = version, fresh
    return st.session_state[name][1]


def topic_colours(project_id: str) -> dict[str, str]:
    """By topic id. Read afresh, since an edit earlier in this rerun may have added a topic."""
    codebook = current_codebook(workspace(), project_id).codebook
    return codebook_colours(codebook, palette_places(workspace(), project_id))


@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={DataFile: lambda file: file.id})
def stored_table(file: DataFile) -> Table:
    return load_table(workspace(), file)


@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={Run: lambda run: run.id})
def run_result(run: Run) -> RunResult:
    return load_result(workspace(), run)


def untagged_result(project: Project, files: list[DataFile]) -> RunResult:
    """For filtering the texts before any run."""
    sources = text_sources(files)
    id = content_hash(project.id, sources, project.settings.language)
    return _untagged_result(Run(id=id, project_id=project.id, sources=sources, settings_json=project.settings_json))


@st.cache_resource(max_entries=1, show_spinner=False, hash_funcs={Run: lambda run: run.id})
def _untagged_result(run: Run) -> RunResult:
    return load_untagged(workspace(), run)


@st.cache_resource(max_entries=50, show_spinner=False, hash_funcs={Run: lambda run: run.check_set_id})
def taught_checks(run: Run) -> list[Check]:
    return merge_checks(frozen_checks(workspace(), run.check_set_id))


def label_truth(result: RunResult, files: list[DataFile]) -> Truth:
    meanings = [(file.id, file.roles.labels, file.label_topics, file.blank_label_is_no_topic) for file in files]
    return _label_truth(result.run.id, meanings, result, files)


@st.cache_resource(max_entries=4, show_spinner=False)
def _label_truth(run_id: str, meanings: object, _result: RunResult, _files: list[DataFile]) -> Truth:
    return _result.label_truth(_files)


def row_metadata(result: RunResult, files: list[DataFile]) -> RowMetadata:
    columns = [(file.id, file.roles_json, file.label_topics, file.blank_label_is_no_topic) for file in files]
    question = get_project(workspace(), result.run.project_id)
    project, counts = get_project(workspace(), question.root_id), question.question.counts_non_answers
    fresh = RowMetadata(result, files, project.groupings, counts)
    return _row_metadata(result.run.id, (columns, project.groupings_json, counts), fresh)


@st.cache_resource(max_entries=2, show_spinner=False)
def _row_metadata(run_id: str, choices: object, _fresh: RowMetadata) -> RowMetadata:
    """The one that has worked its columns out already."""
    return _fresh


def seed_index(project: Project, files: list[DataFile]) -> SeedIndex:
    return _seed_index(project.id, text_sources(files), project.settings.language)


@st.cache_resource(max_entries=2, show_spinner="Indexing the texts' words…")
def _seed_index(project_id: str, sources: list[list[Any]], language: str) -> SeedIndex:
    return SeedIndex(load_texts(workspace(), project_id, sources), language)


def forget_texts() -> None:
    """After a deletion, let go of the copies in memory too."""
    for cached in (stored_table, run_result, _untagged_result, taught_checks, _label_truth, _row_metadata, _seed_index):
        cached.clear()
