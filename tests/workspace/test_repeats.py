import numpy as np
import pandas as pd
import pytest

from seedtopics.tables.columns import ColumnRoles
from seedtopics.tables.reader import Table
from seedtopics.workspace.files import add_file, list_files
from seedtopics.workspace.projects import create_project
from seedtopics.workspace.waves import find_repeats

ROLES = ColumnRoles("text")


def export(ids):
    """Half of the texts are short or blank, and so are like other people's."""
    texts = [["", "Good"][id % 4 // 2] if id % 2 else f"A review that only number {id} has written." for id in ids]
    return pd.DataFrame({"id": ids, "text": texts, "stars": np.array(ids) % 3, "weight": 1.0}).astype("str")


@pytest.fixture
def new_rows(workspace):
    def new_rows(frame, *earlier, roles=ROLES):
        project = create_project(workspace, "Waves")
        for number, each in enumerate(earlier):
            add_file(workspace, project.id, f"{number}.csv", Table(each, list(each)), ROLES)
        found = find_repeats(workspace, list_files(workspace, project.id), frame, roles)
        return found and (found.file, sorted(frame.index[found.is_new]))

    return new_rows


@pytest.mark.parametrize(
    "saved",
    [
        lambda frame: frame,
        lambda frame: frame.sample(frac=1, random_state=0).reset_index(drop=True),
        lambda frame: frame.assign(weight="0.87", added="x"),
        lambda frame: frame.rename(columns={"id": "ID"}).assign(text=frame["text"].str.replace(" ", "  ")),
        lambda frame: frame[100:].reset_index(drop=True),
    ],
)
def test_of_400_old_rows_and_60_new_ones_the_new_are_found(new_rows, saved):
    frame = saved(export(range(460)))
    assert new_rows(frame, export(range(400))) == ("0.csv", list(frame.index[frame.iloc[:, 0].astype(int) >= 400]))


def test_a_new_blank_is_not_taken_for_one_in_another_file(new_rows):
    found = new_rows(export(range(100, 260)), export(range(100)), export(range(100, 200)))
    assert found == ("1.csv", list(range(100, 160)))


def test_texts_alone_are_counted_under_any_header(new_rows):
    frame = pd.DataFrame({"answer": ["Good"] * 10 + ["Bad"]}, dtype="str")
    earlier = pd.DataFrame({"text": ["Good"] * 7 + ["Bad"]}, dtype="str")
    assert new_rows(frame, earlier, roles=ColumnRoles("answer")) == ("0.csv", [7, 8, 9])


@pytest.mark.parametrize("ids", [range(400, 800), range(401, 800, 2)])
def test_another_wave_repeats_nothing_even_if_its_answers_are_the_same_few_words(new_rows, ids):
    assert new_rows(export(ids), export(np.array(ids) - 400)) is None
