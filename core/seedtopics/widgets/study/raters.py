"""Who has rated, who has finished, and whose ratings count."""

import pandas as pd
import streamlit as st

from seedtopics.widgets.common.layout import counted, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.label_studies.raters import RaterProgress, count_excluded, list_raters, set_excluded
from seedtopics.workspace.store.schema import Study

_COLUMNS = ["Rater", "Progress", "Ratings", "In the results"]


def rater_table(study: Study) -> None:
    if not (raters := list_raters(workspace(), study.id)):
        return
    dropped = sum(rater.careless and not rater.excluded for rater in raters)
    st.write(
        f"{counted(len(raters), 'rater')} started, and {sum(rater.finished for rater in raters):,} finished. "
        f"{dropped:,} dropped for their distractors, {sum(rater.excluded for rater in raters):,} excluded by you."
    )
    st.dataframe(pd.DataFrame(map(_row, raters), columns=_COLUMNS), hide_index=True)
    names, key = {rater.id: _name(rater) for rater in raters}, f"excluded from {study.id}"
    st.session_state[key] = excluded = [rater.id for rater in raters if rater.excluded]

    def save() -> None:
        chosen = set(st.session_state[key])
        with showing_errors():
            for id in chosen ^ set(excluded):
                set_excluded(workspace(), id, id in chosen)

    st.multiselect(
        "Exclude these raters' ratings",
        names,
        format_func=names.__getitem__,
        key=key,
        on_change=save,
        help="Their ratings stay stored, and count again if you take them off this list.",
        placeholder="Nobody",
        width=460,
    )
    st.divider()


def exclusions(study: Study) -> None:
    if excluded := count_excluded(workspace(), study.id):
        st.caption(f"You excluded {counted(excluded, 'rater')} under Raters. The results and downloads leave them out.")


def _name(rater: RaterProgress) -> str:
    return f"{rater.name} ({rater.alias})" if rater.name else rater.alias


def _row(rater: RaterProgress) -> tuple[str, str, int, str]:
    topics = counted(rater.topics, "topic")
    progress = f"Finished {topics}" if rater.finished else f"{rater.finished_topics} of {topics}"
    counts = "No: excluded by you" if rater.excluded else "No: dropped for distractors" if rater.careless else "Yes"
    return _name(rater), progress, rater.ratings, counts
