"""Adding a file that repeats earlier ones, such as a cumulative export. Each respondent stays one row."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from seedtopics.rows.repeats import NEW, earlier_rows
from seedtopics.tables.cells import tidy_id
from seedtopics.tables.kinds import ColumnInfo, common_kind
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import OPTIONAL_ROLES, ColumnRoles
from seedtopics.workspace.files import add_file, load_table, replaced_rows, rewrite_file
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import DataFile


@dataclass(frozen=True)
class Overlap:
    """The respondents that a new table shares with one earlier file, by their rows in each.

    Those whose `texts_differ` must be tagged again, so they move to the new file. The others' other answers are
    brought up to date in the `updated` table, which changes those of `changed` respondents.
    """

    file: DataFile
    new_rows: np.ndarray
    old_rows: np.ndarray
    texts_differ: np.ndarray
    updated: Table
    updated_roles: ColumnRoles
    changed: int


def find_overlaps(
    workspace: Workspace, files: Sequence[DataFile], table: Table, roles: ColumnRoles, asked: Mapping[str, list[str]]
) -> list[Overlap]:
    """Return what a new table repeats of each of these files. `asked` has its later questions' columns."""
    overlaps, unmatched, replaced = [], table.frame.index, replaced_rows(files)
    for file in files:
        old = load_table(workspace, file)
        shared, texts = _shared_columns(table, roles, asked, old, file)
        compared = [name for name in shared if name != roles.weight]
        if not texts or unmatched.empty or len(set(replaced.get(file.id, []))) == file.rows:
            continue
        ours = _tidy(table.frame.loc[unmatched, compared], roles.id).reset_index(drop=True)
        theirs = old.frame[[shared[name] for name in compared]].set_axis(compared, axis=1)
        theirs = _tidy(theirs.drop(replaced.get(file.id, [])), roles.id)
        places = earlier_rows(ours, theirs, texts, roles.id if roles.id in shared else None)
        if (is_known := places != NEW).any():
            rows = unmatched[is_known].to_numpy(), places[is_known]
            differ = (ours.loc[is_known, texts].to_numpy() != theirs.loc[rows[1], texts].to_numpy()).any(axis=1)
            others = {name: shared.get(name, name) for name in table.frame if name not in texts}
            is_whole = len(rows[1]) == len(theirs)
            updated = _updated(
                old, table, rows, {n: o for n, o in others.items() if n in shared or o not in old.frame}, is_whole
            )
            is_changed = (updated.frame.loc[rows[1], old.frame.columns] != old.frame.loc[rows[1]]).any(axis=1)
            own = file.roles
            for name, correction in roles.corrections.items() if is_whole else ():
                own = own.correcting(shared.get(name, name), correction)
            overlaps.append(Overlap(file, *rows, differ, updated, own, int((is_changed | differ).sum())))
            unmatched = unmatched[~is_known]
    return overlaps


def _shared_columns(
    table: Table, roles: ColumnRoles, asked: Mapping[str, list[str]], old: Table, file: DataFile
) -> tuple[dict[str, str], list[str]]:
    """Return the old file's name for each column that it has, going by role and then by name, and which are texts."""
    questions = [(roles.text_columns, file.roles.text_columns)]
    questions += [(asked.get(id, []), columns) for id, columns in (file.questions_json or {}).items()]
    shared = {ours: theirs for pair in questions for ours, theirs in zip(*pair, strict=False)}
    texts = list(shared)
    for role in OPTIONAL_ROLES:
        if (ours := getattr(roles, role)) and (theirs := getattr(file.roles, role)) and not old.find(ours):
            shared.setdefault(ours, theirs)
    protected = {column for _, columns in questions for column in columns}
    for name in table.frame:
        if name not in shared and (same := old.find(name)) and same not in {*shared.values(), *protected}:
            shared[name] = same
    return shared, texts


def _tidy(frame: pd.DataFrame, id: str | None) -> pd.DataFrame:
    """Return the cells without what a spreadsheet may change: their spacing, and an id's ".0"."""
    tidy = frame.apply(lambda cells: cells.str.replace(r"\s\s+|[\t\r\n]", " ", regex=True).str.strip())
    return tidy.assign(**{id: tidy[id].map(tidy_id)}) if id and id in tidy else tidy


def _updated(
    old: Table, new: Table, rows: tuple[np.ndarray, np.ndarray], columns: Mapping[str, str], is_whole: bool
) -> Table:
    """Return the old table with the new one's cells for the rows that both have.

    A column that the export has rewritten, such as its weights or dates, is taken only if that covers every old row.
    """
    frame, infos, headers = old.frame.copy(), dict(zip(old.frame, old.all_infos, strict=True)), list(old.headers)
    for ours, theirs in columns.items():
        given, info = new.frame[ours].to_numpy()[rows[0]], new.info(ours)
        if theirs not in frame:
            frame[theirs], infos[theirs] = "", info
            headers.append(theirs)
        before = frame[theirs].to_numpy()[rows[1]]
        if not is_whole and 2 * ((before != given) & (before != "")).sum() > max(2, (before != "").sum()):
            continue
        if info.codes and (codes := infos[theirs].codes):
            labels = {code: cell for cell, code in info.codes.items()}
            frame[theirs] = frame[theirs].replace(
                {cell: labels[code] for cell, code in codes.items() if code in labels}
            )
        if (is_whole and len(rows[1]) == len(frame)) or (info.codes and infos[theirs].codes):
            infos[theirs] = info
        elif info != infos[theirs]:
            infos[theirs] = replace(infos[theirs], kind=common_kind([info.kind, infos[theirs].kind]))
        frame.loc[rows[1], theirs] = given
    return replace(old, frame=frame, headers=headers, infos=list[ColumnInfo](infos.values()))


def new_respondents(table: Table, overlaps: Sequence[Overlap]) -> int:
    return len(table.frame) - sum(len(overlap.new_rows) for overlap in overlaps)


def add_without_repeats(
    workspace: Workspace, name: str, table: Table, roles: ColumnRoles, overlaps: Sequence[Overlap], **more: Any
) -> None:
    """Add a table's new respondents and those with new texts as a file, and update the others where they are."""
    staying = np.concatenate([overlap.new_rows[~overlap.texts_differ] for overlap in overlaps])
    if roles.date:
        # The rows that are kept may no longer show it.
        date = roles.column(table, roles.date, "date")
        roles = roles.correcting(roles.date, replace(date.correction, day_first=date.description.day_first))
    if len(staying) < len(table.frame):
        notes = [*table.notes, f"Rows that are in an earlier file, and are kept there: {len(staying):,}."]
        kept = replace(table, frame=table.frame.drop(staying).reset_index(drop=True), notes=notes, typed=None)
        replaced = {each.file.id: each.old_rows[each.texts_differ].tolist() for each in overlaps}
        add_file(workspace, overlaps[0].file.project_id, name, kept, roles, replaced_json=replaced, **more)
    for overlap in overlaps:
        rewrite_file(workspace, overlap.file, overlap.updated, roles_json=asdict(overlap.updated_roles))
