"""The sample project, which ships in assets/."""

from dataclasses import replace

from filelock import FileLock

from seedtopics.analysis.queues import audit_order
from seedtopics.checks.answers import named_check
from seedtopics.checks.label_column import match_labels
from seedtopics.codebook.topics import Codebook
from seedtopics.folders import web_folder
from seedtopics.tables.reader import open_table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.text.corpus import text_keys
from seedtopics.workspace.checks import import_checks
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file, change_file, list_files
from seedtopics.workspace.projects import change_settings, create_project, list_projects
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Project

SAMPLE_NAME = "Sample: visitor reviews"
# The first texts that Audit would ask about come answered, from the label column.
_AUDITED = 130


def open_sample(workspace: Workspace) -> Project:
    """Return the sample project. The first time, it is created and its run is queued."""
    # A double click asks twice at once.
    with FileLock(workspace.home / "sample.lock"):
        found = next((project for project in list_projects(workspace) if project.name == SAMPLE_NAME), None)
        project = found or create_project(workspace, SAMPLE_NAME)
        return project if list_files(workspace, project.id) else _fill(workspace, project)


def _fill(workspace: Workspace, project: Project) -> Project:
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
    change_settings(workspace, project.id, preset="fast")
    start_run(workspace, project.id)
    return project
