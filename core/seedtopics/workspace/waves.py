"""The earlier files' choices that a later file of the same survey takes."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from itertools import chain
from typing import Any, NamedTuple

from seedtopics.tables.reader import Table, unique_names
from seedtopics.tables.roles import OPTIONAL_ROLES, ColumnRoles, guess_roles, inherited_roles
from seedtopics.workspace.files import change_file, load_table
from seedtopics.workspace.questions import same_columns
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile


class Choices(NamedTuple):
    """A file's choices. `asked` has the later questions' columns, by id."""

    roles: ColumnRoles
    asked: dict[str, list[str]]


def choices_for(table: Table, earlier: Sequence[DataFile]) -> Choices:
    """Return the earlier files' choices, for the table's columns of the same names."""
    if not earlier:
        return Choices(guess_roles(table), {})
    roles, before = _chosen(earlier)
    asked = {id: found for id, columns in before.items() if (found := same_columns(list(table.frame), columns))}
    inherited = inherited_roles(table, roles, [column for columns in asked.values() for column in columns])
    return Choices(replace(inherited, id=inherited.id or guess_roles(table).id), asked)


def _chosen(files: Sequence[DataFile]) -> Choices:
    """Return the latest file's choices, except where it lacks a column that one before it had."""
    roles, asked = files[0].roles, files[0].questions_json or {}
    for file in files[1:]:
        lacked: dict[str, Any] = {
            role: column
            for role in OPTIONAL_ROLES
            if (column := getattr(roles, role))
            and not (getattr(file.roles, role) or same_columns(file.headers, [column]))
        }
        roles = replace(file.roles, **lacked, corrections=roles.corrections | file.roles.corrections)
        asked = asked | (file.questions_json or {})
    return Choices(roles, asked)


def missing_columns(table: Table, earlier: Sequence[DataFile], regrouped: Collection[str]) -> list[str]:
    """Return the columns that the project uses and the table lacks."""
    roles, asked = _chosen(earlier)
    used = [
        *roles.text_columns,
        *(getattr(roles, role) for role in OPTIONAL_ROLES),
        *chain(*asked.values()),
        *regrouped,
    ]
    return [column for column in dict.fromkeys(used) if column and not same_columns(list(table.frame), [column])]


def unknown_columns(table: Table, earlier: Sequence[DataFile]) -> list[str]:
    """Return the columns that no earlier file has, one of which may be a missing one under another name."""
    known = {found for file in earlier for found in same_columns(list(table.frame), unique_names(file.headers))}
    return [column for column in table.frame if column not in known]


def share_choices(workspace: Workspace, model: DataFile, files: list[DataFile]) -> None:
    """Give one file's choices to the others. Where one lacks a chosen column, it keeps its own choice."""
    for file in files:
        roles, asked = choices_for(load_table(workspace, file), [model])
        changes: dict[str, Any] = {
            role: getattr(roles, role)
            for role in OPTIONAL_ROLES
            if getattr(roles, role) or not getattr(model.roles, role)
        }
        changes["corrections"] = file.roles.corrections | roles.corrections
        if same_columns(file.headers, model.roles.text_columns):
            changes |= {"text": roles.text, "more_text": roles.more_text}
        change_file(
            workspace,
            file.id,
            roles_json=asdict(replace(file.roles, **changes)),
            questions_json=(file.questions_json or {}) | asked,
        )
