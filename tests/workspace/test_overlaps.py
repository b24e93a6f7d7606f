"""Exports that repeat earlier respondents."""

import numpy as np
import pandas as pd
import pytest
from guest_survey import FEBRUARY, JANUARY, table_of_csv
from working import finish, latest

from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.workspace.files import add_file, list_files
from seedtopics.workspace.overlaps import add_without_repeats, find_overlaps
from seedtopics.workspace.projects import create_project
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.runs.starting import start_extending
from seedtopics.workspace.views.coded_file import coded_questions, coded_table
from seedtopics.workspace.waves import choices_for


def export(ids, long_texts=True):
    """Return these respondents' rows. Half of the texts, or all, are short or blank, and so are like other people's."""
    random, ids = np.random.default_rng(0), np.array(ids)
    people = pd.DataFrame({"id": range(900), "text": random.choice(["", "Good", "Bad", "Fine"], 900), "weight": 1.0})
    people["stars"], people["age"] = random.integers(1, 6, 900), random.integers(18, 80, 900)
    people["site"] = random.choice(["North", "South", "East", "West"], 900)
    if long_texts:
        people.loc[::2, "text"] = [f"A review that only number {id} has written." for id in range(0, 900, 2)]
    return people.loc[ids].reset_index(drop=True).astype("str")


@pytest.fixture
def new_rows(workspace):
    def new_rows(frame, *earlier, id="id"):
        project, roles = create_project(workspace, "Waves"), ColumnRoles("text", weight="weight", id=id)
        tables = [Table.of(each if id else each.drop(columns="id", errors="ignore")) for each in (frame, *earlier)]
        for number, table in enumerate(tables[1:]):
            add_file(workspace, project.id, f"{number}.csv", table, roles)
        found = find_overlaps(workspace, list_files(workspace, project.id), tables[0], roles, {})
        return sorted(set(frame.index) - {row for overlap in found for row in overlap.new_rows})

    return new_rows


@pytest.mark.parametrize(("id", "long_texts"), [("id", False), (None, True), (None, False)])
@pytest.mark.parametrize(
    "saved",
    [
        lambda frame: frame.sample(frac=1, random_state=0).reset_index(drop=True),
        lambda frame: frame.assign(weight="0.87", added="x", text=frame["text"].str.replace(" ", "  ")),
        lambda frame: frame.replace("North", "The north"),
        lambda frame: frame.assign(text=frame["text"].mask(frame.index == (frame["text"] == "").argmax(), "At last")),
    ],
)
def test_of_300_old_rows_and_60_new_ones_the_new_are_found(new_rows, saved, id, long_texts):
    frame = saved(export(range(360), long_texts))
    found, new = new_rows(frame, export(range(300), long_texts), id=id), frame[frame["id"].astype(int) >= 300]
    # Without an id, two people with the same answers may stand for each other.
    answers = [sorted(rows.drop(columns=[] if id else "id").to_numpy().tolist()) for rows in (frame.loc[found], new)]
    assert answers[0] == answers[1]


@pytest.mark.parametrize("id", ["id", None])
def test_a_third_of_the_rows_overlap(new_rows, id):
    assert new_rows(export(range(200, 500)), export(range(300)), id=id) == list(range(100, 300))


def test_rows_of_several_files_are_found(new_rows):
    assert new_rows(export(range(50, 260)), export(range(100)), export(range(100, 200))) == list(range(150, 210))


def test_texts_alone_are_counted(new_rows):
    frame, earlier = (pd.DataFrame({"text": ["Bad"] + ["Good"] * count}, dtype="str") for count in (10, 7))
    assert new_rows(frame, earlier, id=None) == [8, 9, 10]


@pytest.mark.parametrize("long_texts", [True, False])
@pytest.mark.parametrize("ids", ["go on", "start again", None])
def test_other_people_are_new_even_with_the_same_few_words_or_the_same_row_numbers(new_rows, ids, long_texts):
    first, second = export(range(400), long_texts), export(range(400, 800), long_texts)
    second = second.assign(id=first["id"]) if ids == "start again" else second
    assert len(new_rows(second, first, id=ids and "id")) == 400


def test_a_respondent_who_has_changed_is_updated_and_counted_once(guests):
    workspace, liked, _ = guests
    cumulative = JANUARY.replace("004,,", "004,A kind waiter.,").replace("Peru", "Chile").replace(",3.0", ",2.5")
    table, files = table_of_csv(cumulative + FEBRUARY.partition("\n")[2]), list_files(workspace, liked.id)
    roles, asked = choices_for(table, files)
    (overlap,) = find_overlaps(workspace, files, table, roles, asked)
    assert (len(overlap.new_rows), overlap.changed) == (6, 3)
    add_without_repeats(workspace, "february.csv", table, roles, [overlap], questions_json=asked)
    for question in guests[1:]:
        start_extending(workspace, latest(workspace, question).run)
        result = finish(workspace, question)
    assert (result.base.size, int(result.left_empty.sum())) == (4, 1)
    coded = coded_table(workspace, liked.id, coded_questions(workspace, liked.id))
    frame = coded.frame.set_axis(coded.headers, axis=1).set_index("id").sort_index()
    assert frame[list(table.frame)[1:]].equals(table.frame.set_index("id"))
    assert list(frame["liked has:Staff"]) == [1, 1, 0, 1, 0, 1, 1, 0]

    remove_file(workspace, list_files(workspace, liked.id)[1])
    assert latest(workspace, guests[2]).base.size == 3


def test_the_whole_export_settles_the_order_of_day_and_month(workspace):
    project = create_project(workspace, "Dates")
    june = "id,when,text\n1,2025-06-25,Too dear for us\n2,2025-06-26,Kind staff all round\n"
    july = "id,when,text\n1,25/06/2025,Too dear for us\n2,26/06/2025,Kind staff all round\n3,01/07/2025,It rained\n"
    add_file(workspace, project.id, "june.csv", table_of_csv(june), ColumnRoles("text", "when", id="id"))
    table, files = table_of_csv(july), list_files(workspace, project.id)
    roles, _ = choices_for(table, files)
    add_without_repeats(workspace, "july.csv", table, roles, find_overlaps(workspace, files, table, roles, {}))
    assert list_files(workspace, project.id)[1].roles.corrections["when"].day_first is True
