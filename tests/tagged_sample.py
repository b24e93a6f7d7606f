"""A home with the sample tagged by its subjects, and no audit. It is made once, and copied for each test."""

import os
import shutil

import pytest
from filelock import FileLock

from seedtopics.workspace import queue
from seedtopics.workspace.checks import list_checks, take_back
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import change_file, list_files
from seedtopics.workspace.jobs.worker import run_job
from seedtopics.workspace.projects import change_settings, list_projects
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.sample import untagged_sample
from seedtopics.workspace.store.database import Workspace


@pytest.fixture(scope="session")
def first_tagged_home(tmp_path_factory, codebook, sided_codebook):
    base = tmp_path_factory.getbasetemp()
    home = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "tagged sample"
    with FileLock(home.with_suffix(".lock")):
        if not home.exists():
            workspace = Workspace(home)
            project = untagged_sample(workspace)
            change_settings(workspace, project.id, preset="fast")
            take_back(workspace, range(len(list_checks(workspace, project.id)) + 1))
            save_codebook(workspace, project.id, codebook)
            ids = dict(zip(codebook.names, codebook.ids, strict=True))
            subjects = {topic.name: ids[topic.group or topic.name] for topic in sided_codebook}
            change_file(workspace, list_files(workspace, project.id)[0].id, label_topics=subjects)
            start_run(workspace, project.id)
            run_job(workspace, queue.take_next(workspace))
    return home


@pytest.fixture
def tagged_sample(first_tagged_home, tmp_path):
    """Its project. Ask for it before `workspace` or `server`, whose home it fills."""
    shutil.copytree(first_tagged_home, tmp_path / "home")
    return list_projects(Workspace(tmp_path / "home"))[0]
