"""The Audit page's parts: the queue, its card, what the audit shows so far, teaching, and the checks file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from seedtopics.analysis.accuracy.estimates import MEASURES, Estimates
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES, Truth
from seedtopics.checks.answers import AUDIT, TEACHING, Check, in_queue, skipped
from seedtopics.checks.file import as_in_texts, checks_csv, describe_strangers, parse_checks
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.rows.audit_frames import likely_frame
from seedtopics.text.markup import readable_line
from seedtopics.widgets.common.components import component
from seedtopics.widgets.common.corrections import past_answers
from seedtopics.widgets.common.layout import counted, download_button, literal, showing_errors
from seedtopics.widgets.common.measures import headline, means_over, show_caveats, topic_table
from seedtopics.widgets.common.settings import remembered
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.widgets.common.teaching import teaching_controls
from seedtopics.widgets.common.uploads import upload_table
from seedtopics.workspace.checks import add_check, import_checks, list_checks, take_back
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.views.check_queue import answers_about, next_row

_QUEUES = {
    AUDIT: ("Random audit", "Random texts, which measure the tagger"),
    TEACHING: ("Teaching", "Doubtful texts, which teach it most"),
}


@st.fragment
def auditing(result: RunResult) -> None:
    project_id = result.run.project_id
    checks, codebook = list_checks(workspace(), project_id), current_codebook(workspace(), project_id).codebook
    queue, suggest = _choices(project_id)
    left, right = st.columns([2, 1], gap="medium")
    with left:
        _check_card(result, codebook, checks, queue, suggest)
    truth = result.audit_truth(checks)
    estimates = result.estimates(truth)
    with right:
        _progress(truth, estimates, checks)
        if estimates.measurable.any():
            show_caveats(truth, result.run)
    st.subheader("Teach the tagger", anchor=False)
    teaching_controls(result.run, checks)
    if len(truth):
        st.subheader("The audit, by topic", anchor=False)
        topic_table(result.tags.codebook, topic_colours(project_id), (estimates, truth), {})
    past_answers(result, checks)
    _file_tools(result, codebook, checks)


def _choices(project_id: str) -> tuple[str, bool]:
    project = get_project(workspace(), project_id)
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        queue = st.radio(
            "Queue",
            list(_QUEUES),
            format_func=lambda queue: _QUEUES[queue][0],
            captions=[caption for _, caption in _QUEUES.values()],
            horizontal=True,
            label_visibility="collapsed",
            **remembered(project, "queue", AUDIT),
        )
        suggest = st.toggle(
            "Show the tagger's suggestions",
            help="People tend to accept what is suggested, so audit answers that saw any are marked as such.",
            **remembered(project, f"suggest_in_{queue}", queue != AUDIT),
        )
    return queue, suggest


def _progress(truth: Truth, estimates: Estimates, checks: list[Check]) -> None:
    audit = in_queue(checks, AUDIT)
    teaching = len(in_queue(checks, TEACHING))
    st.markdown(f"**{len(truth):,} audited** · {teaching:,} for teaching")
    if estimates.measurable.any():
        headline({measure: estimates.overall(measure) for measure in MEASURES})
        more = max(10, round(len(truth) * (estimates.growth_to_halve() - 1), -1))
        st.caption(
            f"{means_over(estimates)}, with 95% intervals. "
            f"F1's is {100 * estimates.overall('F1').width:.0f} points wide; "
            f"about {more:,.0f} more audit checks would halve that."
        )
    else:
        st.caption(
            f"Precision and recall appear once the audit has {FEWEST_POSITIVES} texts of one topic. "
            "A hundred checks give a first picture."
        )
    if skips := len(skipped(checks, AUDIT)):
        st.caption(f"Skipped in the audit: {skips:,}. Skipping the hard texts makes the tagger look better.")
    if elsewhere := len(audit) - len(truth):
        st.caption(f"Not counted, since this run lacks their text or topics: {counted(elsewhere, 'audit check')}.")


def _file_tools(result: RunResult, codebook: Codebook, checks: list[Check]) -> None:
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
        audit, teaching = (len(in_queue(read.checks, queue)) for queue in _QUEUES)
        st.write(f"It has {counted(audit, 'audit check')} and {counted(teaching, 'teaching check')}.")
        picked = audit and st.checkbox("These texts were not picked at random, so use them for teaching only")
        if st.button("Add these checks", type="primary"):
            change: dict[str, Any] = (
                {"queue": TEACHING} if picked else {"drawn_from": likely_frame(result, read.checks)}
            )
            given = [replace(check, **change) if check.queue == AUDIT else check for check in read.checks]
            import_checks(workspace(), result.run.project_id, given)
            st.rerun()


@dataclass
class _CardLog:
    """This tab's answers in one queue, by id. Undo takes back no others."""

    given: dict[int, Check] = field(default_factory=dict)
    undone: Check | None = None
    turns: int = 0

    def undo(self) -> None:
        if self.given:
            with showing_errors():
                take_back(workspace(), [max(self.given)])
                self.undone = self.given.popitem()[1]


