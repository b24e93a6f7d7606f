"""Widgets that keep their value with the project, and the words for γ and ω."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import streamlit as st

from seedtopics.widgets.common.layout import showing_errors
from seedtopics.widgets.common.state import workspace
from seedtopics.workspace.projects import change_settings, remember
from seedtopics.workspace.store.schema import Project

_SETTINGS_VERSION = "settings version"
GAMMA_WORDS: dict[str, Any] = {
    "label": "Give fewer, surer tags (γ)",
    "help": "Higher makes fewer wrong tags, and misses more. In the paper's terms, it follows the weak labels closely.",
}
OMEGA_WORDS: dict[str, Any] = {
    "label": "Go by meaning, not exact words (ω)",
    "help": "Higher finds more texts that use none of your seed words.",
}


def remembered(project: Project, name: str, default: object, options: Collection[object] | None = None) -> dict:
    """A widget's arguments that keep its value among the project's preferences, while that is one of `options`.

    A tab starts from the stored value, and then keeps its own whatever another tab chooses.
    """
    own = _own_preference(project, name)
    key, value = f"{name} {project.id} {own.version}", own.chosen.get(name, default)
    offered = options is None or all(choice in options for choice in (value if isinstance(value, list) else [value]))
    st.session_state[key] = value if offered else default
    return {"key": key, "on_change": lambda: own.keep(project.id, **{name: st.session_state[key]})}


def set_remembered(project: Project, name: str, value: object) -> None:
    """Choose for a `remembered` widget. It is made anew, since a rerun on its way would bring its old value back."""
    own = _own_preference(project, name)
    own.version += 1
    own.keep(project.id, **{name: value})


@dataclass
class _OwnPreference:
    """This tab's. `chosen` is empty until there has been a choice, so that the default can still change."""

    chosen: dict[str, object]
    version: int = 0

    def keep(self, project_id: str, **chosen: object) -> None:
        self.chosen = chosen
        remember(workspace(), project_id, **chosen)


def _own_preference(project: Project, name: str) -> _OwnPreference:
    stored = {name: project.preferences[name]} if name in project.preferences else {}
    return st.session_state.setdefault(f"own {name} {project.id}", _OwnPreference(stored))


def reload_settings() -> None:
    """After they were changed by other means than their widgets, whose old values may still be on their way."""
    st.session_state[_SETTINGS_VERSION] = st.session_state.get(_SETTINGS_VERSION, 0) + 1


def stored_setting(project: Project, name: str, shown: object, question_ids: Collection[str] = ()) -> dict[str, Any]:
    """Arguments that make a widget save its value as one of the project's settings, or of all these questions'.

    `shown` is the stored value, which the widget follows when another tab changes it.
    """
    key = f"{name} {project.id} {st.session_state.get(_SETTINGS_VERSION, 0)}"
    st.session_state[key] = shown

    def save() -> None:
        value = st.session_state[key]
        with showing_errors():
            for id in question_ids or [project.id]:
                change_settings(workspace(), id, **{name: (value.strip() or None) if isinstance(value, str) else value})

    return {"key": key, "on_change": save}
