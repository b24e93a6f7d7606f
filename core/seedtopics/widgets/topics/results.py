"""The latest run: counts, examples, what changed, and agreement with labels."""

from contextlib import suppress

import numpy as np
import pandas as pd
import streamlit as st

from seedtopics.analysis.accuracy.caveats import tuning_caveat
from seedtopics.analysis.accuracy.metrics import macro_average
from seedtopics.analysis.changes import TopicChange, compare_tags
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.analysis.seeds import coinciding_topics
from seedtopics.checks.answers import Check
from seedtopics.codebook.no_topic import no_topic_label
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.plots.counts import GroupBar, Size, topic_bars
from seedtopics.report.origin import SYNTHETIC_NOTE
from seedtopics.rows.filters import Filters, stub_keys
from seedtopics.tagging.presets import preset_title
from seedtopics.widgets.common.charts import show_chart
from seedtopics.widgets.common.corrections import fix_tags
from seedtopics.widgets.common.explanation import explain_row
from seedtopics.widgets.common.layout import (
    EXPLORE_PAGE,
    EXPLORE_VIEW,
    STUDY_PAGE,
    TUNE_PAGE,
    counted,
    literal,
    local_time,
)
from seedtopics.widgets.common.next_steps import step_after
from seedtopics.widgets.common.quotes import quote
from seedtopics.widgets.common.state import checked_result, run_result, topic_colours, workspace
from seedtopics.widgets.topics.downloads import downloads
from seedtopics.widgets.topics.history import describe_differences, run_history
from seedtopics.widgets.topics.reasons import reasons_inside
from seedtopics.widgets.topics.seed_help import seed_help
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.runs.inputs import has_new_reader
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.stored import list_models
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.store.schema import Run
from seedtopics.workspace.views.audit import answers_about

_MOST_UNFOLDED = 26
# Each adds to the time that the browser takes over every click. The chart's bars lead to all of them.
_EXAMPLES_SHOWN = 10


