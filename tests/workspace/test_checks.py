from dataclasses import replace

import pytest
from working import finish

from seedtopics import Codebook, SeedtopicsError, Topic
from seedtopics.checks.answers import AUDIT, TEACHING, UNCHECKED, Check, in_queue
from seedtopics.workspace import bulk
from seedtopics.workspace.bulk import answer_in_bulk, bulk_steps, undo_bulk_step
from seedtopics.workspace.checks import add_check, add_checks, import_checks, list_checks, take_back
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.projects import delete_project
from seedtopics.workspace.runs.starting import start_run, start_teaching
from seedtopics.workspace.views.audit import next_row


def test_checks_outlive_renaming_reordering_and_a_rerun(workspace, project):
    staff, price = current_codebook(workspace, project.id).codebook
    add_check(workspace, project.id, Check("The staff were rude.", {staff.id: True, price.id: False}))
    save_codebook(workspace, project.id, Codebook([Topic("Rain"), price, replace(staff, name="Service")]))
    start_run(workspace, project.id)
    result, checks = finish(workspace, project), list_checks(workspace, project.id)
    assert result.audit_truth(checks).answers.tolist() == [[UNCHECKED, 0, 1]]

    asked, ids = [], result.tags.codebook.ids
    while (row := next_row(result, checks, ids)) is not None:
        asked.append(result.texts[row])
        checks.append(Check(asked[-1], dict.fromkeys(ids, False)))
    assert sorted(asked) == sorted(filter(None, result.texts))
    assert next_row(result, [replace(check, queue=TEACHING) for check in checks], ids) is not None


def test_only_the_named_answers_are_taken_back(workspace, project):
    imported, mine, theirs = (Check("Too dear.", {"x": yes}) for yes in (True, False, True))
    assert [import_checks(workspace, project.id, [imported]) for _ in range(2)] == [1, 0]
    id, _ = (add_check(workspace, project.id, check) for check in (mine, theirs))
    assert list_checks(workspace, project.id) == [imported, mine, theirs]
    take_back(workspace, [id])
    assert list_checks(workspace, project.id) == [imported, theirs]


def test_a_step_in_bulk_leaves_single_answers_alone_and_is_undone_whole(workspace, project, monkeypatch):
    before = [Check("a", {"x": False}), Check("b", {"x": False}, TEACHING), Check("c", {"x": True}, TEACHING)]
    add_checks(workspace, project.id, before)
    steps = [
        answer_in_bulk(workspace, project.id, texts, "x", yes)
        for texts, yes in (("abcdde", True), ("ad", True), ("e", False))
    ]
    assert [(step.rows, step.kept, step.checks) for step in steps] == [(6, 2, 2), (2, 1, 0), (1, 0, 1)]
    assert bulk_steps(workspace, project.id) == [steps[0], steps[2]]
    checks = list_checks(workspace, project.id)
    assert [(check.text, check.in_bulk) for check in checks[3:]] == [("d", True), ("e", True), ("e", True)]
    assert in_queue(checks, AUDIT) == before[:1]
    undo_bulk_step(workspace, project.id, steps[2])
    assert (list_checks(workspace, project.id), bulk_steps(workspace, project.id)) == (checks[:-1], steps[:1])
    undo_bulk_step(workspace, project.id, steps[0])
    monkeypatch.setattr(bulk, "MOST_TEXTS", 3)
    with pytest.raises(SeedtopicsError, match="at most 3 texts"):
        answer_in_bulk(workspace, project.id, "abcd", "x", True)
    assert list_checks(workspace, project.id) == before


def test_a_run_learns_from_checks_only_when_asked_and_until_told_not_to(workspace, project):
    staff, price = current_codebook(workspace, project.id).codebook.ids
    add_check(workspace, project.id, Check("It rained all day.", {staff: False, price: True}, TEACHING))
    steps = [start_run, start_teaching, start_run, lambda *where: start_teaching(*where, teaches=False)]
    tagged = []
    for step in steps:
        step(workspace, project.id)
        tagged.append(finish(workspace, project).tags.tagged[3, 1])
    assert tagged == [False, True, True, False]
    delete_project(workspace, project.id)
    assert list_checks(workspace, project.id) == []
