from dataclasses import replace

import pytest
from guest_survey import TOPICS
from working import finish, latest

from seedtopics import Codebook, SeedtopicsError
from seedtopics.checks.answers import Check
from seedtopics.workspace.checks import add_checks, list_checks
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.files import list_files
from seedtopics.workspace.projects import delete_project, list_projects
from seedtopics.workspace.questions import add_question, change_question, list_questions, remove_question
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.store.schema import Question


def test_each_question_has_its_own_runs_and_checks(guests):
    workspace, liked, disliked = guests
    add_checks(workspace, disliked.id, [Check("It rained all day.", {TOPICS.ids[0]: False})])
    assert [len(list_checks(workspace, each.id)) for each in (liked, disliked)] == [0, 1]
    assert [list(latest(workspace, each).tags.to_frame()["topics"]) for each in (liked, disliked)] == [
        ["Staff", "Staff", "Price", "", "", "Staff|Price"],
        ["Price", "", "", "Staff", "", ""],
    ]
    assert [project.id for project in list_projects(workspace)] == [liked.id]


def test_non_answers_get_no_topic_and_are_counted_apart_from_blanks(guests):
    workspace, _, disliked = guests
    result = latest(workspace, disliked)
    assert (result.non_answers.nonzero()[0].tolist(), result.blank.sum(), result.without_topic.sum()) == ([1, 2], 3, 1)
    change_question(workspace, disliked.id, replace(disliked.question, counts_non_answers=True), None)
    assert not is_outdated(workspace, result.run)
    change_question(workspace, disliked.id, replace(disliked.question, non_answers=[]), None)
    assert is_outdated(workspace, result.run)


def test_a_shared_codebook_is_one_until_the_question_takes_a_copy(guests):
    workspace, liked, disliked = guests

    def names():
        return [current_codebook(workspace, each.id).codebook.names for each in (liked, disliked)]

    save_codebook(workspace, disliked.id, Codebook({"Food": "cake"}))
    change_question(workspace, disliked.id, replace(disliked.question, shares_codebook=False), None)
    assert names() == [["Food"], ["Food"]]
    save_codebook(workspace, disliked.id, Codebook({"Noise": "loud"}))
    assert names() == [["Food"], ["Noise"]]


def test_several_columns_are_one_text_and_no_sentence_runs_across(guests):
    workspace, liked, _ = guests
    both = add_question(workspace, liked.id, Question("Both", ["no negative"], False, True), ["country", "disliked"])
    start_run(workspace, both.id)
    result = finish(workspace, both)
    assert result.texts[:2] == ["England\n\nFar too expensive.", "Wales"]
    assert result.tags.evidence(0, 1) == "Far too expensive."


@pytest.mark.parametrize(
    ("name", "columns", "cause"), [("LIKED", ["country"], "already a question"), ("New", [], "Choose the column")]
)
def test_a_question_needs_a_column_and_a_name_of_its_own(guests, name, columns, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        add_question(guests[0], guests[1].id, Question(name), columns)


def test_removing_a_question_leaves_the_other(guests):
    workspace, liked, disliked = guests
    remove_question(workspace, disliked)
    assert (len(list_questions(workspace, liked.id)), len(list_runs(workspace, liked.id))) == (1, 1)
    assert list_files(workspace, liked.id)[0].questions_json == {}
    assert [folder.name for folder in workspace.home.glob("projects/*")] == [liked.id]


def test_deleting_a_project_takes_every_question(guests):
    workspace, liked, _ = guests
    delete_project(workspace, liked.id)
    assert (list_questions(workspace, liked.id), list(workspace.home.glob("projects/*"))) == ([], [])
