"""A page of the app, run without a browser."""

from streamlit.testing.v1 import AppTest

from seedtopics.folders import web_folder

SCRIPT = """
import runpy
import streamlit as st
from seedtopics.widgets.common.components import component
from seedtopics.widgets.common.layout import whole_page
from seedtopics.widgets.common.projects import project_sidebar
# Each run of an AppTest has its own registry of components.
component.clear()
with whole_page():
    project_sidebar()
    runpy.run_path({page!r})
"""


def open_tab(page, **address):
    tab = AppTest.from_string(SCRIPT.format(page=str(web_folder() / "pages" / f"{page}.py")), default_timeout=120)
    tab.query_params.update(address)
    assert not tab.run().exception
    return tab
