import shutil
from pathlib import Path

import pytest

from seedtopics import Codebook
from seedtopics.tables.reader import TableReader
from seedtopics.tables.roles import ColumnRoles
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file
from seedtopics.workspace.projects import change_settings, create_project
from seedtopics.workspace.store.database import Workspace

REVIEWS = """text,labels
The staff were rude.,service
Far too expensive.,Price
,Price
It rained all day.,
Friendly staff and a fair price.,
"""


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")


@pytest.fixture
def release():
    """What users stored with format version 1. These files are never rewritten: a new format adds a folder."""
    return Path(__file__).parent / "formats" / "1"


@pytest.fixture
def stored(release, tmp_path):
    """A copy of that workspace: a taught run, checks, a discovery, and a study with simulated ratings."""
    return Workspace(Path(shutil.copytree(release / "home", tmp_path / "stored")))


@pytest.fixture
def project(workspace):
    project = create_project(workspace, "Spring")
    table = TableReader(REVIEWS.encode(), "reviews.csv").read()
    add_file(workspace, project.id, "reviews.csv", table, ColumnRoles(text="text", labels="labels"))
    save_codebook(workspace, project.id, Codebook({"Staff": "waiter", "Price": "expensive"}))
    change_settings(workspace, project.id, preset="fast")
    return project
