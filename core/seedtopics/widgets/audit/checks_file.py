"""Importing and exporting a project's checks."""

from dataclasses import replace
from typing import Any

import streamlit as st

from seedtopics.checks.answers import AUDIT, TEACHING, Check, in_queue
from seedtopics.checks.file import as_in_texts, checks_csv, describe_strangers, parse_checks
from seedtopics.codebook.topics import Codebook
from seedtopics.rows.audit_frames import likely_frame
from seedtopics.widgets.common.layout import counted, download_button, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.uploads import upload_table
from seedtopics.workspace.checks import import_checks, list_checks
from seedtopics.workspace.runs.results import RunResult


def file_tools(result: RunResult, codebook: Codebook, checks: list[Check]) -> None:
    with st.container(horizontal=True):
        if st.button("Import checks", icon=":material/upload:"):
            _import(result, codebook)
        store = workspace()

        def export() -> bytes:
            present = list_checks(store, result.run.project_id)
            return checks_csv(present, codebook, result.audit_truth(present).weight_by_key)

        download_button(
            "Export checks", export, "checks.csv", mime="text/csv", disabled=not any(check.answers for check in checks)
        )


@st.dialog("Import checks", width="large")
def _import(result: RunResult, codebook: Codebook) -> None:
    upload = upload_table("A table with the columns text and labels. Join a text's topics with |.", "checks")
    if not upload:
        return
    with showing_errors():
        read = parse_checks(upload.data, upload.name, codebook, upload.overrides)
        read = replace(read, checks=as_in_texts(read.checks, result.texts))
        for note in [*read.notes, *describe_strangers(read.checks, result.tags.keys)]:
            st.warning(literal(note))
        audit, teaching = (len(in_queue(read.checks, queue)) for queue in (AUDIT, TEACHING))
        st.write(f"It has {counted(audit, 'audit check')} and {counted(teaching, 'teaching check')}.")
        picked = audit and st.checkbox("These texts were not picked at random, so use them for teaching only")
        if st.button("Add these checks", type="primary"):
            change: dict[str, Any] = (
                {"queue": TEACHING} if picked else {"drawn_from": likely_frame(result, read.checks)}
            )
            given = [replace(check, **change) if check.queue == AUDIT else check for check in read.checks]
            import_checks(workspace(), result.run.project_id, given)
            st.rerun()
