"""The commands that move a project between machines."""

from argparse import Namespace

from seedtopics.cli.files import check_output
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder, writing
from seedtopics.tables.reader import existing
from seedtopics.workspace.projects import list_projects
from seedtopics.workspace.store.archives import read_archive, write_archive
from seedtopics.workspace.store.database import Workspace


def export_project(options: Namespace) -> None:
    check_output(options.out)
    workspace = Workspace(home_folder())
    projects = {project.name.casefold(): project for project in list_projects(workspace)}
    if (project := projects.get(" ".join(options.name.split()).casefold())) is None:
        known = ", ".join(f"“{project.name}”" for project in projects.values()) or "none"
        raise SeedtopicsError(f"There is no project “{options.name}” in {workspace.home}, which has {known}.")
    with writing(options.out) as scratch, scratch.open("wb") as file:
        write_archive(workspace, project.id, file)
    print(f"Wrote “{project.name}” to {options.out}, with all its texts.")


def import_project(options: Namespace) -> None:
    workspace = Workspace(home_folder())
    with existing(options.archive).open("rb") as file:
        project = read_archive(workspace, file, options.archive.name)
    print(f"Added “{project.name}” to the projects in {workspace.home}.")
