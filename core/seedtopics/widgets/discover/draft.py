"""A drafted codebook: its topics are kept, reworded or merged, and then adopted. Each edit is saved at once."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from seedtopics.discovery.draft import SIDE_WORDS, Draft, DraftTopic
from seedtopics.errors import SeedtopicsError
from seedtopics.plots.style import percent
from seedtopics.widgets.common.layout import TOPICS_PAGE, counted, literal, showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.widgets.discover.found_topics import other_names
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.discoveries import codebook_id, edit_draft, to_adopt
from seedtopics.workspace.jobs.discovery import adopt_and_tag
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.schema import Discovery


def drafted_codebook(discovery: Discovery, draft: Draft) -> None:
    codebook = current_codebook(workspace(), discovery.project_id).codebook
    with st.container(horizontal=True, vertical_alignment="center"):
        also = " and your own" if draft.covered else ""
        st.markdown(
            f"The {counted(len(draft.kept), 'ticked topic')}{also} leave about "
            f"**{draft.share_without_topic:.0%} of the texts without a topic**.",
            width="stretch",
        )
        waiting = to_adopt(discovery, codebook)
        tags_too = not get_project(workspace(), discovery.project_id).settings.asks_chat_model
        label = f"Add {counted(len(waiting), 'topic')}{', and tag the texts' * tags_too}"
        adopts = st.button(label, type="primary", icon=":material/arrow_forward:", disabled=not waiting)
    with st.container():
        if adopts:
            with showing_errors():
                adopt_and_tag(workspace(), discovery)
                st.switch_page(TOPICS_PAGE)
        rough = "Shares are rough, since few remarks were read for each topic. Tagging counts them in full."
        st.caption(literal(" ".join([*discovery.found.notes, rough])))
    # By the drafted order, so that a row stays where it is while its group is typed.
    for topic in draft.shown:
        _Row(discovery, draft, topic, codebook_id(discovery, topic) in codebook.ids).draw()


@dataclass(frozen=True)
class _Row:
    """One topic's controls. Once it `is_added` to the codebook, it is edited there."""

    discovery: Discovery
    draft: Draft
    topic: DraftTopic
    is_added: bool

    def draw(self) -> None:
        topic = self.topic
        with st.container(border=True, gap="xsmall", key=self._key("drafted")):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.checkbox(literal(f"Keep {topic.name}"), **self._saved("keep", topic.is_kept, Draft.keeping))
                st.text_input("Name", **self._saved("name", topic.name, Draft.renaming))
                st.text_input(
                    "Group", placeholder="No group", width=170, **self._saved("group", topic.group, Draft.regrouping)
                )
                with st.popover("More", disabled=self.is_added, key=self._key("more"), on_change="rerun") as box:
                    if box.open:
                        self._more()
            hint = "A statement that is true of such a text"
            st.text_input(
                "Description", placeholder=hint, **self._saved("description", topic.description, Draft.describing)
            )
            with st.container():
                if refusal := st.session_state.pop(self._key("refusal"), None):
                    st.error(literal(refusal))
            st.html(self._about())
            for part in self.draft.parts(topic.id):
                undo = literal(f"Undo the merge with “{part.name}”")
                look: dict[str, Any] = {"type": "tertiary", "icon": ":material/undo:", "disabled": self.is_added}
                st.button(
                    undo, self._key(f"undo {part.id}"), on_click=self._edit, args=[Draft.unmerging, part.id], **look
                )

    def _about(self) -> str:
        topic = self.topic
        share = percent(self.draft.share(topic.tagged))
        facts = [*["In your topics"] * self.is_added, SIDE_WORDS[topic.side], f"{share} of texts"]
        seeds = "".join(f'<span class="seed">{html.escape(seed)}</span>' for seed in topic.seeds)
        quotes = "".join(f'<p class="example" dir="auto">“{html.escape(text)}”</p>' for text in topic.examples[:2])
        return f'<p class="example"><b>{html.escape(" · ".join(facts))}</b> {seeds}</p>{quotes}'

    def _more(self) -> None:
        id, key = self.topic.id, self._key("other")
        own = [label for label in self.discovery.labels if label.topic_id == id]
        other_names(own, self._key("names"), lambda name: self._edit(Draft.renaming, id, name))
        others = {each.id: each.name for each in self.draft.shown if each.id != id}

        def merge() -> None:
            if other := st.session_state[key]:
                self._edit(Draft.merging, id, other)

        st.session_state[key] = None
        st.selectbox("Take in another topic", list(others), None, others.__getitem__, key, on_change=merge, width=320)

    def _saved(self, part: str, stored: object, change: Callable[..., Draft]) -> dict[str, Any]:
        """Return the arguments of a widget that shows what is stored, and stores what is typed."""
        st.session_state[key := self._key(part)] = stored
        return {
            "key": key,
            "on_change": lambda: self._edit(change, self.topic.id, st.session_state[key]),
            "label_visibility": "collapsed",
            "disabled": self.is_added,
        }

    def _edit(self, change: Callable[..., Draft], *given: object) -> None:
        try:
            edit_draft(workspace(), self.discovery, lambda draft: change(draft, *given))
        except SeedtopicsError as error:
            st.session_state[self._key("refusal")] = str(error)

    def _key(self, part: str) -> str:
        return f"{part} {self.discovery.id} {self.topic.id}"
