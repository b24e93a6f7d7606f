"""Who has rated, who has finished, and whose ratings count."""

import pandas as pd
import streamlit as st

from seedtopics.widgets.common.layout import counted, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.raters import RaterProgress, count_excluded, list_raters, set_excluded
from seedtopics.workspace.store.schema import Study, new_id

_COLUMNS = {
    "Exclude": st.column_config.CheckboxColumn(width=80, help="Leave their ratings out. Clear it to have them back."),
    "Rater": st.column_config.TextColumn(disabled=True),
    "Progress": st.column_config.TextColumn(disabled=True),
    "Ratings": st.column_config.NumberColumn(disabled=True, help="Of labels, without the distractors."),
    "In the results": st.column_config.TextColumn(disabled=True),
}


def rater_table(study: Study) -> None:
    if not (raters := list_raters(workspace(), study.id)):
        return
    dropped = sum(rater.careless and not rater.excluded for rater in raters)
    st.write(
        f"{counted(len(raters), 'rater')} started, and {sum(rater.finished for rater in raters):,} finished. "
        f"{dropped:,} dropped for their distractors, {sum(rater.excluded for rater in raters):,} excluded by you."
    )
    # An editor holds on to its edits, so a saved one gives way to a new one. Later raters only add rows.
    key = st.session_state.setdefault(f"raters of {study.id}", f"raters {new_id()}")

    def save() -> None:
        st.session_state.pop(f"raters of {study.id}", None)
        with showing_errors():
            for row, edited in st.session_state[key]["edited_rows"].items():
                set_excluded(workspace(), raters[int(row)].id, bool(edited["Exclude"]))

    frame = pd.DataFrame(map(_row, raters), columns=list(_COLUMNS))
    st.data_editor(frame, key=key, on_change=save, hide_index=True, column_config=_COLUMNS)


def exclusions(study: Study) -> None:
    if excluded := count_excluded(workspace(), study.id):
        st.caption(f"You excluded {counted(excluded, 'rater')} under Raters. Nothing here includes their ratings.")


def _row(rater: RaterProgress) -> tuple[bool, str, str, int, str]:
    who = f"{rater.name} ({rater.alias})" if rater.name else rater.alias
    topics = counted(rater.topics, "topic")
    progress = f"Finished {topics}" if rater.finished else f"{rater.finished_topics} of {topics}"
    counts = "No: excluded by you" if rater.excluded else "No: dropped for distractors" if rater.careless else "Yes"
    return rater.excluded, who, progress, rater.ratings, counts
