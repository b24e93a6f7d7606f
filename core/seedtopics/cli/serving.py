"""The commands about the app: starting it, setting its password, and moving its projects between machines."""

import runpy
import sys
from argparse import Namespace
from getpass import getpass

from seedtopics.cli.files import check_output
from seedtopics.cli.terminal import note
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder, web_folder, writing
from seedtopics.server.gate import is_loopback
from seedtopics.tables.reader import existing
from seedtopics.workspace.label_studies.studies import has_live_links
from seedtopics.workspace.password import HOW_TO_SET, remove_password, set_password, stored_password
from seedtopics.workspace.projects import list_projects
from seedtopics.workspace.store.archives import read_archive, write_archive
from seedtopics.workspace.store.database import Workspace


def app(options: Namespace) -> None:
    if options.port is not None and not 0 < options.port < 65536:
        raise SeedtopicsError(f"There is no port {options.port}; choose one from 1 to 65535.")
    if not is_loopback(options.host):
        if stored_password(home_folder()) is None:
            raise SeedtopicsError(f"Listening on “{options.host}” needs an analyst password; first {HOW_TO_SET}.")
        note("Other machines can reach the app, without encryption unless it is behind HTTPS; see docs/label-study.md.")
    sys.argv = ["streamlit", "run", str(web_folder() / "app.py"), f"--server.address={options.host}"]
    # Without an address to print, Streamlit would ask an outside service for this machine's.
    sys.argv += ["--browser.serverAddress=localhost"] if options.host in ("0.0.0.0", "::") else []
    sys.argv += [f"--server.port={options.port}"] if options.port else []
    sys.argv += ["--server.headless=true"] if options.no_browser else []
    runpy.run_module("streamlit", run_name="__main__")


def password(options: Namespace) -> None:
    workspace = Workspace(home_folder())
    if options.remove:
        if has_live_links(workspace):
            raise SeedtopicsError("Raters' links need the password; close their studies or revoke the links first.")
        remove_password(workspace.home)
        print(f"The app in {workspace.home} has no password now, and serves this machine only.")
        return
    if sys.stdin.isatty():
        typed, again = getpass("New password: "), getpass("The same again: ")
    else:
        typed = again = sys.stdin.readline().rstrip("\r\n")
    set_password(workspace.home, typed, again)
    print(f"The password is set for the app in {workspace.home}. It holds at once, and everybody must sign in again.")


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
