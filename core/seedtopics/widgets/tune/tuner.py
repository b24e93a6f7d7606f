"""The Tune page's parts: the grid as it fills, the tuner that the browser redraws, and the moves that come back."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from seedtopics.analysis.accuracy.caveats import caveats
from seedtopics.analysis.accuracy.estimates import MEASURES
from seedtopics.analysis.accuracy.thresholds import THRESHOLDS
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES, Truth
from seedtopics.analysis.intervals import Interval
from seedtopics.errors import SeedtopicsError
from seedtopics.hashing import content_hash
from seedtopics.server.scripts import PLOTLY_SCRIPT
from seedtopics.tagging.tuning import Tuning
from seedtopics.widgets.common.components import Inbox
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.measures import MEANINGS, had_by, means_over
from seedtopics.widgets.common.quotes import quote
from seedtopics.widgets.common.settings import GAMMA_WORDS, OMEGA_WORDS
from seedtopics.widgets.common.state import topic_colours, workspace
from seedtopics.workspace import queue
from seedtopics.workspace.runs.grids import GRID_JOB, GridStore
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.starting import TAG_JOB
from seedtopics.workspace.runs.tuning import apply_draft, change_draft, load_draft, tuned_on
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Run
from seedtopics.workspace.views.preview import Preview

# The tuner shows their progress, and the grid's points as they come, so its page reruns at each step of theirs.
FOLLOWED_JOBS = [TAG_JOB, GRID_JOB]
_COMPONENT = "tuner"
_MOVED_SHOWN = 15
# Shares are sent as whole numbers of these parts, and what is not known as -1.
_PARTS = 100_000


def growing_grid(result: RunResult, truth: Truth) -> Preview:
    """Return the preview of as much of the grid as there is, and have the worker fit the rest."""
    run, store = result.run, GridStore(workspace(), result.run)
    job = queue.latest_job(workspace(), run.project_id, GRID_JOB)
    frame, (version, preview) = store.frame(), st.session_state.get("preview", (None, None))
    if version != (now := content_hash(run.id, store.points, frame, vars(truth))):
        st.session_state["preview"] = now, (preview := Preview(result, store, frame, truth))
    preview.catch_up()
    is_whole = frame is not None and len(preview.tallies) == len(store.points)
    # A job that failed before this tab opened, such as by closing the app, gets another try unasked.
    if not is_whole and job and job.state == "failed" and st.session_state.get("fitting") == run.id:
        st.error(literal(job.error or ""))
        st.button("Go on fitting", on_click=st.session_state.pop, args=["fitting"])
    elif not is_whole:
        with showing_errors():
            queue.submit_for_run(workspace(), run, GRID_JOB)
            st.session_state["fitting"] = run.id
    return preview


def take_moves(run: Run) -> None:
    with showing_errors():
        Inbox.of(_COMPONENT).open(partial(_take_move, workspace(), run))


def _take_move(store: Workspace, run: Run, move: dict[str, Any]) -> None:
    """Store a move as the draft. It holds the whole draft as it was on the screen, so that is what Apply applies."""
    if move["run"] == run.id:
        thresholds = {id: float(THRESHOLDS[step]) for id, step in move["steps"].items()}
        change_draft(store, run, gamma=float(move["gamma"]), omega=float(move["omega"]), thresholds=thresholds)
        if move["applies"]:
            apply_draft(store, run)
    elif move["applies"]:
        raise SeedtopicsError("A newer run has just finished; look at it, and then press Apply again.")


def tuner(preview: Preview, column: int | None) -> None:
    run, store, truth = preview.result.run, preview.store, preview.truth
    draft, colours = load_draft(workspace(), run), topic_colours(run.project_id)

    def places(draft: Tuning) -> dict[str, Any]:
        steps = preview.steps(draft).tolist()
        return {"gamma": store.gammas.index(draft.gamma), "omega": store.omegas.index(draft.omega), "steps": steps}

    topics = [
        {
            "id": topic.id,
            "name": topic.name,
            "colour": colours[topic.id],
            "scale": preview.scale[:, c].round(2).tolist(),
        }
        | {"had_by": had_by(truth, c) if len(truth) else "", "measurable": bool(truth.measurable[c])}
        for c, topic in enumerate(preview.result.tags.codebook)
    ]
    backends = preview.frame and preview.frame.backends[:, slice(None) if column is None else [column]].sum(axis=1)
    data = {
        "run": run.id,
        "script": PLOTLY_SCRIPT,
        "words": {"gamma": GAMMA_WORDS, "omega": OMEGA_WORDS, **MEANINGS},
        "axes": {"gamma": store.gammas, "omega": store.omegas},
        "fitted": np.reshape([point in preview.tallies for point in store.points], (len(store.gammas), -1)).tolist(),
        "draft": places(draft),
        "applied": places(run.settings.tuning),
        "is_tuned": tuned_on(run) != {},
        "topics": topics,
        "column": column,
        "basis": _basis(preview, column),
        "notes": _notes(preview, column),
        "moved": _moved_texts(preview, draft, column, colours),
        "backends": None if backends is None else backends.tolist(),
        "work": _work(preview),
    }
    Inbox.of(_COMPONENT).mount(data | _figures(preview, preview.steps(draft), column))


def _basis(preview: Preview, column: int | None) -> str:
    truth = preview.truth
    if preview.can_measure(column):
        on = f"{means_over(preview.result.estimates(truth))}, on" if column is None else "On"
        return f"{on} {counted(len(truth), f'{truth.source} text')}, with 95% intervals and the change from this run."
    if not len(truth):
        return "There are no labels or audit checks yet, so nothing here says how right the tags are."
    which = "No topic has more than" if column is None else "This topic has"
    positives = counted(int(truth.positives.max() if column is None else truth.positives[column]), "text")
    return f"{which} {positives} to go by, which is too few to measure: it takes {FEWEST_POSITIVES}."


def _notes(preview: Preview, column: int | None) -> list[str]:
    texts, tuned, notes = len(preview.result.texts), tuned_on(preview.result.run), []
    if preview.can_measure(column):
        # Once a run is tuned, its caveat says the same.
        if tuned == {}:
            notes.append("A setting that you pick by these texts looks better here than it will on others.")
        notes += caveats(preview.truth, tuned)
    if len(preview.rows) < texts:
        notes.append(f"Counts are of a sample of {len(preview.rows):,} of the {texts:,} texts.")
    return notes


def _work(preview: Preview) -> dict[str, Any] | None:
    """Return what the worker is doing for this page, to show beside Apply."""
    project_id, fitted, total = preview.result.run.project_id, len(preview.tallies), len(preview.store.points)
    run, grid = (queue.latest_job(workspace(), project_id, kind) for kind in (TAG_JOB, GRID_JOB))
    if run and run.active:
        return {"step": f"Making a new run: {run.step.lower()}…", "fraction": run.fraction, "blocks": True}
    if run and run.error:
        return {"step": run.error}
    if grid and grid.active and fitted < total:
        return {
            "step": f"Fitted {fitted} of {total} settings…" if fitted else f"{grid.step}…",
            "fraction": fitted / total,
        }
    return None


def _moved_texts(preview: Preview, draft: Tuning, column: int | None, colours: dict[str, str]) -> dict[str, str]:
    """Return HTML for a few of the texts that the draft gains, and a few that it loses."""
    changes = [(c, change) for c, change in enumerate(preview.changes(draft)) if column in (None, c)]
    tags, scores, moved = preview.result.tags, preview.scores(draft), {}

    def shown(c: int, place: int) -> str:
        row = preview.rows[place]
        before, after = f"{tags.scores[row, c]:.2f}", f"{scores[place, c]:.2f}"
        score = f"scores {after}" if before == after else f"score {before} → {after}"
        return quote(preview.result, row, c, colours, [tags.codebook.topics[c]], [score])

    for name in ("gained", "lost"):
        pairs = np.array([(c, place) for c, change in changes for place in getattr(change, name)])
        moved[name] = "".join(shown(*pair) for pair in np.random.default_rng(0).permutation(pairs)[:_MOVED_SHOWN])
    return moved


def _figures(preview: Preview, steps: np.ndarray, column: int | None) -> dict[str, Any]:
    """Return every figure that a slider can reach, for the browser to show without asking again.

    `table` is by (γ, ω, topic), at these thresholds. `curve` is by (γ, ω, threshold).
    So is `focus` for one topic. For all topics it is at these thresholds, and its last axis has one place.
    """
    everywhere = preview.on_axes()
    here = everywhere[..., steps, np.arange(len(steps))]
    table = {name: _whole(counts) for name, counts in preview.counts(here).items()}
    table |= {measure: _shares(preview.estimates(here).by_topic(measure)) for measure in MEASURES}
    reached = here[..., None, :] if column is None else everywhere
    counts = preview.counts(reached).items()
    focus = {name: _whole(count.sum(axis=-1) if column is None else count[..., column]) for name, count in counts}
    if not preview.can_measure(column):
        return {"table": table, "focus": focus}
    focus |= {measure: _shares(preview.estimates(reached).for_topic(measure, column)) for measure in MEASURES}
    swept, before = preview.estimates(everywhere), preview.result.estimates(preview.truth)
    included = swept.measurable if column is None else [column]
    right, wrong, missed = (count[..., included] for count in (swept.right, swept.wrong, swept.missed))
    # The curve ends where any of its topics has no tags left.
    with np.errstate(invalid="ignore"):
        curve = [_whole(_PARTS * (right / (right + errors)).mean(axis=-1)) for errors in (wrong, missed)]
    in_run = {measure: _shares(before.for_topic(measure, column))[0] for measure in MEASURES}
    return {"table": table, "focus": focus, "curve": curve, "in_run": in_run}


def _shares(interval: Interval) -> Any:
    return _whole(_PARTS * np.array(interval))


def _whole(values: np.ndarray) -> Any:
    return np.nan_to_num(values, nan=-1).round().astype(int).tolist()