def run_results(runs: list[Run], codebook: Codebook, index: SeedIndex) -> None:
    """Draw the latest run's results. `codebook` is the present one."""
    result = run_result(runs[0])
    has_its_texts = len(runs) > 1 and runs[1].sources == runs[0].sources[: len(runs[1].sources)]
    previous, changes = None, []
    # A damaged run must not hide the one that replaced it. History names it.
    with suppress(SeedtopicsError):
        previous = run_result(runs[1]) if has_its_texts else None
    if previous:
        before, after = previous.tags, result.tags
        changes = compare_tags(before.codebook, before.tagged, after.codebook, after.tagged[: len(before.keys)])
    colours = topic_colours(result.run.project_id)

    checks = list_checks(workspace(), result.run.project_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        if any(file.synthetic for file in result.files):
            _tour()
        else:
            step_after("topics", result, checks)
    left, right = st.columns(2, gap="large")
    with left:
        _counts(checked_result(result.run), colours, len(result.audit_truth(checks)) >= FEWEST_CHECKS)
    with right:
        _example_texts(result, changes, colours)
    with st.container():
        if coinciding := coinciding_topics(result.tags.codebook, result.tags.tagged, result.run.settings.preset):
            st.warning("  \n".join(map(literal, coinciding)), icon=":material/join:")
        if previous:
            _changes(previous, result, changes)
        _against_labels(result)
    truth = max(result.audit_truth(checks), result.label_truth, key=len)
    run_history(list_models(workspace(), result.run.project_id), truth)
    with st.container():
        if len(codebook):
            seed_help(result, codebook, index, truth)
    downloads(result.run)


def _tour() -> None:
    st.caption("Synthetic texts. Try:", width="content", help=SYNTHETIC_NOTE)
    st.page_link(TUNE_PAGE, label="Tuning γ and ω", icon=":material/tune:")
    if st.button("The map", type="tertiary", icon=":material/scatter_plot:"):
        st.session_state[EXPLORE_VIEW] = "Map"
        st.switch_page(EXPLORE_PAGE)
    st.page_link(STUDY_PAGE, label="A label study", icon=":material/how_to_vote:")


def _counts(result: RunResult, colours: dict[str, str], is_audited: bool) -> None:
    base = result.base
    codebook, settings, total = result.tags.codebook, result.run.settings, base.size

    def size(has: np.ndarray) -> Size:
        return Size(int(has[base.members].sum()), float(np.nan_to_num(base.counted(has).value)))

    opened = _open_groups(codebook, result.run.project_id)
    groups = [
        GroupBar(group, size(result.tags.grouped[group]), columns, group in opened)
        for group, columns in codebook.groups.items()
    ]
    sizes, shades = list(map(size, result.tags.tagged.T)), [colours[id] for id in codebook.ids]
    figure = topic_bars(codebook.names, sizes, shades, size(result.without_topic), groups)
    if result.weights_problem:
        st.warning(literal(f"These shares are not weighted. {result.weights_problem}"))
    st.caption("Tags, mistakes included." + " Report has the corrected shares." * is_audited)
    show_chart(figure, "counts", result.run.project_id, [Filters([key]).address() for key in stub_keys(codebook)])
    blank, left_out = int(result.left_empty.sum()), ""
    if result.weight_column:
        left_out = f", weighted by {literal(result.weight_column)} (effective size {base.effective_size:,.0f})"
    if result.non_answers.any():
        non_answers = counted(result.non_answers.sum(), "non-answer")
        left_out += f", {'with' if result.counts_non_answers else 'without'} {non_answers}"
    if blank:
        left_out += f", leaving out {blank:,} blank"
    if unread := len(result.tags.unread_rows):
        left_out += f", without {unread:,} that got no usable answer from the chat model"
    once = ", and counts once in a group" if groups else ""
    st.caption(
        f"Shares of {counted(total, 'text')}{left_out}. A text can have several topics{once}. Your own answers "
        "take the place of the model's. Click a bar for its texts.  \n"
        f"{preset_title(settings.preset)}, γ {settings.gamma:g}, "
        f"ω {settings.omega_used:g} · "
        f"{local_time(result.run.created_at)} · took {result.run.seconds:.0f} s"
    )


def _open_groups(codebook: Codebook, project_id: str) -> list[str]:
    if not (groups := list(codebook.groups)):
        return []
    return st.pills(
        "Show the topics of",
        groups,
        selection_mode="multi",
        default=groups if len(codebook) <= _MOST_UNFOLDED else [],
        format_func=literal,
        wrap=True,
        key=f"open groups {project_id} {groups}",
    )


def _changes(previous: RunResult, result: RunResult, changes: list[TopicChange]) -> None:
    st.subheader("What the last edit changed", anchor=False)
    edits = describe_differences(previous.run, result.run)
    st.caption(literal(f"Since the run before: {'; '.join(edits) or 'no edit'}."))
    if has_new_reader(previous.run, result.run):
        st.info(
            "This run has another reader than the one before, so tags have changed in topics that you did not edit. "
            "A new version of seedtopics, or texts in other languages, can bring one. The earlier run keeps its own."
        )
    moved = [(c.topic.name, len(c.gained), len(c.lost)) for c in changes if len(c.gained) or len(c.lost)]
    if not moved:
        st.write("Every text has the same tags as before.")
        return
    moved.sort(key=lambda row: -row[1] - row[2])
    st.dataframe(pd.DataFrame(moved, columns=["Topic", "Texts gained", "Texts lost"]), hide_index=True, width=560)
    st.caption("To read them, choose the topic under Example texts, and then Gained or Lost.")


def _against_labels(result: RunResult) -> None:
    if (measured := result.against_labels()) is None:
        return
    (scores, texts), tuned = measured, tuning_caveat(tuned_on(result.run))
    mean = f"mean F1 {macro_average(scores)['f1']:.0%} on {counted(texts, 'text')}{', tuned' if tuned else ''}"
    with st.expander(f"Against the label column: {mean}"):
        shares = {
            name: st.column_config.NumberColumn(name.capitalize(), format="percent", step=0.01)
            for name in ("precision", "recall", "f1")
        }
        names = {"topic": "Topic", "labelled": "Texts labelled", "tagged": "Texts tagged"}
        st.dataframe(scores, hide_index=True, column_config={**shares, **names}, placeholder="no labels")
        st.caption(
            "Precision is the share of tags that the labels agree with; recall is the share of labels that were "
            "tagged. The tagger never reads the labels, but seeds tuned against this table will flatter it. "
            + " ".join(tuned)
        )
        if any(file.synthetic for file in result.files):
            st.caption("The sample's topics are model-labelled, so these figures say little about real reviews.")


def _example_texts(result: RunResult, changes: list[TopicChange], colours: dict[str, str]) -> None:
    codebook = result.tags.codebook
    deleted = {change.topic.id: change for change in changes if change.topic.id not in codebook.ids}
    names = codebook.names_by_id | {id: f"{change.topic.name} (deleted)" for id, change in deleted.items()}
    names[""] = no_topic_label(codebook.names)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic_id = st.selectbox(
            "Example texts", list(names), format_func=names.__getitem__, key=f"examples {result.run.project_id}"
        )
        if topic_id in deleted:
            column, rows = None, deleted[topic_id].lost
        elif topic_id:
            column = codebook.ids.index(topic_id)
            selections = _selections(result, column, next((c for c in changes if c.topic.id == topic_id), None))
            rows = selections[st.selectbox("Which", list(selections), width=170)]
        else:
            column, rows = None, np.flatnonzero(result.without_topic)
    with st.container(gap="xsmall"):
        if column is not None:
            reasons_inside(checked_result(result.run), topic_id)
    with st.container(height=min(max(320, 38 * len(codebook) - 20), 720), border=False, gap="xsmall"):
        if len(rows):
            checks = list_checks(workspace(), result.run.project_id)
            for row in rows[:_EXAMPLES_SHOWN]:
                _example(result, int(row), column, colours, checks)
        else:
            st.caption("There are none.")


def _selections(result: RunResult, column: int, change: TopicChange | None) -> dict[str, np.ndarray]:
    ranked = np.argsort(-result.tags.scores[:, column], kind="stable")
    tagged = result.tags.tagged[ranked, column]
    selections = {
        # A fair sample comes first: the surest texts flatter any tagger.
        "A random few": np.random.default_rng(0).permutation(np.flatnonzero(result.tags.tagged[:, column])),
        "Surest": ranked[tagged],
        "Only just tagged": ranked[tagged][::-1],
        "Nearly tagged": ranked[~tagged & (result.tags.best_sentences[ranked, column] >= 0)],
    }
    return selections | ({"Gained": change.gained, "Lost": change.lost} if change else {})


def _example(result: RunResult, row: int, column: int | None, colours: dict[str, str], checks: list[Check]) -> None:
    tags = result.tags
    answers = answers_about(checks, int(tags.keys[row]))
    topics = [topic for topic, has in zip(tags.codebook, tags.tagged[row], strict=True) if answers.get(topic.id, has)]
    details = ["checked"] if answers else []
    details += [] if column is None else [f"score {tags.scores[row, column]:.2f}"]
    details += filter(None, [result.context(row)])
    text, action = st.columns([6, 1], gap="xsmall")
    text.html(quote(result, row, column, colours, topics, details))
    actions = action.container(gap=None)
    if column is not None and actions.button("Why?", type="tertiary", key=f"why {row}"):
        explain_row(result, row, column)
    if actions.button("Change", type="tertiary", key=f"fix {row}"):
        known = [id for id, yes in answers.items() if yes and id not in tags.codebook.ids]
        fix_tags(result.run.project_id, result.texts[row], [*(topic.id for topic in topics), *known])
