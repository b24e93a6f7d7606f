"""A weighted survey of two questions, in waves."""

import io
import shutil

import pandas as pd
import pytest
from working import finish

from seedtopics import Codebook, Topic
from seedtopics.tables.reader import TableReader
from seedtopics.tables.roles import ColumnRoles
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file, list_files
from seedtopics.workspace.projects import change_settings, create_project, list_projects
from seedtopics.workspace.questions import add_question, list_questions
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Question
from seedtopics.workspace.waves import choices_for

JANUARY = """id,liked,disliked,country,region,nps,weight
001,The waiter was lovely.,Far too expensive.,England,North,10,3.0
002,Our waiter was so kind.,No Negative,Wales,North,9,1.0
003,Not expensive at all.,no negative.,USA,South,7,0.5
004,,The waiter was rude.,France,South,0,0.5
005,It was sunny all day.,,Peru,South,6,1.0
006,Friendly staff and a fair price.,It rained all day.,,North,8,2.0
"""
FEBRUARY = """id,liked,disliked,country,region,nps,weight
007,A helpful waiter.,The price is too high.,USA,North,9,1.5
008,A good price.,No Negative,England,South,3,0.5
"""
TOPICS = Codebook([Topic("Staff", "waiter", group="People"), Topic("Price", "expensive")])


def frame_of(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def table_of_csv(text):
    return TableReader(text.encode(), "wave.csv").read()


def add_wave(workspace, project, name, text):
    """With the choices that it inherits."""
    table = table_of_csv(text)
    roles, asked = choices_for(table, list_files(workspace, project.id))
    return add_file(workspace, project.id, name, table, roles, questions_json=asked)


@pytest.fixture(scope="session")
def january_home(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("january"))
    project, roles = (
        create_project(workspace, "Guests"),
        ColumnRoles("liked", rating="nps", group="country", weight="weight", id="id"),
    )
    add_file(workspace, project.id, "january.csv", TableReader(JANUARY.encode(), "j.csv").read(), roles)
    save_codebook(workspace, project.id, TOPICS)
    change_settings(workspace, project.id, preset="fast")
    second = add_question(workspace, project.id, Question("", ["No Negative"], shares_codebook=True), ["disliked"])
    for question in (project, second):
        start_run(workspace, question.id)
        finish(workspace, question)
    workspace.engine.dispose()
    return workspace.home


@pytest.fixture
def guests(january_home, tmp_path):
    """The workspace and both questions, with January tagged."""
    workspace = Workspace(shutil.copytree(january_home, tmp_path / "guests"))
    return workspace, *list_questions(workspace, list_projects(workspace)[0].id)
