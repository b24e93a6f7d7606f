"""Removing a file from a project, with its texts wherever they are. Every model stays."""

import shutil
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from sqlalchemy import delete, select

from seedtopics.errors import SeedtopicsError
from seedtopics.workspace.files import list_files, remove_table, table_path
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.runs.inputs import RunInputs
from seedtopics.workspace.runs.starting import is_running
from seedtopics.workspace.runs.stored import kept_model_folder, list_runs, load_tags, model_files, run_folder, write_run
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.doomed import mark_doomed
from seedtopics.workspace.store.schema import DataFile, Discovery, Job, Run, new_id


def remove_file(workspace: Workspace, file: DataFile) -> None:
    """Remove its rows from every run, with the discoveries and cached data that hold them. Checks and studies stay."""
    ids = [question.id for question in list_questions(workspace, file.project_id)]
    if any(is_running(workspace, id) for id in ids):
        raise SeedtopicsError("A run is reading this file; wait for it or cancel it first.")
    sizes = {each.id: each.rows for each in list_files(workspace, file.project_id)}
    runs = [run for id in ids for run in list_runs(workspace, id) if file.id in run.file_ids]
    remade = [_without(workspace, run, file.id, sizes) for run in runs]
    with workspace.transaction() as session:
        # A job's arguments may hold one of the texts.
        session.execute(delete(Job).where(Job.project_id.in_(ids)))
        for discovery in session.scalars(select(Discovery).where(Discovery.project_id.in_(ids))).all():
            if file.id in (source[0] for source in discovery.inputs["sources"]):
                session.delete(discovery)
        session.execute(delete(Run).where(Run.id.in_([run.id for run in runs])))
        session.add_all(remade)
        session.execute(delete(DataFile).filter_by(id=file.id))
        mark_doomed(table_path(workspace, file.project_id, file.id))
    remove_table(workspace, file.project_id, file.id)
    for run in runs:
        shutil.rmtree(run_folder(workspace, run), ignore_errors=True)


def _without(workspace: Workspace, run: Run, file_id: str, sizes: Mapping[str, int]) -> Run:
    """Return a copy of the run with the other files' rows. Its files are written, and its row is not."""
    inputs, files = RunInputs.of(run), model_files(workspace, run)
    is_later = run.file_ids.index(file_id) >= len(inputs.fitted_sources)
    sources = [source for source in run.sources if source[0] != file_id]
    remade = replace(inputs, sources=sources, later_files=run.later_files - is_later).new_run(run.project_id)
    for name in ("settings_json", "created_at", "seconds", "tuned_on"):
        setattr(remade, name, getattr(run, name))
    if not is_later and not run.kept_model:
        # The checks stay, and teach it again whenever it is tuned.
        remade.kept_model = new_id()
        files.untaught().write(kept_model_folder(workspace, run.project_id, remade.kept_model))
    kept_rows = np.repeat([id != file_id for id in run.file_ids], [sizes[id] for id in run.file_ids])
    write_run(workspace, remade, files, load_tags(workspace, run).rows(kept_rows))
    return remade
