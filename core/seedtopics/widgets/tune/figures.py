"""Every figure that a slider can reach, for the browser to show without asking again."""

from typing import Any

import numpy as np

from seedtopics.analysis.accuracy.estimates import MEASURES
from seedtopics.analysis.intervals import Interval
from seedtopics.workspace.views.preview import Preview

# Shares are sent as whole numbers of these parts, and what is not known as -1.
_PARTS = 100_000


def figures(preview: Preview, steps: np.ndarray, column: int | None) -> dict[str, Any]:
    """`table` is by (γ, ω, topic), at these thresholds. `curve` is by (γ, ω, threshold).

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
