"""Tagged rows with made-up scores, so that the right figures are known."""

import numpy as np
import pandas as pd
import pytest

from seedtopics import Codebook, Topic
from seedtopics.rows.source_file import SourceFile
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import text_keys


@pytest.fixture
def made_up_run():
    def tagged_rows(scores, *tables, **corrections):
        """Return tagged rows. `scores` are by topic name, which is its id too. Columns are named as roles."""
        frames = [pd.DataFrame(table).astype("str") for table in tables]
        files = [
            SourceFile(
                f"file{number}.csv",
                Table(frame, list(frame)),
                ColumnRoles(**{c: c for c in frame if hasattr(ColumnRoles("text"), c)}, corrections=corrections),
            )
            for number, frame in enumerate(frames)
        ]
        texts, matrix = [text for file in files for text in file.texts], np.c_[*scores.values()]
        best = np.repeat(np.arange(len(texts))[:, None], len(scores), axis=1)
        tags = Tags(Codebook(Topic(name, "seed", id=name) for name in scores), text_keys(texts), matrix, best, texts)
        return TaggedRows(tags, files)

    return tagged_rows
