"""Why a text has its score: its words, shaded by Integrated Gradients, and the parts that are not words."""

import html

import streamlit as st

from seedtopics.checks.answers import answers_by_key
from seedtopics.codebook.topics import Codebook
from seedtopics.listing import quoted
from seedtopics.plots.style import AGAINST_COLOUR, FOR_COLOUR, translucent
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.tagging.explaining.explanation import ExplainedSentence, Explanation, to_score
from seedtopics.text.words import WORD
from seedtopics.widgets.common.layout import TOPICS_PAGE, literal, showing_errors
from seedtopics.widgets.common.state import taught_checks, workspace
from seedtopics.widgets.common.waiting import wait_for
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.jobs.model_requests import MOST_EXPLAINED_CHARACTERS, explanation_request
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.store.schema import Run

_PARTS = {
    "start": "The starting point, before any word",
    "seed": "Exact match with a seed",
    "words": "The best sentence’s words, as shaded",
    "rule": "Rule: a sentence of only seeds, numbers and emoji has just its seeds’ topics",
    "always": "Rule: it has a phrase that always earns the tag",
    "exclusion": "Rule: nothing is left without the excluded phrases",
    "others": "The text’s other sentences",
    "threshold": "The topic’s threshold",
    "remainder": "Not accounted for",
}
_OTHER_TOPICS = 8
_SMALLEST_PART = 0.005
_DARKEST = 0.65
# In log-odds. Without a floor, a text that no word moves would get strong shades too.
_LEAST_FULL_SHADE = 2.0


@st.dialog("Why this score?", width="large")
def explain_row(result: RunResult, row: int, column: int) -> None:
    tags = result.tags
    name = st.selectbox("Explain the topic", tags.codebook.names, column, key=f"explained {row} {column}", width=300)
    column, project_id = tags.codebook.names.index(name), result.run.project_id
    id, key = tags.codebook.ids[column], int(tags.keys[row])
    answer = answers_by_key(list_checks(workspace(), project_id), id).get(key)
    _explanation(result.run, result.texts[row], tags.codebook, name, answer)
    if key in answers_by_key(taught_checks(result.run), id):
        st.caption(
            f"This text taught the model that is explained here. Its score in the table, "
            f"{tags.scores[row, column]:.2f}, is from a model that did not see it."
        )
    if len(result.texts[row]) > MOST_EXPLAINED_CHARACTERS:
        st.caption(f"Only the first {MOST_EXPLAINED_CHARACTERS:,} characters are explained.")


def explain_typed(result: RunResult) -> None:
    codebook = result.tags.codebook
    with st.form("typed", border=False):
        text = st.text_area("Type or paste a text", max_chars=MOST_EXPLAINED_CHARACTERS)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox("Explain the topic", codebook.names, None, placeholder="The highest scoring", width=300)
            st.form_submit_button("Explain", type="primary")
    if text.strip():
        _explanation(result.run, text, codebook, name)
    st.page_link(TOPICS_PAGE, label="Try another wording of a description, on Topics", icon=":material/edit_note:")


def _explanation(run: Run, text: str, codebook: Codebook, name: str | None, answer: bool | None = None) -> None:
    """Draw a text's explanation. `answer` is the analyst's own, which stands whatever the score."""
    names = codebook.names_by_id
    with showing_errors():
        id = next((id for id in names if names[id] == name), None)
        explanation = Explanation.from_json(wait_for(explanation_request(workspace(), run, text, id))["json"].tobytes())
        if explanation.reply == "unread":
            st.info("The chat model gave no usable answer about this text, so it has no tags. A new run asks again.")
            return
        topic, score = literal(names[explanation.topic_id]), f"{explanation.score:.2f}"
        if answer is None:
            outcome = "enough for a tag" if round(explanation.score, 4) >= THRESHOLD else "too little for a tag"
            st.markdown(f"**{topic} scores {score}**, which is {outcome}.{_mainly(explanation)}")
        else:
            st.markdown(
                f"**{topic} is {'' if answer else 'not '}tagged: that is your answer.** The model scores it {score}."
            )
        others = sorted(names.keys() - {explanation.topic_id}, key=lambda id: -explanation.scores[id])[:_OTHER_TOPICS]
        st.caption(literal(" · ".join(f"{names[id]} {explanation.scores[id]:.2f}" for id in others)))
        if explanation.reply:
            _quoted(explanation)
            return
        words, parts = st.columns([3, 2], gap="large")
        words.html(_shaded(explanation))
        parts.html(_parts(explanation))
        if not explanation.converged:
            st.warning("The gradients did not add up to the change in the score, so take the shading as a rough guide.")
        settings = run.settings
        reads = settings.stages_used.zero_shot_backend.reads_new_texts
        reader = f" and {settings.entailment_model_used}" if reads else ""
        notes = [f"Integrated Gradients through this run's model ({settings.preset}: {settings.encoder_used}{reader})."]
        if any(sentence.is_cut for sentence in explanation.sentences):
            notes.append("The topic's excluded phrases are cut out, as they were for the model.")
        if any(sentence.words is None for sentence in explanation.sentences):
            notes.append("Sentences in grey score too low to matter, and are not shaded.")
        st.caption(literal(" ".join(notes)))


