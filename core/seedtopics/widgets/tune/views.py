"""What the Tune page shows of a draft: its figures, plots, counts, and the texts that it moves."""

import numpy as np
import streamlit as st

from seedtopics.analysis.accuracy.estimates import MEASURES
from seedtopics.analysis.accuracy.thresholds import THRESHOLDS
from seedtopics.analysis.accuracy.truth import FEWEST_POSITIVES
from seedtopics.plots.panels import Panel, in_rows
from seedtopics.plots.tuning import backend_histograms, count_curve, f1_heat_map, measure_curves, precision_recall_curve
from seedtopics.widgets.common.layout import CHECK_PAGE, counted
from seedtopics.widgets.common.measures import headline, means_over, topic_table
from seedtopics.widgets.common.quotes import quote
from seedtopics.workspace.views.preview import Preview

_OVERALL_COLOUR = "#1f6f5c"
_MOVED_SHOWN = 15


def measured_plots(preview: Preview, column: int | None, colours: dict[str, str]) -> None:
    grid, here, truth = preview.grid, preview.here, preview.truth
    gamma, omega = shown = grid.place_of(preview.draft.point)
    measures = {measure: preview.everywhere.for_topic(measure, column) for measure in MEASURES}
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    with left:
        headline(here, column, preview.result.estimates(truth))
    right.caption(
        (f"{means_over(here)}, on" if column is None else "On") + f" {counted(len(truth), 'text')}, with 95% intervals "
        "and the change from this run. Settings picked by these figures will do a little worse on other texts."
    )
    by_gamma, by_omega = (
        {name: interval.at(*line) for name, interval in measures.items()}
        for line in ((slice(None), omega), (gamma, slice(None)))
    )
    precision, recall = (preview.swept.for_topic(measure, column).value for measure in ("Precision", "Recall"))
    colour = _colour(preview, column, colours)
    now = here.for_topic("Precision", column), here.for_topic("Recall", column)
    _show(
        {
            f"Against γ, at ω = {preview.draft.omega:g}": measure_curves("γ", grid.gammas, by_gamma, gamma),
            f"Against ω, at γ = {preview.draft.gamma:g}": measure_curves("ω", grid.omegas, by_omega, omega),
            "F1 over both": f1_heat_map(grid.gammas, grid.omegas, measures["F1"], shown),
            "As the threshold moves": precision_recall_curve(THRESHOLDS, precision, recall, now, colour),
        },
        "curves",
    )


def unmeasured_plots(preview: Preview, column: int | None, colours: dict[str, str]) -> None:
    truth = preview.truth
    if not len(truth):
        st.info("There are no labels or audit checks yet, so nothing here says how right the tags are.")
    else:
        which = "No topic has more than" if column is None else "This topic has"
        positives = int(truth.positives.max() if column is None else truth.positives[column])
        st.info(
            f"{which} {counted(positives, 'text')} to go by, which is too few to measure: it takes {FEWEST_POSITIVES}."
        )
    st.page_link(CHECK_PAGE, label="Check some texts to see precision and recall", icon=":material/fact_check:")
    grid, counts, colour = preview.grid, preview.tag_counts(column), _colour(preview, column, colours)
    gamma, omega = grid.place_of(preview.draft.point)
    _show(
        {
            "Tags against γ": count_curve("γ", grid.gammas, counts[:, omega], gamma, colour),
            "Tags against ω": count_curve("ω", grid.omegas, counts[gamma], omega, colour),
        },
        "curves",
    )


def by_topic(preview: Preview, colours: dict[str, str]) -> None:
    columns = {
        "Threshold": [f"{threshold:.2f}" for threshold in preview.thresholds],
        "Tagged": [f"{count:,}" for count in preview.tagged.sum(axis=0)],
        "Gained, lost": [f"+{len(change.gained):,}, −{len(change.lost):,}" for change in preview.changes],
    }
    measured = (preview.here, preview.truth) if len(preview.truth) else None
    topic_table(preview.result.tags.codebook, colours, measured, columns)


def moves_and_backends(preview: Preview, column: int | None, colours: dict[str, str]) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Texts that this move gains and loses**")
        _moved_texts(preview, column, colours)
    with right:
        counts = preview.grid.backends
        histograms = backend_histograms(counts.sum(axis=1) if column is None else counts[:, column])
        _show({"How the two backends score sentences": histograms}, "backends")
        st.caption(
            "ω mixes the zero-shot backend (meaning) and the seeded one (exact words) into the weak labels. "
            "Scores between the ends are what γ and thresholds can move."
        )


def _moved_texts(preview: Preview, column: int | None, colours: dict[str, str]) -> None:
    changes = [(c, change) for c, change in enumerate(preview.changes) if column in (None, c)]
    moves = {
        name: np.array([(c, place) for c, change in changes for place in getattr(change, name)]).reshape(-1, 2)
        for name in ("gained", "lost")
    }
    moves = {name: pairs for name, pairs in moves.items() if len(pairs)}
    if not moves:
        st.caption("None: these settings tag the same texts as this run. Move a slider.")
        return
    tabs = st.tabs([f"{name.capitalize()} ({len(pairs):,})" for name, pairs in moves.items()])
    for tab, pairs in zip(tabs, moves.values(), strict=True):
        quotes = []
        for c, place in np.random.default_rng(0).permutation(pairs)[:_MOVED_SHOWN]:
            topic, row = preview.result.tags.codebook.topics[c], int(preview.grid.rows[place])
            quotes.append(quote(preview.result, row, c, colours, [topic], [f"score {preview.scores[place, c]:.3f}"]))
        tab.container(height=290, border=False).html("".join(quotes))


def _colour(preview: Preview, column: int | None, colours: dict[str, str]) -> str:
    return _OVERALL_COLOUR if column is None else colours[preview.result.tags.codebook.ids[column]]


def _show(panels: dict[str, Panel], key: str) -> None:
    st.plotly_chart(in_rows(panels), key=key, config={"displayModeBar": False})
