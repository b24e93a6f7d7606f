"""A later file of the same survey, which takes the earlier ones' choices."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import pandas as pd

from seedtopics.tables.columns import OPTIONAL_ROLES, ColumnRoles, guess_roles, inherited_roles
from seedtopics.workspace.files import change_file, load_table
from seedtopics.workspace.questions import same_columns
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile


class Choices(NamedTuple):
    """`asked` has the later questions' columns, by id. `missing` are the chosen columns that the file lacks."""

    roles: ColumnRoles
    asked: dict[str, list[str]]
    missing: list[str]


def choices_for(frame: pd.DataFrame, earlier: Sequence[DataFile]) -> Choices:
    """The latest file's, except where it lacks a column that one before it had."""
    if not earlier:
        return Choices(guess_roles(frame), {}, [])
    roles, before = earlier[0].roles, earlier[0].questions_json or {}
    for file in earlier[1:]:
        lacked: dict[str, Any] = {
            role: column
            for role in OPTIONAL_ROLES
            if (column := getattr(roles, role))
            and not (getattr(file.roles, role) or same_columns(file.headers, [column]))
        }
        roles, before = replace(file.roles, **lacked), before | (file.questions_json or {})
    headers = list(frame.columns)
    asked = {id: found for id, columns in before.items() if (found := same_columns(headers, columns))}
    chosen = [*roles.text_columns, *(getattr(roles, role) for role in OPTIONAL_ROLES)]
    chosen += [column for columns in before.values() for column in columns]
    missing = [column for column in dict.fromkeys(chosen) if column and not same_columns(headers, [column])]
    return Choices(inherited_roles(frame, roles), asked, missing)


def share_choices(workspace: Workspace, model: DataFile, files: list[DataFile]) -> None:
    """Give one file's choices to the others. Where one lacks a chosen column, it keeps its own choice."""
    for file in files:
        roles, asked, _ = choices_for(load_table(workspace, file).frame, [model])
        changes = {
            role: getattr(roles, role)
            for role in OPTIONAL_ROLES
            if getattr(roles, role) or not getattr(model.roles, role)
        }
        changes["low_rating_is_best"] = roles.low_rating_is_best
        if same_columns(file.headers, model.roles.text_columns):
            changes |= {"text": roles.text, "more_text": roles.more_text}
        change_file(
            workspace,
            file.id,
            roles_json=asdict(file.roles) | changes,
            questions_json=(file.questions_json or {}) | asked,
        )
