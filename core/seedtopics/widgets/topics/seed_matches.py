"""What each seed matches, shown before any model runs."""

import html

import pandas as pd
import streamlit as st

from seedtopics.analysis.seeds import doubt_seeds
from seedtopics.codebook.seed_index import SeedIndex, SeedMatches
from seedtopics.codebook.topics import Codebook
from seedtopics.tagging.advice import advise
from seedtopics.widgets.common.layout import chip, literal
from seedtopics.widgets.common.state import topic_colours
from seedtopics.widgets.topics.codebook_editor import marked_topics
from seedtopics.workspace.store.schema import Project

# More would push the button that tags the texts out of sight.
_MOST_UNFOLDED = 3


def seed_matches(project: Project, codebook: Codebook, index: SeedIndex, expanded: bool) -> None:
    matches = {topic.id: index.matches(topic, codebook) for topic in codebook}
    colours = topic_colours(project.id)
    with st.expander("How many texts each seed matches", expanded=expanded):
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


def seed_warnings(project: Project, codebook: Codebook, index: SeedIndex) -> None:
    marked = marked_topics(project.codebook_owner_id)
    if advice := advise(codebook, index, project.settings, marked) + doubt_seeds(index, codebook):
        st.warning("  \n".join(map(literal, advice[:_MOST_UNFOLDED])), icon=":material/search_off:")
    if folded := advice[_MOST_UNFOLDED:]:
        st.expander(f"{len(folded)} more about the seeds", type="compact").markdown("  \n".join(map(literal, folded)))


def _seed(match: SeedMatches) -> str:
    examples = html.escape("\n\n".join(match.examples) or "No text has this.")
    kind = "seed" if match.texts else "seed unmatched"
    return f'<span class="{kind}" title="{examples}">{html.escape(match.term)} <b>{match.texts:,}</b></span>'