def _mainly(explanation: Explanation) -> str:
    """Say so if a seed did most for a tag, since the shading leaves that part out."""
    if explanation.score < THRESHOLD or max(explanation.parts, key=explanation.parts.__getitem__, default="") != "seed":
        return ""
    return " " + literal(f"That is mainly for matching {quoted(explanation.seeds)}, from your seeds.")


def _quoted(explanation: Explanation) -> None:
    text, quote = explanation.sentences[0].text, explanation.quote
    before, _, after = map(html.escape, text.partition(quote) if quote else (text, "", ""))
    marked = f'<mark style="background:{translucent(FOR_COLOUR, 0.3)}">{html.escape(quote)}</mark>' if quote else ""
    st.html(f'<p class="shaded" dir="auto">{before}{marked}{after}</p>')
    if explanation.reply == "no":
        said = "The chat model did not find this topic."
    elif quote:
        said = "The chat model found this topic, and quoted the marked words."
    else:
        said = "The chat model found this topic, but its quote is not in the text, so none is shown."
    st.caption(
        f"{said} There are no word attributions, since its workings are out of our reach. The score also weighs the "
        "topic's seeds, rules and threshold, and any teaching."
    )


def _shaded(explanation: Explanation) -> str:
    full = max(
        [_LEAST_FULL_SHADE, *(abs(value) for sentence in explanation.sentences for value in sentence.words or ())]
    )
    sentences = []
    for place, sentence in enumerate(explanation.sentences):
        best = "best: " if place == explanation.best else ""
        score = f"<small>{best}{to_score(sentence.log_odds):.2f}</small>" if len(explanation.sentences) > 1 else ""
        sentences.append(f'<span class="sentence">{_sentence(sentence, full)}{score}</span> ')
    legend = " ".join(_word(f"{share * full:+.1f}", share * full, full) for share in (-1, -0.5, 0.5, 1))
    return (
        f'<p class="shaded" dir="auto">{"".join(sentences)}</p>'
        f'<p class="shades">Against the topic {legend} for it, in log-odds. Hover over a word for its figure.</p>'
    )


def _sentence(sentence: ExplainedSentence, full: float) -> str:
    if sentence.words is None:
        return f'<span class="unexplained">{html.escape(sentence.text)}</span>'
    between, words = map(html.escape, WORD.split(sentence.text)), WORD.findall(sentence.text)
    shaded = [_word(word, value, full) for word, value in zip(words, sentence.words, strict=True)]
    return "".join(gap + word for gap, word in zip(between, [*shaded, ""], strict=True))


def _word(word: str, value: float, full: float) -> str:
    colour = translucent(FOR_COLOUR if value > 0 else AGAINST_COLOUR, round(_DARKEST * abs(value) / full, 3))
    kind = "word against" if value < -0.1 * full else "word"
    return f'<span class="{kind}" style="background:{colour}" title="{value:+.2f}">{html.escape(word)}</span>'


def _parts(explanation: Explanation) -> str:
    seeds = ", ".join(f"“{seed}”" for seed in explanation.seeds)
    labels = _PARTS | {"seed": f"{_PARTS['seed']}: {seeds}"}
    rows = "".join(
        f"<tr><td>{html.escape(label)}</td><td>{value:+.2f}</td></tr>"
        for part, label in labels.items()
        if abs(value := explanation.parts.get(part, 0)) >= _SMALLEST_PART
    )
    total = f"<td><b>{sum(explanation.parts.values()):+.2f}</b></td>"
    total = f"<tr><th>In all, for a score of {explanation.score:.2f} (a tag needs a total of 0)</th>{total}</tr>"
    head = "<thead><tr><th>What makes up the score</th><th>Log-odds</th></tr></thead>"
    return f'<table class="topics parts">{head}<tbody>{rows}{total}</tbody></table>'
