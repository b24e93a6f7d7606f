from dataclasses import replace

import numpy as np
from working import finish, latest

from seedtopics import Codebook, Topic
from seedtopics.checks.answers import TEACHING, Check, named_check
from seedtopics.tables.reader import table_of
from seedtopics.tables.roles import ColumnRoles
from seedtopics.workspace.checks import add_checks, frozen_checks, import_checks, list_checks
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file
from seedtopics.workspace.projects import change_settings, create_project
from seedtopics.workspace.runs.rounds import Rounds, open_round, start_full_round, start_round
from seedtopics.workspace.runs.starting import start_run, start_teaching
from seedtopics.workspace.runs.stored import list_runs


def rounds_of(workspace, project):
    result = latest(workspace, project)
    return Rounds(result, list_checks(workspace, project.id), frozen_checks(workspace, result.run.check_set_id))


def answer_a_round(workspace, project, column, says):
    rounds = rounds_of(workspace, project)
    id, rows = rounds.result.tags.codebook.ids[column], rounds.questions(column, 10)
    add_checks(workspace, project.id, [Check(rounds.result.texts[row], {id: says(row)}, TEACHING) for row in rows])
    assert rounds_of(workspace, project).in_round(column) == 10
    start_round(workspace, rounds.result.run, id)
    return finish(workspace, project)


def test_a_round_changes_one_topic_and_takes_the_place_of_the_last(tagged_sample, workspace, sample):
    project, codebook = tagged_sample, latest(workspace, tagged_sample).tags.codebook
    change_settings(workspace, project.id, thresholds={codebook.ids[0]: 0.4, codebook.ids[2]: 0.7})
    start_run(workspace, project.id)
    first = finish(workspace, project)
    import_checks(workspace, project.id, [named_check(sample["review"][0], "", codebook)])
    save_codebook(workspace, project.id, Codebook(codebook.topics[:-1]))
    second, third = (answer_a_round(workspace, project, column, lambda row: False) for column in (0, 1))

    np.testing.assert_array_equal(third.tags.scores[:, 2:], first.tags.scores[:, 2:])
    np.testing.assert_array_equal(third.tags.scores[:, 0], second.tags.scores[:, 0])
    assert third.run.settings.thresholds == {codebook.ids[2]: 0.7}
    rounds = rounds_of(workspace, project)
    before, after = (result.tags.tagged.sum(axis=0) for result in (first, third))
    assert [rounds.last_round(column)[:2] for column in (0, 1)] == list(zip(before[:2], after[:2], strict=True))
    assert ((after < before)[:2].all(), rounds.untaught(0), rounds.untaught(2)) == (True, 0, 1)
    kept = [run.id for run in list_runs(workspace, project.id)]
    assert (kept[:2], len(kept)) == ([third.run.id, first.run.id], 3)
    assert {path.name for path in workspace.project_folder(project.id).glob("runs/*")} == set(kept)
    assert frozen_checks(workspace, second.run.check_set_id) == []


def test_a_topic_settles_when_its_answers_only_confirm_it_and_until_it_is_edited(tagged_sample, workspace):
    column = rounds_of(workspace, tagged_sample).by_need[0]
    for _ in range(4):
        tagged = latest(workspace, tagged_sample).tags.tagged[:, column]
        answer_a_round(workspace, tagged_sample, column, lambda row, tagged=tagged: bool(tagged[row]))
        rounds = rounds_of(workspace, tagged_sample)
        assert not (rounds.is_settled(column) and rounds.asked[column] < 20)
    assert (rounds.is_settled(column), column in rounds.by_need) == (True, False)

    settled, topics = [], list(rounds.result.tags.codebook)
    for edited in (column - 1, column):
        topics[edited] = replace(topics[edited], seeds=(*topics[edited].seeds, "visit"))
        save_codebook(workspace, tagged_sample.id, Codebook(topics))
        start_run(workspace, tagged_sample.id)
        finish(workspace, tagged_sample)
        settled.append(rounds_of(workspace, tagged_sample).is_settled(column))
    assert settled == [True, False]
    # Only a round's run is replaced, although the others have inherited its rounds.
    runs = list_runs(workspace, tagged_sample.id)
    answer_a_round(workspace, tagged_sample, column, lambda row: False)
    assert [run.id for run in list_runs(workspace, tagged_sample.id)[1:]] == [run.id for run in runs]


