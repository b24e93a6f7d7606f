"""A project's questions, and its background variables."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from sqlalchemy import or_, select, update

from seedtopics.analysis.variables import Grouping
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import name_key
from seedtopics.tables.reader import unique_names
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.files import change_file, list_files
from seedtopics.workspace.projects import delete_project, get_project
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import CodebookVersion, DataFile, Project, Question


def list_questions(workspace: Workspace, project_id: str) -> list[Project]:
    """Return a project's questions, its own row first."""
    query = select(Project).where(or_(Project.id == project_id, Project.parent_id == project_id))
    return workspace.fetch(query.order_by(Project.parent_id.is_not(None), Project.created_at))


def question_name(workspace: Workspace, question: Project) -> str:
    """Return a question's name. The first goes by its column until it is given one."""
    return question.question.name or next((file.roles.text for file in list_files(workspace, question.id)), "Texts")


def full_name(workspace: Workspace, question_id: str) -> str:
    """Return the project's name, with the question's if it has several."""
    question = get_project(workspace, question_id)
    project, *later = list_questions(workspace, question.root_id)
    return f"{project.name}: {question_name(workspace, question)}" if later else project.name


def add_question(workspace: Workspace, project_id: str, question: Question, columns: Sequence[str]) -> Project:
    project = get_project(workspace, project_id)
    question = _checked(workspace, project_id, "", question, columns)
    settings = project.settings_json | {"gamma": 1.0, "omega": None, "thresholds": None}
    with workspace.transaction() as session:
        session.add(
            added := Project(name="", parent_id=project_id, settings_json=settings, question_json=asdict(question))
        )
        session.flush()
        session.add(CodebookVersion(project_id=added.id, topics=[]))
    _set_columns(workspace, added, columns)
    return added


def change_question(workspace: Workspace, question_id: str, question: Question, columns: Sequence[str] | None) -> None:
    """Save a question. Each file takes those of `columns` that it has. One that stops sharing topics gets a copy."""
    row, codebook = get_project(workspace, question_id), current_codebook(workspace, question_id).codebook
    question = _checked(workspace, row.root_id, row.id, question, columns)
    workspace.execute(update(Project).filter_by(id=question_id).values(question_json=asdict(question)))
    if row.question.shares_codebook and not question.shares_codebook:
        save_codebook(workspace, question_id, codebook)
    if columns is not None:
        _set_columns(workspace, row, columns)


def remove_question(workspace: Workspace, question: Project) -> None:
    """Remove a later question, with its runs, checks, topics and studies."""
    for file in list_files(workspace, question.root_id):
        set_question_columns(workspace, file, question.id, [])
    delete_project(workspace, question.id)


def set_question_columns(workspace: Workspace, file: DataFile, question_id: str, columns: Sequence[str]) -> None:
    """Set a later question's columns in one file. None at all means that it was not asked."""
    asked = {id: found for id, found in ((file.questions_json or {}) | {question_id: list(columns)}).items() if found}
    change_file(workspace, file.id, questions_json=asked)


def same_columns(headers: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Return a file's columns that have these names, whatever their case and spacing."""
    own = unique_names(headers)
    similar = {name_key(name): name for name in reversed(own)}
    return [found for column in columns if (found := column if column in own else similar.get(name_key(column)))]


def set_grouping(workspace: Workspace, project_id: str, column: str, grouping: Grouping | None) -> None:
    with workspace.transaction() as session:
        project = require_project(session, project_id)
        groupings = project.groupings | {column: grouping}
        project.groupings_json = {name: asdict(each) for name, each in groupings.items() if each}


def _set_columns(workspace: Workspace, question: Project, columns: Sequence[str]) -> None:
    for file in list_files(workspace, question.root_id):
        found = same_columns(file.headers, columns)
        if found and question.parent_id:
            set_question_columns(workspace, file, question.id, found)
        elif found:
            change_file(workspace, file.id, roles_json=asdict(replace(file.roles, text=found[0], more_text=found[1:])))


def _checked(
    workspace: Workspace, project_id: str, own_id: str, question: Question, columns: Sequence[str] | None
) -> Question:
    if columns is not None and not columns:
        raise SeedtopicsError("Choose the column that holds this question's answers.")
    name = " ".join(question.name.split()) or (columns[0] if columns else "")
    others = (question_name(workspace, each) for each in list_questions(workspace, project_id) if each.id != own_id)
    if name_key(name) in map(name_key, others):
        raise SeedtopicsError(f"There is already a question called “{name}”; choose another name.")
    if not name and own_id != project_id:
        raise SeedtopicsError("Give the question a name.")
    return replace(question, name=name, non_answers=[each.strip() for each in question.non_answers if each.strip()])
