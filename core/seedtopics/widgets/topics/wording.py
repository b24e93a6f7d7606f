"""How to write a description, and what one does to a text."""

import html

import streamlit as st

from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.plots.style import AGAINST_COLOUR, FOR_COLOUR, percent, translucent
from seedtopics.tagging.explaining.explanation import to_score
from seedtopics.tagging.settings import Settings
from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.common.waiting import wait_for
from seedtopics.workspace.jobs.model_requests import reading_settings, wording_request
from seedtopics.workspace.store.schema import Project

_MOST_CHARACTERS, _EXAMPLES = 2000, 5
_HOW_TO = """
A description is **one short statement that is true of a text with the topic**. Balanced and Thorough ask a model
whether each likely sentence says so, and a chat model is given it too. The trial here is by our own reader.

| Write | Not |
|---|---|
| The staff were rude. | Comments about staff attitude |
| The garment runs small. | Code here if the size is wrong |
| The writer mentions parking. | Parking was or was not available |

Without one, the name and the first three seeds serve.
"""


def try_wording(project: Project, codebook: Codebook, index: SeedIndex) -> None:
    box = st.expander("Try a text, and write a good description", key=f"wording {project.id}", on_change="rerun")
    if not box.open:
        return
    advice, trial = box.columns([2, 3], gap="large")
    advice.markdown(_HOW_TO)
    with trial, showing_errors():
        topics = dict(zip(codebook.ids, codebook, strict=True))
        chosen, typed = st.columns([1, 2])
        topic = topics[chosen.selectbox("Topic to try", list(topics), format_func=lambda id: topics[id].name)]
        text = typed.text_input("A text of your own", max_chars=_MOST_CHARACTERS)
        settings = reading_settings(project.settings).for_texts(index.corpus)
        _verdicts(project, settings, topic, [*_sentences(settings, text), *_examples(topic, index)])


def _sentences(settings: Settings, text: str) -> list[str]:
    corpus = settings.corpus([text])
    return [corpus.sentences[row] for row in corpus.mention_sentences]


def _examples(topic: Topic, index: SeedIndex) -> list[str]:
    """Return sentences with the topic's seeds, from different seeds first."""
    found = [(place, example) for match in index.matches(topic) for place, example in enumerate(match.examples)]
    return list(dict.fromkeys(example for _, example in sorted(found, key=lambda each: each[0])))[:_EXAMPLES]


def _verdicts(project: Project, settings: Settings, topic: Topic, sentences: list[str]) -> None:
    if not sentences:
        st.caption("No text has this topic's seeds. Type one to try.")
        return
    request, plain = wording_request(workspace(), project.id, settings, topic, sentences), "By the name and seeds"
    columns = [plain, "With the description"] if topic.description else [plain]
    rows = "".join(
        f'<tr><td dir="auto">{html.escape(sentence)}</td>{"".join(map(_cell, verdicts[: len(columns)]))}</tr>'
        for sentence, verdicts in zip(sentences, wait_for(request)["verdicts"], strict=True)
    )
    head = "".join(f"<th>{column}</th>" for column in ["Your text, then some with its seeds", *columns])
    st.html(f'<table class="topics verdicts"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>')
    st.caption(
        "How far the reader agrees. Edit the description in the table, and these follow. A tag also weighs the "
        "seeds, so it may need less than 50%."
    )


def _cell(verdict: float) -> str:
    agreement = to_score(verdict)
    colour = translucent(FOR_COLOUR if verdict > 0 else AGAINST_COLOUR, round(0.8 * abs(agreement - 0.5), 2))
    return f'<td style="background:{colour}">{percent(agreement)}</td>'
