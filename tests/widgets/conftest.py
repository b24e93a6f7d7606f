import sys

import pytest


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit leaves the page in `__main__`, which a later test's child process would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
