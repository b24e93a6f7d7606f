"""The Discover page's controls: looking for topics, and training BART-TL on them."""

import streamlit as st

from seedtopics.discovery.topics import DRAFT, INPUTS, MOST_TOPICS
from seedtopics.hashing import content_hash
from seedtopics.naming.files import parse_titles
from seedtopics.naming.names import DATASETS
from seedtopics.rows.filters import NO_TOPIC, Filters
from seedtopics.tables.reader import SUFFIXES
from seedtopics.widgets.common.chat_setup import connect_chat_model
from seedtopics.widgets.common.filter_bar import filter_bar, set_filters
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.state import checked_result, untagged_rows, workspace
from seedtopics.widgets.common.waiting import job_progress
from seedtopics.workspace import discoveries, queue
from seedtopics.workspace.files import text_sources
from seedtopics.workspace.jobs.discovery import DISCOVERY_JOB, TRAINING_JOB, Subset, start_discovery, start_training
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.store.schema import DataFile, Discovery, Job, Project, Run

_METHODS = {DRAFT: "A draft of specific complaints and praise"} | dict(
    zip(
        INPUTS,
        ("LDA, as suits the texts' length", "LDA on whole texts, as in the paper", "LDA on words' neighbourhoods"),
        strict=True,
    )
)
_CHAT_HELP = "It proposes the topics from a sample of the texts, and more names for them. Our own reader counts them."
_DATASETS = dict(
    zip(DATASETS, ("All weak labels (-all)", "Retrieved names and n-grams (-ng)", "Retrieved names only"), strict=True)
)


def discovery_controls(project: Project, files: list[DataFile]) -> None:
    job, runs = queue.latest_job(workspace(), project.id, DISCOVERY_JOB), list_runs(workspace(), project.id)
    subset = _subset(project, files, runs)
    is_barred = bool(job and job.active) or bool(subset and not subset.passed.any())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("How many topics", 1, MOST_TOPICS, None, placeholder="About 20", width=170)
        box = st.container(width="content")
        with st.popover("Advanced", icon=":material/tune:"):
            seed = st.number_input(
                "Random seed", 0, 2**32 - 1, 0, help="The same seed gives the same topics and names."
            )
            input = st.radio("Method", list(_METHODS), format_func=_METHODS.__getitem__)
            if input != DRAFT:
                _titles(project)
        chats = st.toggle("Use my chat model", project.settings.asks_chat_model, help=_CHAT_HELP)
    with st.container():
        if chats and not connect_chat_model(project.id):
            is_barred = True
    label = "Draft a codebook" if input == DRAFT else "Find topics"
    clicked = box.button(label, type="primary", icon=":material/search:", disabled=is_barred)
    with st.container():
        if clicked:
            with showing_errors():
                start_discovery(workspace(), project.id, count, subset, seed, input, with_chat_model=chats)
                st.rerun()
        _status(job, "")


def _subset(project: Project, files: list[DataFile], runs: list[Run]) -> Subset | None:
    """Draw the filter. It offers topics only if the last run is of all the project's present texts."""
    sources = text_sources(files)
    run = runs[0] if runs and runs[0].sources == sources else None
    rows = checked_result(run) if run else untagged_rows(project, sources)
    if filters := filter_bar(rows, project.id, run.id if run else content_hash(project.id, sources)):
        passed = filters.passing(rows, rows.tags.tagged) & ~rows.blank
        st.markdown(f"**{counted(int(passed.sum()), 'text')}** of {(~rows.blank).sum():,}")
        return Subset(sources, passed, filters.described(rows.tags.codebook))
    with st.container():
        if len(rows.tags.codebook) and (untagged := int(rows.without_topic.sum())):
            label, wanted = f"Look in the {untagged:,} with no topic", [project.id, Filters([NO_TOPIC])]
            st.button(label, type="tertiary", icon=":material/filter_list:", on_click=set_filters, args=wanted)
    return None


def _titles(project: Project) -> None:
    path, key = discoveries.titles_path(workspace(), project.id), f"titles {project.id}"

    def store() -> None:
        if upload := st.session_state[key]:
            with showing_errors():
                discoveries.save_titles(workspace(), project.id, parse_titles(upload.getvalue(), upload.name))

    if path.is_file():
        st.button("Stop using the titles file", on_click=path.unlink, args=[True])
    else:
        st.file_uploader(
            "More candidate names, one a row, such as Wikipedia's titles", SUFFIXES, key=key, on_change=store
        )


def training_controls(discovery: Discovery) -> None:
    if discovery.inputs["settings"]["language"] != "en":
        st.caption("BART-TL, which writes names of its own, reads English only.")
        return
    job = queue.latest_job(workspace(), discovery.project_id, TRAINING_JOB)
    stopped = (
        job.arguments
        if job and job.state in ("cancelled", "failed") and job.arguments["discovery_id"] == discovery.id
        else {}
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Resume BART-TL" if stopped else "Train BART-TL"
        clicked = st.button(label, icon=":material/school:", disabled=bool(job and job.active))
        with st.popover("Training", icon=":material/tune:"):
            first = DATASETS.index(stopped.get("dataset", DATASETS[0]))
            dataset = st.selectbox("Training set", DATASETS, first, _DATASETS.__getitem__)
            base = st.text_input(
                "Model to start from", stopped.get("base") or "", placeholder="A Hugging Face name or a folder"
            )
        st.caption(
            "Optional: BART-TL learns from the topics below to write more names for them. It downloads 560 MB once "
            "(more with a GPU), and takes some minutes. You can go on working meanwhile."
        )
    with st.container():
        if clicked:
            with showing_errors():
                start_training(workspace(), discovery, dataset, base.strip() or None)
                st.rerun()
        _status(job if stopped or (job and job.active) else None, "Its names will join the others.")


def _status(job: Job | None, about: str) -> None:
    if job and job.active:
        job_progress(job.id, about)
    elif job and job.error:
        st.error(literal(job.error))
