"""The app's frame: its pages, its style, and how it shows text and errors."""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st

from seedtopics.errors import SeedtopicsError, describe_os_error
from seedtopics.folders import web_folder
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.reader import Table

DATA_PAGE = web_folder() / "pages" / "data.py"
DISCOVER_PAGE = web_folder() / "pages" / "discover.py"
TOPICS_PAGE = web_folder() / "pages" / "topics.py"
TEACH_PAGE = web_folder() / "pages" / "teach.py"
AUDIT_PAGE = web_folder() / "pages" / "audit.py"
TUNE_PAGE = web_folder() / "pages" / "tune.py"
EXPLORE_PAGE = web_folder() / "pages" / "explore.py"
REPORT_PAGE = web_folder() / "pages" / "report.py"
STUDY_PAGE = web_folder() / "pages" / "study.py"
# The key of Explore's tabs.
EXPLORE_VIEW = "explore view"
_WORD_JOINER = "\u2060"


def apply_style() -> None:
    assets = web_folder() / "assets"
    st.logo(str(assets / "logo.svg"), size="large", icon_image=str(assets / "icon.svg"))
    st.html(assets / "style.css")
    st.html(assets / "report" / "report.css")


def literal(text: str) -> str:
    """Make text show as typed where Streamlit renders Markdown: alerts, captions, headings and labels."""
    # Shortcodes, bare links and arrows are found after escapes are undone, so an invisible joiner breaks them.
    broken = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", _WORD_JOINER, " ".join(text.split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken)


def chip(name: str, colour: str) -> str:
    """Return HTML for a topic's name beside its colour."""
    return f'<span class="chip" style="--topic:{colour}">{html.escape(name)}</span>'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def local_time(stored: datetime) -> str:
    return stored.replace(tzinfo=UTC).astimezone().strftime("%d %b %Y, %H:%M")


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show a problem that the analyst can put right, and go on with the rest of the page."""
    try:
        yield
    except (SeedtopicsError, OSError) as error:
        show_error(error)


class _PageEndedError(Exception):
    """Nothing more is to be drawn."""


def end_page() -> NoReturn:
    """Draw no more. `st.stop` would also throw away a click in a dialog that came while the page was drawn."""
    raise _PageEndedError


@contextmanager
def whole_page() -> Iterator[None]:
    """Draw a page, which may end early or on an error."""
    with suppress(_PageEndedError), showing_errors():
        yield


def show_error(error: Exception) -> bool:
    """Show an error that the analyst can put right, and return whether it was one.

    Streamlit calls this for those in callbacks and dialogs.
    """
    if is_ours := isinstance(error, SeedtopicsError | OSError):
        st.error(literal(describe_os_error(error) if isinstance(error, OSError) else str(error)))
    return is_ours


def editable_line(name: str, facts: list[str], key: str) -> bool:
    """Draw a name with its facts, and return whether its Edit button was pressed."""
    words, button = st.columns([5, 1], gap=None, vertical_alignment="center")
    words.markdown(f"**{literal(name.strip())}**" + "".join(f" · {literal(fact)}" for fact in facts))
    return button.button("Edit", key, type="tertiary", icon=":material/edit:")


def download_button(label: str, data: Any, file_name: str, **more: Any) -> None:
    """Draw a download that does not rerun the page. `data` may be a function, which is called on a click."""
    st.download_button(label, data, file_name, icon=":material/download:", on_click="ignore", **more)


def csv_downloads(tables: Mapping[str, Table]) -> None:
    for name, table in tables.items():
        download_button(f"{name} (CSV)", write_table_bytes(table, ".csv"), f"{name.lower()}.csv")


def title_with_glossary(title: str) -> None:
    """Draw a title with the glossary beside it, for a page that speaks of precision, recall, audits or intervals."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(title, anchor=False, width="content")
        with st.popover("Glossary", type="tertiary", icon=":material/menu_book:"):
            st.markdown((web_folder() / "docs" / "glossary.md").read_text("utf-8").partition("\n")[2])


def first_go_to(page: Path, label: str, reason: str) -> NoReturn:
    """End a page whose input is missing, with a link to the step that comes first."""
    st.info(reason)
    st.page_link(page, label=label, icon=":material/arrow_back:")
    end_page()


def next_step(page: Path, label: str, address: dict[str, str] | None = None) -> None:
    """End a page with a link to the next."""
    with st.container(horizontal=True, horizontal_alignment="right"):
        arrow = ":material/arrow_forward:"
        st.page_link(page, label=f"Next: {label}", icon=arrow, icon_position="right", query_params=address)
