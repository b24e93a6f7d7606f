"""A later file of the same survey, which takes the earlier ones' choices."""

from dataclasses import asdict
from typing import NamedTuple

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


def choices_for(frame: pd.DataFrame, earlier: DataFile | None) -> Choices:
    if earlier is None:
        return Choices(guess_roles(frame), {}, [])
    headers, before = list(frame.columns), earlier.questions_json or {}
    asked = {id: found for id, columns in before.items() if (found := same_columns(headers, columns))}
    chosen = [*earlier.roles.text_columns, *(getattr(earlier.roles, role) for role in OPTIONAL_ROLES)]
    chosen += [column for columns in before.values() for column in columns]
    missing = [column for column in dict.fromkeys(chosen) if column and not same_columns(headers, [column])]
    return Choices(inherited_roles(frame, earlier.roles), asked, missing)


def share_choices(workspace: Workspace, model: DataFile, files: list[DataFile]) -> None:
    """Give one file's choices to the others. Where one lacks a chosen column, it keeps its own choice."""
    for file in files:
        roles, asked, _ = choices_for(load_table(workspace, file).frame, model)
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
