from dataclasses import replace

import numpy as np
import pytest

from seedtopics import Codebook, Topic
from seedtopics.analysis.accuracy.estimates import MEASURES
from seedtopics.checks.answers import AUDIT, TEACHING, UNCHECKED, Check, named_check
from seedtopics.workspace.checks import add_check, import_checks, list_checks, undo_check
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.drafts import Draft, change_draft, load_draft
from seedtopics.workspace.jobs import queue, tuning
from seedtopics.workspace.jobs.tagging import start_run, start_teaching
from seedtopics.workspace.jobs.tuning import GridStore, apply_draft, start_grid
from seedtopics.workspace.jobs.worker import run_job
from seedtopics.workspace.projects import delete_project
from seedtopics.workspace.runs import is_outdated, list_runs
from seedtopics.workspace.views.check_queue import next_row
from seedtopics.workspace.views.preview import Preview
from seedtopics.workspace.views.results import load_result


def finish(workspace, project):
    job = queue.take_next(workspace)
    run_job(workspace, job)
    assert queue.latest_job(workspace, project.id, job.kind).state == "done"
    return load_result(workspace, list_runs(workspace, project.id)[0])


def fit_next_point(workspace, project, run):
    """The grid fits one point, and then gives way to the job that is waiting."""
    start_grid(workspace, run)
    waiting = start_run(workspace, project.id)
    finish(workspace, project)
    queue.cancel(workspace, waiting.id)
    return GridStore(workspace, run).load()


def test_checks_outlive_renaming_reordering_and_a_rerun(workspace, project):
    staff, price = current_codebook(workspace, project.id).codebook
    add_check(workspace, project.id, Check("The staff were rude.", {staff.id: True, price.id: False}))
    save_codebook(workspace, project.id, Codebook([Topic("Rain"), price, replace(staff, name="Service")]))
    start_run(workspace, project.id)
    result, checks = finish(workspace, project), list_checks(workspace, project.id)
    assert result.audit_truth(checks).answers.tolist() == [[UNCHECKED, 0, 1]]

    asked, ids = [], result.tags.codebook.ids
    while (row := next_row(result, checks, AUDIT, ids)) is not None:
        asked.append(result.texts[row])
        checks.append(Check(asked[-1], dict.fromkeys(ids, False)))
    assert sorted(asked) == sorted(filter(None, result.texts))
    assert next_row(result, checks, TEACHING, ids) is None
    assert next_row(result, [replace(check, queue=TEACHING) for check in checks], AUDIT, ids) is not None


def test_undo_takes_back_one_answer_of_its_own_queue(workspace, project):
    imported, first, second = (Check("Too dear.", {"x": yes}) for yes in (True, False, True))
    assert import_checks(workspace, project.id, [imported]) == 1
    assert import_checks(workspace, project.id, [imported]) == 0
    for check in (first, second, teaching := Check("ok", {}, TEACHING)):
        add_check(workspace, project.id, check)
    assert [undo_check(workspace, project.id, AUDIT) for _ in range(3)] == [second, first, None]
    assert list_checks(workspace, project.id) == [imported, teaching]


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


@pytest.mark.parametrize("teaches", [False, True])
def test_what_tune_shows_is_what_applying_gives(tagged_sample, workspace, sample, teaches):
    project = tagged_sample
    result = load_result(workspace, list_runs(workspace, project.id)[0])
    codebook = result.tags.codebook
    checks = [named_check(row.review, row.labels, codebook) for row in sample[:80].itertuples()]
    import_checks(workspace, project.id, checks)
    if teaches:
        start_teaching(workspace, project.id)
        result = finish(workspace, project)
    change_draft(workspace, result.run, gamma=5.0, omega=0.6, thresholds={codebook.ids[0]: 0.23})
    grid = fit_next_point(workspace, project, result.run)
    assert list(grid.scores) == [(5.0, 0.6)]
    preview = Preview(result, grid, load_draft(workspace, result.run), result.audit_truth(checks))
    assert any(len(change.lost) for change in preview.changes)

    # Neither a later check nor a later edit may slip into what is applied.
    add_check(workspace, project.id, named_check(sample["review"][200], "", codebook))
    save_codebook(workspace, project.id, Codebook(codebook.topics[1:]))
    apply_draft(workspace, result.run)
    applied = finish(workspace, project)
    assert np.array_equal(applied.tags.tagged, preview.tagged)
    for measure in MEASURES:
        expected = applied.estimates(preview.truth).overall(measure)
        assert preview.here.overall(measure) == pytest.approx(expected)
        assert preview.everywhere.overall(measure).at(*grid.place_of(preview.draft.point)) == pytest.approx(expected)
    save_codebook(workspace, project.id, codebook)
    assert not is_outdated(workspace, applied.run)
    assert load_draft(workspace, applied.run) == Draft.of(applied.run) == preview.draft
    assert list(GridStore(workspace, applied.run).load().scores) == [(5.0, 0.6)]
    assert len(list_runs(workspace, project.id)) == 2 + teaches


def test_a_large_projects_grid_holds_a_sample_and_the_checked_texts(tagged_sample, workspace, monkeypatch):
    monkeypatch.setattr(tuning, "MOST_TEXTS", 50)
    project = tagged_sample
    result = load_result(workspace, list_runs(workspace, project.id)[0])
    last = int(result.audit_order[-1])
    add_check(workspace, project.id, Check(result.texts[last], {result.tags.codebook.ids[0]: True}))
    grid = fit_next_point(workspace, project, result.run)
    assert set(grid.rows) == {*result.audit_order[:50], last}
    assert grid.scores[1.0, 0.8] == pytest.approx(result.tags.scores[grid.rows], abs=0.02)


def test_a_damaged_point_is_fitted_again(workspace, project):
    start_run(workspace, project.id)
    run = finish(workspace, project).run
    before = fit_next_point(workspace, project, run).scores[1.0, 0.8]
    next(workspace.cache_folder(project.id).glob("grids/*/1.0-0.8*")).write_bytes(b"junk")
    assert GridStore(workspace, run).load() is None
    assert np.array_equal(fit_next_point(workspace, project, run).scores[1.0, 0.8], before)
