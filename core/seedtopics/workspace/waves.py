"""A later file of the same survey: the earlier ones' choices that it takes, and their rows that it repeats."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from seedtopics.tables.columns import (
    OPTIONAL_ROLES,
    ColumnRoles,
    find_column,
    guess_roles,
    inherited_roles,
    joined_texts,
)
from seedtopics.text.corpus import BLANK_KEY, text_keys
from seedtopics.workspace.files import change_file, load_table
from seedtopics.workspace.questions import same_columns
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile

# Two people seldom write the same text of this many characters.
_DISTINCTIVE = 30
_STEADY = 0.9


class Choices(NamedTuple):
    """A file's choices. `asked` has the later questions' columns by id, and `missing` those chosen that it lacks."""

    roles: ColumnRoles
    asked: dict[str, list[str]]
    missing: list[str]


def choices_for(frame: pd.DataFrame, earlier: Sequence[DataFile]) -> Choices:
    """Return the latest file's choices, except where it lacks a column that one before it had."""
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


class Repeats(NamedTuple):
    """A new file's repeats. `file` is the name of the first one that is repeated, and `is_new` is by row."""

    file: str
    is_new: np.ndarray


def find_repeats(
    workspace: Workspace, files: list[DataFile], frame: pd.DataFrame, roles: ColumnRoles
) -> Repeats | None:
    """Find the rows that come from a file which these texts mostly repeat, or mostly come from.

    Other files don't count, since any two share a few texts, such as "Good".
    """
    if not files:
        return None
    given, is_new, names = _texts(frame, roles), np.ones(len(frame), dtype=bool), []
    for file in files:
        earlier = load_table(workspace, file).frame
        known = _texts(earlier, file.roles)
        ours, theirs = (set(each["key"]) - {BLANK_KEY} for each in (given, known))
        if len(ours & theirs) > min(len(ours), len(theirs)) / 2:
            shared = {c: same for c in frame if c not in roles.text_columns and (same := find_column(earlier, [c]))}
            cells = frame[list(shared)], earlier[list(shared.values())].set_axis(list(shared), axis=1)
            rows = _old_rows(given[is_new], known, *cells)
            is_new[rows] = False
            if len(rows):
                names.append(file.name)
    return Repeats(names[0], is_new) if names else None


def _texts(frame: pd.DataFrame, roles: ColumnRoles) -> pd.DataFrame:
    texts = joined_texts([frame[column] for column in roles.text_columns])
    return pd.DataFrame({"key": text_keys(texts), "distinctive": [len(text) >= _DISTINCTIVE for text in texts]})


def _old_rows(given: pd.DataFrame, known: pd.DataFrame, cells: pd.DataFrame, known_cells: pd.DataFrame) -> np.ndarray:
    """Return the known rows. A distinctive text is known by itself; a short or blank one needs its other cells too.

    An export may recompute its weights or respell its dates, so the distinctive texts show which columns to trust.
    """
    ours, theirs = (each["key"][each["distinctive"]].drop_duplicates(keep=False) for each in (given, known))
    pairs = ours.reset_index().merge(theirs.reset_index(), on="key")
    if len(pairs) <= min(len(ours), len(theirs)) / 2:
        pairs = pairs[:0]
    agree = cells.iloc[pairs["index_x"]].to_numpy() == known_cells.iloc[pairs["index_y"]].to_numpy()
    steady = agree.sum(axis=0) >= _STEADY * len(pairs)

    def numbered(texts: pd.DataFrame, others: pd.DataFrame) -> pd.MultiIndex:
        """Number the copies of each row, so that ten "Good" where there were seven are three new ones."""
        hashes = pd.util.hash_pandas_object(
            pd.concat([texts["key"], others.loc[texts.index, steady]], axis=1), index=False
        )
        return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount()])

    rest = given.drop(pairs["index_x"])
    is_old = numbered(rest, cells).isin(numbered(known.drop(pairs["index_y"]), known_cells))
    return np.r_[pairs["index_x"], rest.index[is_old]]
