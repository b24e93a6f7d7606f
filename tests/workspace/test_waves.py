"""Later files, and models that outlive their files."""

import os
from dataclasses import replace

import numpy as np
import pytest
from guest_survey import FEBRUARY, JANUARY, TOPICS, add_wave, frame_of, table_of_csv
from working import finish, latest

from seedtopics import SeedtopicsError
from seedtopics.checks.answers import Check
from seedtopics.workspace.checks import add_checks
from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.files import list_files
from seedtopics.workspace.jobs.upkeep import recover
from seedtopics.workspace.projects import change_settings, create_project
from seedtopics.workspace.questions import change_question
from seedtopics.workspace.removal import remove_file
from seedtopics.workspace.runs.bringing_in import bring_in_model
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.starting import start_extending, start_run, start_teaching
from seedtopics.workspace.runs.stored import delete_run, list_models, list_runs, model_archive
from seedtopics.workspace.store.schema import Question
from seedtopics.workspace.waves import choices_for, missing_columns, share_choices

SUNNY = Check("It was sunny all day.", {TOPICS.ids[0]: True}, "teaching")


def extend(workspace, question):
    start_extending(workspace, list_models(workspace, question.id)[0])
    return finish(workspace, question)


def test_a_later_file_inherits_the_choices_and_a_missing_column_is_named(guests):
    workspace, liked, disliked = guests
    (january,) = list_files(workspace, liked.id)
    assert choices_for(table_of_csv(FEBRUARY), [january]) == (january.roles, {disliked.id: ["disliked"]})

    other = FEBRUARY.replace("disliked,country", "why,nation").replace("weight", "WEIGHT")
    expected = replace(january.roles, group=None, weight="WEIGHT")
    assert choices_for(table_of_csv(other), [january]) == (expected, {})
    assert missing_columns(table_of_csv(other), [january], ["age"]) == ["country", "disliked", "age"]
    march = choices_for(table_of_csv(FEBRUARY), [january, add_wave(workspace, liked, "february.csv", other)])
    assert march == (january.roles, {disliked.id: ["disliked"]})


def test_a_renamed_question_does_not_get_another_questions_column(guests):
    workspace, liked, _ = guests
    roles, _ = choices_for(table_of_csv(FEBRUARY.replace("id,liked", "id,Q1")), list_files(workspace, liked.id))
    assert roles.text == "Q1"


def test_a_non_answer_that_is_listed_between_two_waves_counts_in_both(guests):
    workspace, liked, _ = guests
    marks = latest(workspace, liked).file_marks
    change_question(workspace, liked.id, Question(non_answers=["It was sunny all day", "A good price"]), None)
    add_wave(workspace, liked, "february.csv", FEBRUARY)
    after = extend(workspace, liked)
    assert (np.flatnonzero(after.non_answers).tolist(), after.base.size) == ([4, 7], 5)
    # An audit is tied to these.
    assert after.file_marks[:1] == marks


def test_one_files_choices_go_to_those_that_have_the_columns(guests):
    workspace, liked, _ = guests
    (january,) = list_files(workspace, liked.id)
    february = add_wave(workspace, liked, "february.csv", FEBRUARY.replace("weight", "wt"))
    february.roles_json |= {"group": "region", "rating": None, "weight": "wt"}
    share_choices(workspace, february, [january])
    assert list_files(workspace, liked.id)[0].roles == replace(january.roles, group="region", rating=None)


def test_the_same_model_leaves_earlier_tags_alone_and_stores_each_row_once(guests):
    workspace, liked, _ = guests

    def stored_bytes():
        return sum(path.stat().st_size for path in workspace.project_folder(liked.id).glob("runs/**/*.*"))

    before, size = latest(workspace, liked), stored_bytes()
    for month in range(3):
        add_wave(workspace, liked, f"{month}.csv", FEBRUARY)
        after = extend(workspace, liked)
    assert (after.tags.scores[:6] == before.tags.scores).all()
    assert list(after.tags.to_frame()["topics"][6:]) == ["Staff", "Price"] * 3
    assert stored_bytes() < size + 1000
    assert not is_outdated(workspace, after.run)


def test_removing_a_file_takes_its_texts_and_keeps_every_model(guests):
    workspace, liked, disliked = guests
    add_wave(workspace, liked, "february.csv", FEBRUARY)
    before = extend(workspace, liked)
    remove_file(workspace, list_files(workspace, liked.id)[0])
    after = latest(workspace, liked)
    assert (after.texts, after.tags.scores.tolist()) == (before.texts[6:], before.tags.scores[6:].tolist())
    assert not any(b"was lovely" in path.read_bytes() for path in workspace.home.glob("projects/**/*.*"))

    assert (list_runs(workspace, disliked.id), len(list_models(workspace, disliked.id))) == ([], 1)
    assert list(extend(workspace, disliked).tags.to_frame()["topics"]) == ["Price", ""]
    add_checks(workspace, liked.id, [SUNNY])
    start_teaching(workspace, liked.id)
    np.testing.assert_array_equal(finish(workspace, liked).tags.scores[:, 1], after.tags.scores[:, 1])


def test_a_taught_model_serves_another_project_with_its_thresholds(guests):
    workspace, liked, _ = guests
    add_checks(workspace, liked.id, [SUNNY])
    change_settings(workspace, liked.id, thresholds={TOPICS.ids[1]: 0.9})
    start_teaching(workspace, liked.id)
    taught, other = finish(workspace, liked), create_project(workspace, "Another hotel")
    add_wave(workspace, other, "a.csv", frame_of(JANUARY)[["id", "liked"]][:4].to_csv(index=False))
    with pytest.raises(SeedtopicsError, match="no saved model at “notes"):
        bring_in_model(workspace, other.id, b"Not a zip", "notes.zip")

    bring_in_model(workspace, other.id, model_archive(workspace, taught.run), "model.zip")
    brought = finish(workspace, other)
    np.testing.assert_allclose(brought.tags.scores, taught.tags.scores[:4], atol=0.01)
    assert (current_codebook(workspace, other.id).codebook, is_outdated(workspace, brought.run)) == (TOPICS, False)

    add_checks(workspace, other.id, [Check("A good price.", {TOPICS.ids[1]: True}, "teaching")])
    start_teaching(workspace, other.id)
    np.testing.assert_array_equal(finish(workspace, other).tags.scores[:, 0], brought.tags.scores[:, 0])


def test_a_kept_model_goes_with_the_last_run_that_names_it(guests):
    workspace, liked, _ = guests
    folder = workspace.project_folder(liked.id)
    add_wave(workspace, liked, "february.csv", FEBRUARY)
    remove_file(workspace, list_files(workspace, liked.id)[0])
    (folder / "models" / "abandoned").mkdir()
    for path in folder.glob("models/*"):
        os.utime(path, (0, 0))
    recover(workspace)
    (old,) = list_models(workspace, liked.id)
    assert [path.name for path in folder.glob("models/*")] == [old.kept_model]

    start_run(workspace, liked.id)
    new = finish(workspace, liked).run
    delete_run(workspace, old)
    assert [path.name for path in [*folder.glob("runs/*"), *folder.glob("models/*")]] == [new.id]
