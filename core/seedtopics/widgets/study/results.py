"""What a study's ratings say about the methods."""

import html

import pandas as pd
import streamlit as st

from seedtopics.naming.names import names_table
from seedtopics.plots.study import depth_curves
from seedtopics.study.design import Design
from seedtopics.study.files import names_frame, ratings_table, scores_table, study_topics_table
from seedtopics.study.results import FEWEST_FOR_AN_INTERVAL, by_depth, with_intervals
from seedtopics.study.scoring import DEPTHS, MEASURES, Screened, method_scores, topic_scores
from seedtopics.tables.reader import Table
from seedtopics.widgets.common.charts import show_chart
from seedtopics.widgets.common.layout import csv_downloads

_HEADERS = [f"{name}{depth}" for name in ("Top ", "nDCG-") for depth in DEPTHS]
_FIGURES = {
    "rating": "Mean rating of the top k",
    "new": "Share of new labels in the top k",
    "new_rating": "Mean rating of those new labels",
}


def method_results(design: Design, ratings: pd.DataFrame, screened: Screened) -> None:
    _screening(screened)
    labels = names_frame(design.asked_labels)
    by_topic = {id: topic.subject for id, topic in design.asked_topics.items()}
    tables = {
        "Ratings": ratings_table(ratings),
        "Labels": names_table(design.asked_labels),
        "Topics": study_topics_table(list(design.asked_topics.values())),
    }
    if screened.means.empty:
        st.info("Methods are scored on labels that have two ratings from careful raters, and there is none yet.")
    else:
        tables["Scores"] = scores_table(method_scores(labels, screened.means))
        subjects = sorted({by_topic[id] for id, _ in screened.means.index})
        if len(subjects) > 1:
            subject = st.selectbox(
                "Subject", subjects, None, lambda name: name or "(None given)", placeholder="All subjects", width=280
            )
            labels = labels if subject is None else labels[labels["topic_id"].map(by_topic) == subject]
        _scores(with_intervals(topic_scores(labels, screened.means)), design.methods)
        _figures(by_depth(labels, screened.means), design.methods)
    _downloads(tables)


def _screening(screened: Screened) -> None:
    alpha = "–" if pd.isna(screened.alpha) else f"{screened.alpha:.2f}"
    figures = {
        "raters dropped for their distractors": f"{screened.dropped_raters:,} of {screened.raters:,}",
        "labels dropped for one rating": f"{screened.dropped_labels:,} of {screened.rated_labels:,}",
        "agreement (Krippendorff's ordinal α)": alpha,
    }
    cells = "".join(f"<div><b>{value}</b>{name}</div>" for name, value in figures.items())
    st.html(f'<div class="figures wrapping">{cells}</div>')
    st.caption(
        "Each question hides a stop word among its labels. A rater who gives 1 or more to over a quarter of those is "
        "dropped. α is 1 when raters agree fully, and 0 when they agree as by chance."
    )


def _scores(scores: pd.DataFrame, methods: list[str]) -> None:
    def cell(value: float, low: float, high: float) -> str:
        interval = "" if pd.isna(low) else f"<br><small>{low:.2f} to {high:.2f}</small>"
        return f"<td>{'–' if pd.isna(value) else f'{value:.2f}'}{interval}</td>"

    by_method = {method: measures.set_index("measure").loc[MEASURES] for method, measures in scores.groupby("method")}
    rows = ""
    for method in filter(by_method.__contains__, methods):
        cells = "".join(cell(*figures) for figures in by_method[method][["value", "low", "high"]].to_numpy())
        rows += f"<tr><th>{html.escape(method)}</th>{cells}<td>{by_method[method]['topics'].max()}</td></tr>"
    headers = "".join(f"<th>{name}</th>" for name in ["Method", *_HEADERS, "Topics"])
    st.html(f'<table class="topics scores"><thead><tr>{headers}</tr></thead>{rows}</table>')
    st.caption(
        "Top k is the mean rating, from 0 to 3, of a method's first k rated labels. nDCG is 1 when they are the "
        "topic's best, in the best order. The 95% intervals resample topics, and are shown from "
        f"{FEWEST_FOR_AN_INTERVAL} topics on. Where two overlap widely, the study has not told the methods apart."
    )


def _figures(curves: pd.DataFrame, methods: list[str]) -> None:
    has_new = (curves["new"] > 0).any()
    for column, title in _FIGURES.items() if has_new else list(_FIGURES.items())[:1]:
        if curves[column].notna().any():
            st.subheader(title, anchor=False)
            figure = depth_curves(curves, column, methods, is_share=column == "new")
            show_chart(figure, f"curves {column}")
    meaning = "A new label is a generated one that is in neither its model's training set nor NETL's top ten."
    st.caption(meaning if has_new else f"No label here is marked as new, so there are no figures on those. {meaning}")


def _downloads(tables: dict[str, Table]) -> None:
    with st.container(horizontal=True):
        csv_downloads(tables)
    st.caption(
        "`seedtopics score-labels labels.csv --ratings ratings.csv --out scores.csv` gives the "
        "same scores. The files hold all subjects."
    )