def test_a_round_starts_by_itself_only_when_it_is_open_and_full(tagged_sample, workspace):
    run, id = (result := latest(workspace, tagged_sample)).run, result.tags.codebook.ids[1]
    assert not start_full_round(workspace, run, lambda column: 10)
    open_round(workspace, tagged_sample.id, id)
    assert not start_full_round(workspace, run, lambda column: 9 if column == 1 else 10)
    assert start_full_round(workspace, run, lambda column: 10)
    assert not start_full_round(workspace, finish(workspace, tagged_sample).run, lambda column: 10)
    open_round(workspace, tagged_sample.id, id)
    start_teaching(workspace, tagged_sample.id, teaches=False)
    assert not start_full_round(workspace, finish(workspace, tagged_sample).run, lambda column: 10)


def test_a_spot_check_does_not_fill_a_round(tagged_sample, workspace):
    rounds = rounds_of(workspace, tagged_sample)
    result, id = rounds.result, rounds.result.tags.codebook.ids[0]
    given = [Check(text, {id: True}, TEACHING, drawn_from=result.file_marks) for text in result.texts[:12]]
    rounds = replace(rounds, checks=[*given, Check(result.texts[12], {id: True}, TEACHING)])
    assert (rounds.in_round(0), rounds.asked[0], rounds.untaught(0)) == (1, 1, 13)


def test_answering_or_skipping_a_question_leaves_the_next_ones_as_they_were(tagged_sample, workspace):
    rounds = rounds_of(workspace, tagged_sample)
    rows, (id, other, *_), texts = rounds.questions(0, 12), rounds.result.tags.codebook.ids, rounds.result.texts
    given = [Check(texts[rows[0]], {id: True}), Check(texts[rows[1]], {}, TEACHING, skipped_topic=id)]
    given += [Check(texts[rows[2]], {other: True}, TEACHING), Check(texts[rows[3]], {}, TEACHING, skipped_topic=other)]
    assert replace(rounds, checks=given).questions(0, 10) == rows[2:]


def test_a_round_under_the_default_preset_moves_texts_like_those_that_were_answered(workspace):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday", "our visit", "the holiday"]
    kinds = ["The waiter was rude on {}.", "The driver was rude on {}.", "The soup was cold on {}."]
    texts, project = [kind.format(day) for day in days for kind in kinds], create_project(workspace, "Default")
    add_file(workspace, project.id, "a.csv", table_of([(text,) for text in texts], ["text"]), ColumnRoles("text"))
    topics = [Topic("Rude staff", "rude", description="The staff were rude."), Topic("Cold food", "cold")]
    save_codebook(workspace, project.id, Codebook(topics))
    start_run(workspace, project.id)
    before = finish(workspace, project)
    # To this analyst, a driver is not staff.
    after = answer_a_round(workspace, project, 0, lambda row: "waiter" in texts[row])

    assert after.run.settings.preset == "balanced"
    unanswered = after.tags.answers[:, 0] < 0
    waiters, drivers = (unanswered & (np.arange(len(texts)) % 3 == kind) for kind in (0, 1))
    assert (waiters.any(), drivers.any(), before.tags.tagged[drivers, 0].all()) == (True, True, True)
    assert (after.tags.tagged[waiters, 0].all(), after.tags.tagged[drivers, 0].any()) == (True, False)
    assert rounds_of(workspace, project).last_round(0).moved == drivers.sum()
    np.testing.assert_array_equal(after.tags.scores[:, 1], before.tags.scores[:, 1])
