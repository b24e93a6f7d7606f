"""An open study's raters: inviting them, how far they have got, and whose ratings count."""

import re

import pandas as pd
import streamlit as st

from seedtopics.errors import SeedtopicsError
from seedtopics.server.address import doubt_about, raters_address
from seedtopics.server.survey import link_path
from seedtopics.widgets.common.access import has_password, password_form
from seedtopics.widgets.common.layout import counted, literal, showing_errors
from seedtopics.widgets.common.settings import remembered
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.label_studies import studies
from seedtopics.workspace.label_studies.raters import RaterProgress, count_excluded, list_raters, set_excluded
from seedtopics.workspace.label_studies.surveys import coverage
from seedtopics.workspace.store.schema import Link, Project, Study

_COLUMNS = ["Rater", "Progress", "Ratings", "In the results"]


def study_progress(study: Study) -> None:
    dealer = coverage(workspace(), study)
    labels, done = len(dealer.labels), len(dealer.labels) - dealer.lacking
    links = studies.list_links(workspace(), study.id)
    progress = f"{counted(sum(ratings for _, _, ratings in links), 'rating')} so far. "
    progress += f"{done:,} of {counted(labels, 'label')} have two ratings from careful raters."
    if study.state == "open" and done < labels:
        progress += f" The rest need {counted(dealer.surveys_needed(), 'more rater')}."
    st.progress(done / labels, progress)
    with st.container(horizontal=True):
        if study.state == "open":
            analysts_link = next(link for link, _, _ in links if link.kind == "analyst")
            st.link_button("Rate labels yourself", link_path(analysts_link), icon=":material/rate_review:")
            st.button("Refresh", icon=":material/refresh:")
            st.button(
                "Close the study", icon=":material/lock:", on_click=studies.close_study, args=[workspace(), study.id]
            )
        else:
            st.button(
                "Open it again", icon=":material/lock_open:", on_click=studies.open_study, args=[workspace(), study.id]
            )


def invitations(project: Project, study: Study) -> None:
    if study.state != "open":
        st.write("The study is closed, so its links take no more answers.")
    elif not has_password():
        st.write("A rater link needs an analyst password, which keeps raters out of every other page.")
        password_form()
    else:
        _new_links(study)
    links = [row for row in studies.list_links(workspace(), study.id) if row[0].kind != "analyst"]
    address = _raters_address(project) if links else ""
    for link, raters, ratings in links:
        who = f"{counted(raters, 'rater')}, " if link.kind == "shared" else ""
        _link_row(link, address, who + counted(ratings, "rating"))


def _new_links(study: Study) -> None:
    shared, personal = st.columns(2, gap="large")
    with shared, showing_errors():
        st.write("**One link for everybody.** Each browser that opens it counts as a rater.")
        if st.button("Make a link to share", type="primary", icon=":material/link:"):
            studies.make_link(workspace(), study.id)
    with personal, showing_errors(), st.form("personal links", clear_on_submit=True, border=False):
        st.write("**Or one for each rater,** which works on any of their devices.")
        names = st.text_input("Raters' names, with commas between them")
        if st.form_submit_button("Make personal links"):
            _tell(studies.invite(workspace(), study.id, re.split("[,;]", names)))


def _tell(invited: studies.Invited) -> None:
    for name in invited.repeated:
        st.warning(
            literal(f"“{name}” was named more than once, and has one link. For a second person, add an initial.")
        )
    for name in invited.resumed:
        st.info(literal(f"“{name}” has a new link, and goes on as the same rater. For somebody else, add an initial."))


def _raters_address(project: Project) -> str:
    """Ask for the address at which raters reach the app, and return it, or nothing if it cannot work."""
    here, port = "/".join((st.context.url or "").split("/")[:3]), st.get_option("server.port")
    typed = st.text_input(
        "The address at which raters reach this app",
        placeholder=here,
        width=460,
        **remembered(project, "raters_address", ""),
    )
    try:
        address = raters_address(typed.strip() or here, port)
    except SeedtopicsError as error:
        st.error(literal(str(error)))
        return ""
    if doubt := doubt_about(address, st.get_option("server.address"), port):
        st.warning(doubt)
    return address


def _link_row(link: Link, address: str, use: str) -> None:
    who, where, revoke = st.columns([3, 8, 1.4], vertical_alignment="center")
    who.markdown(f"**{literal(link.name or 'Shared link')}**  \n:gray[{use}]")
    if link.revoked:
        again = " Enter the name again to let them go on." if link.name else ""
        where.caption(f"Revoked. Its ratings stay.{again}")
        return
    if address:
        where.code(address + link_path(link), None, wrap_lines=True)
    else:
        where.caption("The link shows here once the address above is right.")
    with revoke.popover("Revoke", type="tertiary"):
        st.button(
            "Stop this link for good", f"revoke {link.id}", on_click=studies.revoke_link, args=[workspace(), link.id]
        )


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
