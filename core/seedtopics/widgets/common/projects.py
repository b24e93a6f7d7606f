"""Choosing, creating, renaming, moving and deleting projects."""

import io
import re
from contextlib import suppress
from typing import BinaryIO, Literal

import streamlit as st

from seedtopics.errors import SeedtopicsError
from seedtopics.widgets.common.layout import (
    DATA_PAGE,
    TOPICS_PAGE,
    download_button,
    end_page,
    first_go_to,
    literal,
    showing_errors,
)
from seedtopics.widgets.common.state import forget_texts, keep_worker_running, run_result, workspace
from seedtopics.workspace import projects
from seedtopics.workspace.chat_setup import allow_sending, usable_connection
from seedtopics.workspace.files import list_files, text_sources
from seedtopics.workspace.jobs.upkeep import is_disk_nearly_full
from seedtopics.workspace.questions import list_questions, question_name
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.starting import is_running
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.sample import open_sample
from seedtopics.workspace.store.archives import read_archive, write_archive
from seedtopics.workspace.store.schema import DataFile, Project


class _DeletedError(SeedtopicsError):
    """Another must never stand in unasked: the click that is on its way was meant for this one."""

    def __init__(self, kind: str) -> None:
        super().__init__(f"This {kind} has been deleted.")
        self.kind = kind


def _wanted(kind: str) -> str:
    """Return the id that this tab chose, else the one in its address. It is empty if any will do."""
    return st.session_state.get(f"{kind}_id", st.query_params.get(kind, ""))


def _among(known: list[Project], kind: str) -> Project | None:
    wanted = _wanted(kind)
    found = next((each for each in known if wanted in ("", each.id)), None)
    if wanted and found is None:
        raise _DeletedError(kind)
    return found


def current_project() -> Project | None:
    """Return this tab's project, by default the one opened last."""
    return _among(projects.list_projects(workspace()), "project")


def current_question() -> Project | None:
    """Return this tab's question, by default its project's first."""
    project = current_project()
    return project and _among(list_questions(workspace(), project.id), "question")


def let_go_of(kind: str) -> None:
    """Have this tab take the default project or question."""
    st.session_state.update({f"{kind}_id": "", "question_id": ""})


def project_with_texts(missing: str) -> tuple[Project, list[DataFile]]:
    """Return the question and its files. Without texts, end the page with a link to the step that comes first."""
    project = current_question()
    files = list_files(workspace(), project.id) if project else []
    if project is None or not text_sources(files):
        first_go_to(DATA_PAGE, "Go to Data", f"{missing} Add texts on the Data page first.")
    return project, files


def latest_result(missing: str) -> tuple[RunResult, list[DataFile]]:
    """Return the question's latest run and its files. Without a run, end the page with a link to Topics or Data."""
    project, files = project_with_texts(missing)
    if not (runs := list_runs(workspace(), project.id)):
        first_go_to(TOPICS_PAGE, "Go to Topics", f"{missing} Tag the texts on the Topics page first.")
    if is_outdated(workspace(), runs[0]) and not is_running(workspace(), project.id):
        st.caption("This is the last run. The topics, settings or texts have changed since; Topics can tag them again.")
    else:
        st.empty()
    return run_result(runs[0]), files


def choose_project(project_id: str) -> None:
    st.session_state.update(project_id=project_id, question_id="")
    projects.mark_opened(workspace(), project_id)


def project_sidebar() -> None:
    keep_worker_running()
    try:
        project, question = current_project(), current_question()
    except _DeletedError as error:
        st.warning(str(error))
        st.button("Go on without it", type="primary", on_click=let_go_of, args=[error.kind])
        end_page()
    if project is None or question is None:
        st.query_params.clear()
        return
    st.session_state["project_id"] = project.id
    if st.query_params.get("project") != project.id:
        st.query_params["project"] = project.id
    names = {each.id: each.name for each in projects.list_projects(workspace())}
    ids = sorted(names, key=lambda id: names[id].casefold())
    with st.sidebar:
        chosen = st.selectbox("Project", ids, index=ids.index(project.id), format_func=names.__getitem__)
        if chosen != project.id:
            choose_project(chosen)
            st.rerun()
        with st.container():
            _question_choice(project, question)
        with st.container(gap=None):
            if st.button("New project", icon=":material/add:", type="tertiary"):
                st.dialog("New project")(new_project_form)()
            if st.button("Rename", icon=":material/edit:", type="tertiary"):
                _rename(project)
            if st.button("Export or import", icon=":material/swap_vert:", type="tertiary"):
                _move(project)
            if st.button("Delete project", icon=":material/delete:", type="tertiary"):
                _delete(project)
            sample_button("tertiary")
        _where_texts_go(project)
        if is_disk_nearly_full(workspace()):
            st.error("The disk is full, or nearly. Until you free some space, nothing new can be saved.")


