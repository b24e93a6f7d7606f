"""The coded data file, for all of a project's files and questions, and the run's model."""

import re
from dataclasses import replace
from functools import partial

import streamlit as st

from seedtopics.analysis.findings.sentiment import Sentiments
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.excel import check_fits_excel
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.formats.spss import check_fits_spss
from seedtopics.widgets.common.layout import download_button, literal
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import in_background
from seedtopics.workspace.files import list_files, load_table
from seedtopics.workspace.jobs.model_requests import sentiment_request
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.questions import list_questions, question_name
from seedtopics.workspace.runs.stored import list_runs, model_archive, untagged_files
from seedtopics.workspace.store.schema import DataFile, Project, Run
from seedtopics.workspace.views.coded_file import CodedQuestion, codebook_table, coded_questions, coded_table

_FORMATS = {"Excel": ".xlsx", "SPSS": ".sav", "CSV": ".csv", "Parquet": ".parquet"}


def downloads(run: Run) -> None:
    st.subheader("Download", anchor=False)
    store = workspace()
    project = get_project(store, get_project(store, run.project_id).root_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write("One row a respondent, with topic names and 0/1 columns. Add:")
        scores = st.checkbox("Scores", help="`seedtopics evaluate`, `shares` and `questions` read them.")
        evidence = st.checkbox("Evidence", help="The sentence that earned each tag.")
        sentiment = st.checkbox("Sentiment", help="A model's reading of each tag, which takes a while.")
    with st.container():
        questions, files = coded_questions(store, project.id), list_files(store, project.id)
        _say_what_is_untagged(project)
        rows = sum(file.rows for file in files)
        read = [_with_sentiment(question, rows) for question in questions] if sentiment else list(questions)
        too_large = _too_large([(file.id, file.revision) for file in files], files)
    ready, stem = [question for question in read if question], "-".join(re.findall(r"\w+", project.name)) or "project"

    def coded(suffix: str) -> bytes:
        table = coded_table(store, project.id, ready, scores, evidence)
        return write_table_bytes(table, suffix, {"Codebook": codebook_table(store, ready)})

    with st.container(horizontal=True):
        for name, suffix in _FORMATS.items():
            download_button(
                f"Coded file ({name})",
                partial(coded, suffix),
                f"{stem}-coded{suffix}",
                disabled=len(ready) < len(questions) or suffix in too_large,
            )
    st.caption(
        "In CSV, a cell such as `@name` or `+44 20…` gets an apostrophe, so that no spreadsheet runs it. Excel, SPSS "
        "and Parquet keep it as it is. Excel has the codebook as a second sheet. " + " ".join(too_large.values())
    )
    with st.container(horizontal=True):
        download_button(
            "The coded file's codebook",
            lambda: write_table_bytes(codebook_table(store, questions), ".csv"),
            f"{stem}-codebook.csv",
        )
        download_button(
            "Model",
            lambda: model_archive(store, run),
            "model.zip",
            help="For another project, or `seedtopics apply`. It holds the texts' vocabulary, but none of the texts.",
        )


def _say_what_is_untagged(project: Project) -> None:
    for row in list_questions(workspace(), project.id):
        name, runs = question_name(workspace(), row), list_runs(workspace(), row.id)
        if not runs:
            st.warning(literal(f"“{name}” is not tagged yet, so the file has no results for it."))
        elif untagged := untagged_files(workspace(), runs[0]):
            st.warning(literal(f"“{name}” is not tagged in “{untagged[0].name}” yet, so its results are blank there."))


def _with_sentiment(question: CodedQuestion, rows: int) -> CodedQuestion | None:
    """Return the question with its sentiments, or None while they are being read."""
    request = sentiment_request(workspace(), question.run, rows)
    answer = in_background(
        request, literal(f"Read the sentiment {question.prefix}"), "The file waits for the sentiment."
    )
    return replace(question, sentiments=Sentiments(**answer)) if answer else None


@st.cache_data(max_entries=4, show_spinner=False)
def _too_large(versions: list[tuple[str, int]], _files: list[DataFile]) -> dict[str, str]:
    """Return why a format cannot hold the tables, by suffix."""
    reasons = {}
    for file in _files:
        table, others = load_table(workspace(), file), sum(other.rows for other in _files) - file.rows
        for suffix, check in (
            (".xlsx", partial(check_fits_excel, table)),
            (".sav", partial(check_fits_spss, table.frame)),
        ):
            try:
                check(others)
            except SeedtopicsError as error:
                reasons[suffix] = str(error)
    return reasons
