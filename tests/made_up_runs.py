"""Runs with made-up scores, so that the right figures are known."""

from dataclasses import asdict
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from seedtopics import Codebook, Topic
from seedtopics.tables.columns import ColumnRoles
from seedtopics.tables.reader import Table
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import text_keys
from seedtopics.workspace.store.schema import DataFile, Run
from seedtopics.workspace.views.results import RunResult
from seedtopics.workspace.views.row_metadata import RowMetadata


@pytest.fixture
def made_up_run():
    def metadata(scores, *tables, **roles):
        """`scores` are by topic name, which is also the id. Each table is a file, with its columns named as roles."""
        frames = {f"file{number}.csv": pd.DataFrame(table).astype("str") for number, table in enumerate(tables)}
        files = [
            DataFile(
                id=name,
                name=name,
                rows=len(frame),
                roles_json=asdict(ColumnRoles(**{column: column for column in frame}, **roles)),
            )
            for name, frame in frames.items()
        ]
        texts, matrix = [text for frame in frames.values() for text in frame["text"]], np.c_[*scores.values()]
        best = np.repeat(np.arange(len(texts))[:, None], len(scores), axis=1)
        tags = Tags(Codebook(Topic(name, "seed", id=name) for name in scores), text_keys(texts), matrix, best, texts)
        sources = [[name, "text"] for name in frames]
        run = Run(sources=sources, settings_json=asdict(Settings()), created_at=datetime(2025, 1, 1), later_files=0)
        return RowMetadata(
            RunResult(run, tags, {name: Table(frame, list(frame)) for name, frame in frames.items()}), files
        )

    return metadata