def _where_texts_go(project: Project) -> None:
    connection = None
    # A set-up that cannot be read sends nothing, and Topics says what is wrong with it.
    with suppress(SeedtopicsError):
        connection = usable_connection(workspace(), project.id)
    if connection is None or connection.is_local:
        st.caption("Your texts stay on this machine.")
        return
    st.caption(literal(f"This project may send its texts to the chat model at {connection.host}."))
    st.button("Stop allowing that", type="tertiary", on_click=allow_sending, args=[workspace(), project.id, None])


def _question_choice(project: Project, question: Project) -> None:
    names = {each.id: question_name(workspace(), each) for each in list_questions(workspace(), project.id)}
    st.session_state["question_id"] = id = question.id
    if id == project.id:
        st.query_params.pop("question", None)
    elif st.query_params.get("question") != id:
        st.query_params["question"] = id
    if len(names) > 1:
        st.session_state[key := f"question {project.id}"] = id
        st.selectbox(
            "Question",
            list(names),
            format_func=names.__getitem__,
            key=key,
            on_change=lambda: st.session_state.update(question_id=st.session_state[key]),
        )


def new_project_form() -> None:
    with st.form("new project", border=False):
        name = st.text_input("Project name", placeholder="Spring survey", max_chars=80)
        if st.form_submit_button("Create project", type="primary"):
            with showing_errors():
                choose_project(projects.create_project(workspace(), name).id)
                st.switch_page(DATA_PAGE)


def sample_button(kind: Literal["secondary", "tertiary"]) -> None:
    if st.button("Open the sample", icon=":material/museum:", type=kind):
        choose_project(open_sample(workspace()).id)
        st.switch_page(TOPICS_PAGE)


@st.dialog("Export or import a project")
def _move(project: Project) -> None:
    store = workspace()

    def archive() -> bytes:
        write_archive(store, project.id, file := io.BytesIO())
        return file.getvalue()

    st.markdown(
        literal(f"One file holds all of “{project.name}”: its texts, questions, topics, checks, runs and ratings.")
    )
    name = "-".join(re.findall(r"\w+", project.name)) or "project"
    download_button("Export this project", archive, f"{name}.zip")
    import_form()


def import_form() -> None:
    upload = st.file_uploader("A project that was exported, to add beside any others", "zip")
    if upload and st.button("Import it", type="primary"):
        with showing_errors(), st.spinner("Importing…"):
            choose_project(_import_once(upload.file_id, upload, upload.name))
            st.switch_page(DATA_PAGE)


@st.cache_resource(max_entries=8, show_spinner=False)
def _import_once(upload_id: str, _file: BinaryIO, name: str) -> str:
    """Import an archive, and return its project's id. A second click waits for the first's, and gets the same."""
    return read_archive(workspace(), _file, name).id


@st.dialog("Rename project")
def _rename(project: Project) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Project name", project.name, max_chars=80)
        if st.form_submit_button("Save", type="primary"):
            with showing_errors():
                projects.rename_project(workspace(), project.id, name)
                st.rerun()


@st.dialog("Delete project")
def _delete(project: Project) -> None:
    st.markdown(literal(f"This removes “{project.name}” with its texts, codebooks, runs and cached data, for good."))
    if st.button("Delete for good", type="primary"):
        projects.delete_project(workspace(), project.id)
        forget_texts()
        let_go_of("project")
        st.switch_page(DATA_PAGE)
