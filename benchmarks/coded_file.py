"""Time for the coded file of two questions, beside the tagged table of one. The scores are made up."""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from scale import enlarge

from seedtopics.codebook.topics import Codebook
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.joining import with_results
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import text_keys
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file, list_files, load_texts, text_sources
from seedtopics.workspace.projects import create_project
from seedtopics.workspace.questions import add_question
from seedtopics.workspace.runs.inputs import fresh_inputs
from seedtopics.workspace.runs.stored import run_folder
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Project, Question
from seedtopics.workspace.views.coded_file import coded_questions, coded_table


def store_run(workspace: Workspace, question: Project, codebook: Codebook) -> Tags:
    sources = text_sources(list_files(workspace, question.id))
    texts = load_texts(workspace, question.id, sources)
    scores = np.random.default_rng(0).beta(0.3, 0.9, (len(texts), len(codebook))).round(4)
    tags = Tags(codebook, text_keys(texts), scores, np.indices(scores.shape, np.int32)[0], texts)
    save_codebook(workspace, question.id, codebook)
    run = fresh_inputs(workspace, question.id).new_run(question.id)
    run.settings_json, run.seconds = asdict(question.settings), 0
    tags.save(run_folder(workspace, run) / "tags.safetensors")
    with workspace.transaction() as session:
        session.add(run)
    return tags


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="a CSV file with a column called text")
    parser.add_argument("codebook", type=Path)
    parser.add_argument("--count", type=int, default=200_000)
    parser.add_argument("--formats", nargs="+", default=["csv", "parquet", "xlsx", "sav"])
    given = parser.parse_args()
    frame = pd.concat(
        enlarge(pd.read_csv(given.texts, dtype=str, keep_default_na=False), given.count), ignore_index=True
    )
    frame["second"] = frame["text"].shift(1).where(frame.index % 5 > 0, "n/a")
    table, codebook = Table(frame, list(frame.columns)), Codebook.read(given.codebook)
    with tempfile.TemporaryDirectory() as home:
        project = create_project(workspace := Workspace(Path(home)), "Survey")
        add_file(workspace, project.id, "survey.csv", table, ColumnRoles("text"))
        tags = store_run(workspace, project, codebook)
        store_run(workspace, add_question(workspace, project.id, Question(non_answers=["n/a"]), ["second"]), codebook)
        questions = coded_questions(workspace, project.id)
        tables: dict[str, Callable[[], Table]] = {
            "tagged table": lambda: with_results(table, tags.to_frame()),
            "coded file": lambda: coded_table(workspace, project.id, questions),
            "with scores": lambda: coded_table(workspace, project.id, questions, scores=True),
        }
        for suffix in given.formats:
            for name, make in tables.items():
                started = time.process_time()
                size = len(write_table_bytes(make(), f".{suffix}"))
                print(f"{suffix}, {name}: {time.process_time() - started:.1f} CPU s, {size / 1e6:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