def _check_card(result: RunResult, codebook: Codebook, checks: list[Check], queue: str, suggest: bool) -> None:
    project_id, tags = result.run.project_id, result.tags
    log: _CardLog = st.session_state.setdefault(f"log {project_id} {queue}", _CardLog())
    undone = log.undone
    again = np.flatnonzero(tags.keys == undone.key) if undone else np.empty(0)
    row = int(again[0]) if len(again) else next_row(result, checks, queue, codebook.ids)
    if row is None:
        st.success("Every text in this queue is checked or skipped.")
        st.button("Undo", on_click=log.undo, disabled=not log.given)
        return

    text, key, colours = result.texts[row], int(tags.keys[row]), topic_colours(project_id)
    columns = {id: column for column, id in enumerate(tags.codebook.ids) if suggest and tags.predicted[row, column]}
    evidence = {topic: tags.best_sentence(row, columns[topic.id]) for topic in codebook if topic.id in columns}
    # Teaching's answers were given beside the tagger's guesses, so the audit starts without them.
    earlier = in_queue((check for check in checks if check.key == key), AUDIT) if queue == AUDIT else checks
    on = dict.fromkeys(columns, True) | answers_about([*earlier, undone] if undone else earlier, key)
    turn = f"{queue} {row} {log.turns}"

    def on_answer() -> None:
        answer = st.session_state["card"]["answer"]
        log.turns += 1
        if not answer or answer["turn"] != turn:
            return
        if answer["action"] == "undo":
            log.undo()
            return
        answers, frame = answer["answers"] if answer["action"] == "save" else {}, result.file_marks
        check = Check(text, answers, queue, answer["saw_suggestions"], drawn_from=frame if queue == AUDIT else None)
        with showing_errors():
            log.given[add_check(workspace(), project_id, check)], log.undone = check, None

    data = {
        "turn": turn,
        "suggests": suggest or bool(undone and undone.key == key and undone.saw_suggestions),
        "pieces": _pieces(readable_line(text), evidence, colours),
        "context": result.context(row),
        "topics": [
            {"id": t.id, "name": t.name, "group": t.group, "about": t.description, "colour": colours[t.id]}
            | {"on": on.get(t.id, False)}
            for t in codebook
        ],
        "can_undo": bool(log.given),
    }
    component("audit_card")(key="card", data=data, on_answer_change=on_answer)


def _pieces(text: str, evidence: Mapping[Topic, str], colours: Mapping[str, str]) -> list[dict[str, str]]:
    """Cut the text where evidence begins and ends. A sentence that earned several tags has the first one's colour."""
    spans = {topic: (text.find(sentence), len(sentence)) for topic, sentence in evidence.items() if sentence in text}
    cuts = sorted({0, len(text), *(cut for start, length in spans.values() for cut in (start, start + length))})
    pieces = []
    for start, end in pairwise(cuts):
        topics = [topic for topic, (first, length) in spans.items() if first <= start < first + length]
        colour, names = colours[topics[0].id] if topics else "", ", ".join(topic.name for topic in topics)
        pieces.append({"text": text[start:end], "colour": colour, "names": names})
    return pieces
