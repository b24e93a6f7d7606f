"""The sample project, which ships in assets/. `make sample` builds it."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from seedtopics.analysis.queues import audit_order
from seedtopics.checks.answers import named_check
from seedtopics.checks.label_column import match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.folders import web_folder, writing
from seedtopics.progress import ignore_progress
from seedtopics.tables.reader import open_table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.text.corpus import text_keys
from seedtopics.workspace import queue
from seedtopics.workspace.checks import import_checks
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.discoveries import list_discoveries
from seedtopics.workspace.files import add_file, change_file
from seedtopics.workspace.jobs.discovery import start_discovery
from seedtopics.workspace.jobs.worker import HANDLERS
from seedtopics.workspace.label_studies.studies import create_study, discovered_design
from seedtopics.workspace.projects import create_project, list_projects
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.store.archives import read_archive, write_archive
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Project

SAMPLE_NAME = "Sample: visitor reviews"
# The first texts that Audit would ask about come answered, from the label column.
_AUDITED, _DISCOVERED = 130, 8


def open_sample(workspace: Workspace) -> Project:
    """Return the sample project. The first time, it is imported, already tagged."""
    # A double click asks twice at once.
    with FileLock(workspace.home / "sample.lock"), sample_archive().open("rb") as archive:
        found = next((project for project in list_projects(workspace) if project.name == SAMPLE_NAME), None)
        return found or read_archive(workspace, archive, "the sample")


def sample_archive() -> Path:
    return web_folder() / "assets" / "sample" / "project.zip"


def build_sample() -> None:
    """Write the sample's archive anew, with a run of the default preset, LDA's topics, and a study of their names."""
    with TemporaryDirectory() as home:
        project = untagged_sample(workspace := Workspace(Path(home)))
        start_discovery(workspace, project.id, _DISCOVERED, input="auto")
        start_run(workspace, project.id)
        while job := queue.take_next(workspace):
            HANDLERS[job.kind](workspace, job, ignore_progress)
        (discovery,) = list_discoveries(workspace, project.id)
        create_study(workspace, project.id, "Names for visitors' topics", discovered_design(discovery))
        with writing(sample_archive()) as scratch, scratch.open("wb") as archive:
            write_archive(workspace, project.id, archive)


def untagged_sample(workspace: Workspace) -> Project:
    """Create a project of the sample's texts, codebook and audit."""
    project = create_project(workspace, SAMPLE_NAME)
    folder = web_folder() / "assets" / "sample"
    codebook = Codebook.read(folder / "codebook.csv")
    roles = ColumnRoles(text="review", date="date", rating="rating", group="site", labels="labels")
    file = add_file(workspace, project.id, "reviews.csv", table := open_table(folder / "reviews.csv").read(), roles)
    label_topics = match_labels(codebook.names, codebook, {})
    change_file(workspace, file.id, synthetic=True, blank_label_is_no_topic=True, label_topics=label_topics)
    save_codebook(workspace, project.id, codebook)
    rows = table.frame.iloc[audit_order(text_keys(table.frame["review"]))[:_AUDITED]]
    audit = (named_check(text, labels, codebook) for text, labels in zip(rows["review"], rows["labels"], strict=True))
    import_checks(workspace, project.id, [replace(check, saw_suggestions=False) for check in audit])
    return project


if __name__ == "__main__":
    build_sample()
