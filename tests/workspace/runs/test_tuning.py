import numpy as np
import pytest
from working import finish, latest

from seedtopics import Codebook, SeedtopicsError
from seedtopics.analysis.accuracy.estimates import MEASURES
from seedtopics.checks.answers import TEACHING, Check, named_check
from seedtopics.tagging import fit
from seedtopics.tagging.tuning import Tuning
from seedtopics.workspace import queue
from seedtopics.workspace.checks import add_check, import_checks
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.projects import change_settings
from seedtopics.workspace.runs import grids
from seedtopics.workspace.runs.grids import GRID_JOB, GridStore
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.results import load_result
from seedtopics.workspace.runs.starting import start_run, start_teaching
from seedtopics.workspace.runs.tuning import apply_draft, change_draft, load_draft, tuned_on
from seedtopics.workspace.views.preview import Preview


def fit_next_point(workspace, project, run, truth=None):
    """The grid fits one point, and then gives way to the job that is waiting."""
    queue.submit_for_run(workspace, run, GRID_JOB)
    waiting = start_run(workspace, project.id)
    finish(workspace, project)
    queue.cancel(workspace, waiting.id)
    return preview_of(workspace, run, truth)


def preview_of(workspace, run, truth=None):
    result, store = load_result(workspace, run), GridStore(workspace, run)
    preview = Preview(result, store, store.frame(), truth or result.audit_truth([]))
    preview.catch_up()
    return preview


def on_show(preview, draft):
    steps = preview.steps(draft)
    return preview.tally(draft.point)[:, steps, np.arange(len(steps))]


@pytest.fixture
def audited(tagged_sample, workspace, sample):
    codebook = latest(workspace, tagged_sample).tags.codebook
    checks = [named_check(row.review, row.labels, codebook) for row in sample[:80].itertuples()]
    import_checks(workspace, tagged_sample.id, checks)
    return checks


@pytest.mark.parametrize("teaches", [False, True])
def test_what_tune_shows_is_what_applying_gives(tagged_sample, workspace, audited, sample, teaches):
    project, result = tagged_sample, latest(workspace, tagged_sample)
    codebook, truth = result.tags.codebook, result.audit_truth(audited)
    if teaches:
        start_teaching(workspace, project.id)
        result = finish(workspace, project)
    change_draft(workspace, result.run, gamma=5.0, omega=0.6, thresholds={codebook.ids[0]: 0.23})
    preview, draft = fit_next_point(workspace, project, result.run, truth), load_draft(workspace, result.run)
    assert list(preview.tallies) == [(5.0, 0.6)]
    shown, changes = on_show(preview, draft), preview.changes(draft)
    assert preview.counts(shown)["lost"].any()

    # Neither a later check nor a later edit may slip into what is applied.
    add_check(workspace, project.id, named_check(sample["review"][200], "", codebook))
    save_codebook(workspace, project.id, Codebook(codebook.topics[1:]))
    apply_draft(workspace, result.run)
    applied = finish(workspace, project)
    before, after = result.tags.tagged, applied.tags.tagged
    counts = {"tagged": after, "gained": after & ~before, "lost": before & ~after}
    for name, expected in counts.items():
        assert preview.counts(shown)[name].tolist() == expected.sum(axis=0).tolist()
    assert changes[1].lost.tolist() == np.flatnonzero(counts["lost"][:, 1]).tolist()
    for measure in MEASURES:
        assert preview.estimates(shown).overall(measure) == pytest.approx(applied.estimates(truth).overall(measure))
    save_codebook(workspace, project.id, codebook)
    assert not is_outdated(workspace, applied.run)
    assert load_draft(workspace, applied.run) == applied.run.settings.tuning == draft
    with pytest.raises(SeedtopicsError, match="A newer run"):
        apply_draft(workspace, result.run)

    # The grid is the same, and the applied threshold is now where scores cross a half.
    again = preview_of(workspace, applied.run)
    assert (list(again.tallies), again.scale[again.steps(draft)[0], 0]) == ([(5.0, 0.6)], 0.5)
    assert on_show(again, draft)[0].tolist() == shown[0].tolist()


def test_a_run_is_marked_as_tuned_for_as_long_as_it_has_chosen_settings(tagged_sample, workspace, audited):
    marks = [tuned_on(latest(workspace, tagged_sample).run)]
    for changes in ({"gamma": 5}, {}, {"gamma": 1}):
        change_settings(workspace, tagged_sample.id, **changes)
        start_run(workspace, tagged_sample.id)
        marks.append(tuned_on(finish(workspace, tagged_sample).run))
    assert marks == [{}, *[{"audited": 80, "labelled": 330}] * 2, {}]


def test_settings_that_were_chosen_with_nothing_measured_are_not_tuned(workspace, project):
    for gamma in (5, 10):
        change_settings(workspace, project.id, gamma=gamma)
        start_run(workspace, project.id)
        assert tuned_on(finish(workspace, project).run) == {}


def test_teaching_keeps_thresholds_and_unapplied_moves(workspace, project):
    staff, price = current_codebook(workspace, project.id).codebook.ids
    change_settings(workspace, project.id, thresholds={staff: 0.3})
    start_run(workspace, project.id)
    change_draft(workspace, finish(workspace, project).run, gamma=5.0, thresholds={staff: 0.3, price: 0.7})
    add_check(workspace, project.id, Check("It rained all day.", {price: False}, TEACHING))
    start_teaching(workspace, project.id)
    run = finish(workspace, project).run
    assert run.settings.tuning == Tuning(1, 0.8, {staff: 0.3})
    assert load_draft(workspace, run) == Tuning(5, 0.8, {staff: 0.3, price: 0.7})


def test_a_huge_projects_grid_holds_a_sample_and_the_checked_texts(tagged_sample, workspace, monkeypatch):
    monkeypatch.setattr(grids, "SAMPLED_TEXTS", 50)
    monkeypatch.setattr(fit, "MOST_HELD_BYTES", 0)
    project, result = tagged_sample, latest(workspace, tagged_sample)
    last = int(result.audit_order[-1])
    add_check(workspace, project.id, Check(result.texts[last], {result.tags.codebook.ids[0]: True}))
    preview = fit_next_point(workspace, project, result.run)
    assert (set(preview.rows), list(preview.tallies)) == ({*result.audit_order[:50], last}, [(1, 0.8)])
    fitted = preview.tallies[1, 0.8][0, preview.steps(result.run.settings.tuning)[0]]
    assert fitted.tolist() == result.tags.tagged[preview.rows].sum(axis=0).tolist()


def test_a_damaged_point_is_fitted_again(workspace, project):
    start_run(workspace, project.id)
    run = finish(workspace, project).run
    before = fit_next_point(workspace, project, run).tallies[1.0, 0.8]
    next(workspace.cache_folder(project.id).glob("grids/*/1.0-0.8*")).write_bytes(b"junk")
    assert preview_of(workspace, run).tallies == {}
    assert np.array_equal(fit_next_point(workspace, project, run).tallies[1.0, 0.8], before)
