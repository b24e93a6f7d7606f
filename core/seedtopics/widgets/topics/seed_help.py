"""Help with seeds: what each matches before any run, words to add, and how the present ones do against checks."""

import html
import textwrap

import pandas as pd
import streamlit as st

from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.analysis.seeds import doubt_seeds, seed_records, suggest_seeds, words_of_missed_texts
from seedtopics.codebook.seed_index import SeedIndex, SeedMatches
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.tagging.advice import advise
from seedtopics.widgets.common.layout import AUDIT_PAGE, chip, counted, literal, showing_errors
from seedtopics.widgets.common.measures import show_caveats
from seedtopics.widgets.common.state import holding_texts, topic_colours, workspace
from seedtopics.workspace.codebooks import add_seeds
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.store.schema import Project

_MOST_UNFOLDED = 3
_SUGGESTIONS = 6
_MISSED_WORDS = 8
_EXAMPLE_CHARACTERS = 110


def seed_matches(project: Project, codebook: Codebook, index: SeedIndex) -> None:
    matches = {topic.id: index.matches(topic, codebook) for topic in codebook}
    colours = topic_colours(project.id)
    with st.expander("How many texts each seed matches"):
        rows = (
            f"<tr><th>{chip(topic.name, colours[topic.id])}</th><td>{''.join(map(_seed, matches[topic.id]))}</td></tr>"
            for topic in codebook
        )
        st.html(f'<table class="seeds">{"".join(rows)}</table>')
        names = codebook.names_by_id
        chosen = st.selectbox("Examples for", list(names), format_func=names.__getitem__, width=320)
        examples = [(match.term, sentence) for match in matches[chosen] for sentence in match.examples]
        st.dataframe(
            pd.DataFrame(examples, columns=["Seed", "Sentence"]),
            hide_index=True,
            height=min(213, 38 + 35 * max(1, len(examples))),
            column_config={
                "Seed": st.column_config.TextColumn(width=130),
                "Sentence": st.column_config.TextColumn(width=850),
            },
        )


def seed_warnings(codebook: Codebook, index: SeedIndex) -> None:
    if advice := advise(codebook, index, codebook.names) + doubt_seeds(index, codebook):
        st.warning("  \n".join(map(literal, advice[:_MOST_UNFOLDED])), icon=":material/search_off:")
    if folded := advice[_MOST_UNFOLDED:]:
        st.expander(f"{len(folded)} more about the seeds", type="compact").markdown("  \n".join(map(literal, folded)))


def _seed(match: SeedMatches) -> str:
    examples = html.escape("\n\n".join(match.examples) or "No text has this.")
    kind = "seed" if match.texts else "seed unmatched"
    return f'<span class="{kind}" title="{examples}">{html.escape(match.term)} <b>{match.texts:,}</b></span>'


def seed_help(result: RunResult, codebook: Codebook, index: SeedIndex, truth: Truth) -> None:
    """Draw one topic's suggested seeds and its seeds' record. `codebook` may have moved on since the run."""
    project_id = result.run.project_id
    topics = {topic.id: topic for topic in codebook if topic.id in result.tags.codebook.ids}
    if not topics or not len(index.sentences):
        return
    st.subheader("Improve the seeds", anchor=False)
    chosen = st.selectbox(
        "Seeds of", list(topics), format_func=lambda id: topics[id].name, key=f"seeds {project_id}", width=320
    )
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.caption("Words that are typical of this topic's tagged texts. Add those that mean the topic by themselves.")
        words = (index.sentences.language, index.size)
        suggestions = _suggestions(result.run.id, codebook.to_records(), words, result, index)[chosen]
        for suggestion in suggestions:
            _suggestion(project_id, topics[chosen], suggestion)
        if not suggestions:
            st.write("No other word stands out.")
    with right:
        _against_checks(result, codebook, topics[chosen], index, truth)


@holding_texts
@st.cache_resource(max_entries=4, show_spinner=False)
def _suggestions(
    run_id: str, topics: list[dict], words: object, _result: RunResult, _index: SeedIndex
) -> dict[str, list[SeedMatches]]:
    return suggest_seeds(_index, Codebook.from_records(topics), _result.tags.evidence_sentences(), _SUGGESTIONS)


def _suggestion(project_id: str, topic: Topic, suggestion: SeedMatches) -> None:
    (sentence,) = suggestion.examples
    found = sentence.casefold().find(suggestion.term[:4])
    start = sentence.rfind(" ", 0, max(0, found - _EXAMPLE_CHARACTERS // 2)) + 1
    line = textwrap.wrap(sentence[start:], _EXAMPLE_CHARACTERS, max_lines=1, placeholder="…")[0]
    example = f"…{line}" if start else line
    word, rest = st.columns([1, 3], vertical_alignment="center")
    with word:
        _add_button(project_id, topic, suggestion.term, suggestion.term, "suggested")
    rest.html(f'<p class="example"><b>{counted(suggestion.texts, "text")}</b> {html.escape(example)}</p>')


def _against_checks(result: RunResult, codebook: Codebook, topic: Topic, index: SeedIndex, truth: Truth) -> None:
    column = truth.topic_ids.index(topic.id)
    answers = truth.answers[:, column]
    if not (answers >= 0).any():
        st.caption("With an audit, each seed's precision shows here, and the words of the texts that were missed.")
        st.page_link(AUDIT_PAGE, label="Audit some texts", icon=":material/fact_check:")
        return
    st.caption(
        f"Of a seed's matches among {(answers >= 0).sum():,} audited or labelled texts, how many have the topic:"
    )
    cells = (
        f'<span class="seed{" unmatched" if 2 * record.right < record.matched else ""}">{html.escape(record.term)} '
        f"<b>{f'{record.right} of {record.matched}' if record.matched else 'none checked'}</b></span>"
        for record in seed_records(index, topic, truth, codebook)
    )
    st.html("".join(cells))
    missed = truth.keys[(answers == 1) & ~result.tags.predicted[truth.within(result.tags.keys)[1], column]]
    words = words_of_missed_texts(index, codebook, missed, truth.keys[answers == 0], _MISSED_WORDS)
    st.caption(
        f"The tagger missed {counted(len(missed), 'text')} with this topic. "
        + ("These words are common in them. Adding some will flatter your figures on the same texts." if words else "")
    )
    show_caveats(truth, result.run)
    with st.container(horizontal=True, gap="xsmall"):
        for word, count in words:
            _add_button(result.run.project_id, topic, word, f"{word} ({count})", "missed")


def _add_button(project_id: str, topic: Topic, word: str, label: str, key: str) -> None:
    def add() -> None:
        with showing_errors():
            add_seeds(workspace(), project_id, topic.id, [word])
            st.toast(literal(f"Added “{word}” to {topic.name}. Tag the texts again to see the effect."))

    st.button(literal(label), key=f"{key} {word}", icon=":material/add:", on_click=add)
