"""Every run so far, and any two compared."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import streamlit as st

from seedtopics.analysis.accuracy.caveats import caveats
from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.changes import compare_tags, describe_edits
from seedtopics.checks.answers import locate
from seedtopics.hashing import content_hash
from seedtopics.plots.style import points_range
from seedtopics.tagging.presets import preset_title
from seedtopics.widgets.common.layout import counted, download_button, literal, local_time, showing_errors
from seedtopics.widgets.common.state import taught_checks, workspace
from seedtopics.widgets.topics.settings import STAGE_WORDS
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.runs.starting import is_running
from seedtopics.workspace.runs.stored import delete_run, load_tags, model_archive
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.store.schema import Run

_SETTING_NAMES = {"gamma": "γ", "omega": "ω", "entailment_model": "entailment model"}


def run_history(runs: list[Run], truth: Truth) -> None:
    """Draw the runs' figures, a comparison of two, and the controls for earlier ones. `runs` has the latest first."""
    box = st.expander(f"History: {counted(len(runs), 'run')}", key=f"history {runs[0].project_id}", on_change="rerun")
    if not box.open:
        return
    numbered = dict(zip(range(len(runs), 0, -1), runs, strict=True))
    with box, showing_errors():
        _figures(numbered, truth)
    if len(runs) > 1:
        with box:
            _old_runs(dict(list(numbered.items())[1:]))


def _figures(numbered: dict[int, Run], truth: Truth) -> None:
    runs = numbered.values()
    st.dataframe(pd.DataFrame([_summary(number, run, truth) for number, run in numbered.items()]), hide_index=True)
    if len(truth):
        notes = [f"F1 is on the same {counted(len(truth), 'text')} for every run, with its 95% interval."]
        if any(tuned_on(run) != {} for run in runs):
            notes.append("A tuned run's settings were chosen on such figures, which flatters them.")
        st.caption(" ".join([*notes, *caveats(truth, {})]))
    if len(runs) > 1:
        with st.container(horizontal=True):
            before, after = (
                numbered[st.selectbox(label, list(numbered), index, "Run {}".format, width=160)]
                for label, index in (("Compare", 1), ("with", 0))
            )
        _compare(before, after, truth)


def _old_runs(numbered: dict[int, Run]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Earlier runs", list(numbered), format_func="Run {}".format, width=320)
        store = workspace()
        download_button(
            "Its model", lambda: model_archive(store, numbered[chosen[0]]), "model.zip", disabled=len(chosen) != 1
        )
        deletes = st.button("Delete for good", disabled=not chosen, help="Their tags and models. Your checks stay.")
    if deletes and is_running(store, numbered[chosen[0]].project_id):
        st.error("A run is under way; wait for it or cancel it first.")
    elif deletes:
        for number in chosen:
            delete_run(store, numbered[number])
        st.rerun()


def describe_differences(before: Run, after: Run) -> list[str]:
    """Return a phrase for each edit to the topics, settings, texts or teaching."""
    old_topics, new_topics = (get_codebook(workspace(), run.codebook_id) for run in (before, after))
    old, new = asdict(before.settings), asdict(after.settings)
    # A new preset brings its own models and stages, which need no list.
    same_preset = old["preset"] == new["preset"]
    names = ["preset", "gamma", "omega", "seed", "language", *(["encoder", "entailment_model"] if same_preset else [])]
    changes = [(_SETTING_NAMES.get(name, name), old[name], new[name]) for name in names]
    for name, (label, words) in STAGE_WORDS.items() if same_preset else ():
        was, now = (getattr(run.settings.stages_used, name) for run in (before, after))
        changes.append((label, words.get(was, was), words.get(now, now)))
    edits = describe_edits(old_topics, new_topics)
    edits += [f"{name} from {was} to {now}" for name, was, now in changes if was != now and None not in (was, now)]
    for topic in new_topics:
        if rise := after.settings.tuning.threshold(topic.id) - before.settings.tuning.threshold(topic.id):
            edits.append(f"{topic.name} threshold {'raised' if rise > 0 else 'lowered'}")
    if before.check_set_id != after.check_set_id:
        edits.append(f"taught with {counted(len(taught_checks(after)), 'text')}, not {len(taught_checks(before)):,}")
    if before.sources != after.sources:
        edits.append("other texts")
    return edits


def _summary(number: int, run: Run, truth: Truth) -> dict[str, object]:
    settings, codebook = run.settings, get_codebook(workspace(), run.codebook_id)
    row: dict[str, object] = {"Run": number, "When": local_time(run.created_at)}
    if len(truth):
        estimates = _estimates(run, truth)
        f1, measured = estimates.overall("F1"), estimates.measurable.sum()
        interval = points_range(float(f1.low), float(f1.high))
        row["F1"] = f"{f1.value:.1%} ({interval}){_tuned_mark(run)}" if measured else "too few checks"
        row["Topics measured"] = f"{measured} of {len(codebook)}"
    return row | {
        "Settings": f"{preset_title(settings.preset)}, γ {settings.gamma:g}, ω {settings.omega_used:g}"
        + (", own thresholds" if settings.thresholds else ""),
        "Files": len(run.sources),
        "Taught with": len(taught_checks(run)),
        "Codebook": "; ".join(f"{topic.name} ({', '.join(topic.seeds)})" for topic in codebook),
    }


def _tuned_mark(run: Run) -> str:
    if (texts := tuned_on(run)) is None:
        return ", possibly tuned"
    return ", tuned" if texts else ""


def _compare(before: Run, after: Run, truth: Truth) -> None:
    st.caption(literal(f"Differences: {'; '.join(describe_differences(before, after)) or 'none'}."))
    old, new = (load_tags(workspace(), run) for run in (before, after))
    places = locate(new.keys, old.keys)
    changes = compare_tags(old.codebook, old.tagged[places[places >= 0]], new.codebook, new.tagged[places >= 0])
    table = pd.DataFrame(
        [(change.topic.name, len(change.gained), len(change.lost)) for change in changes],
        columns=["Topic", "Texts gained", "Texts lost"],
    )
    names = f"F1 before{_tuned_mark(before)}", f"F1 after{_tuned_mark(after)}"
    for name, run, tags in zip(names, (before, after), (old, new), strict=True) if len(truth) else ():
        estimates = _estimates(run, truth)
        f1 = np.where(estimates.measurable, estimates.by_topic("F1").value, np.nan)
        table[name] = pd.Series(f1, tags.codebook.ids).reindex([change.topic.id for change in changes]).to_numpy()
    percent = st.column_config.NumberColumn(format="percent", step=0.01)
    st.dataframe(table, hide_index=True, column_config=dict.fromkeys(names, percent), placeholder="–")


@st.cache_resource(
    max_entries=200, show_spinner=False, hash_funcs={Run: lambda run: run.id, Truth: lambda t: content_hash(vars(t))}
)
def _estimates(run: Run, truth: Truth) -> Estimates:
    tags = load_tags(workspace(), run)
    truth, rows = truth.about(tags.codebook.ids).within(tags.keys)
    return Estimates.of(truth, tags.predicted[rows])
