"""Label study: invite people to rate topics' names, and read the results."""

import streamlit as st

from seedtopics.study.scoring import screen
from seedtopics.widgets.common.layout import DATA_PAGE, end_page, first_go_to
from seedtopics.widgets.common.projects import current_question
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.study.drafts import choose_study, edit_draft, new_study_form
from seedtopics.widgets.study.raters import exclusions, invitations, rater_table, study_progress
from seedtopics.widgets.study.results import method_results
from seedtopics.widgets.study.uses import best_names, ranker_refit
from seedtopics.workspace.label_studies.studies import list_studies, load_ratings

st.title("Label study", anchor=False)
if (project := current_question()) is None:
    first_go_to(DATA_PAGE, "Go to Data", "A study belongs to a project. Create one on the Data page first.")
st.write("Ask people to rate names for your topics, to pick the clearest or to learn which method names them best.")
if not (known := list_studies(workspace(), project.id)):
    new_study_form(project)
    end_page()

study = choose_study(project, known)
if study.state == "draft":
    edit_draft(study)
    end_page()

study_progress(study)
raters, methods, names, ranker = st.tabs(["Raters", "Results", "Best names", "Ranker"], key="part", on_change="rerun")
if raters.open:
    with raters:
        rater_table(study)
        invitations(project, study)
elif (ratings := load_ratings(workspace(), study.id)).empty:
    st.info("There is no rating to go by yet. Invite raters, or rate some yourself.")
    exclusions(study)
elif methods.open:
    with methods:
        exclusions(study)
        method_results(study.design, ratings, screen(ratings))
elif names.open:
    with names:
        best_names(study, screen(ratings))
else:
    with ranker:
        ranker_refit(project, study, screen(ratings))
