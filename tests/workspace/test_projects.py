from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from seedtopics import Codebook, SeedtopicsError, Topic
from seedtopics.cache import Cache
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.progress import ignore_progress
from seedtopics.rows.shares import Shares
from seedtopics.tagging.advice import advise
from seedtopics.tagging.settings import Settings
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.codebooks import codebook_history, current_codebook, save_codebook
from seedtopics.workspace.files import list_files, load_table
from seedtopics.workspace.label_studies.studies import list_studies
from seedtopics.workspace.projects import create_project, list_projects, rename_project
from seedtopics.workspace.runs.inputs import fresh_inputs
from seedtopics.workspace.runs.results import load_result
from seedtopics.workspace.runs.stored import list_runs, run_model
from seedtopics.workspace.sample import open_sample
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Record


def test_the_migrations_build_the_schema(workspace):
    with workspace.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Record.metadata) == []


def test_a_workspace_from_a_newer_release_is_refused(workspace):
    with workspace.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SeedtopicsError, match="newer release"):
        Workspace(workspace.home)


def test_a_project_is_there_after_a_restart(workspace, project):
    reopened = Workspace(workspace.home)
    assert [(each.name, each.settings.preset) for each in list_projects(reopened)] == [("Spring", "fast")]
    assert current_codebook(reopened, project.id).codebook.names == ["Staff", "Price"]
    assert load_table(reopened, list_files(reopened, project.id)[0]).frame["text"][1] == "Far too expensive."


@pytest.mark.parametrize(("name", "cause"), [(" SPRING ", "already a project"), ("  ", "a name")])
def test_project_names_are_needed_and_unique(workspace, project, name, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        rename_project(workspace, create_project(workspace, "Autumn").id, name)


def test_only_a_real_edit_adds_a_version(workspace, project):
    first = current_codebook(workspace, project.id)
    assert save_codebook(workspace, project.id, first.codebook).id == first.id
    save_codebook(workspace, project.id, Codebook({"Food": "cake"}))
    names = [version.codebook.names for version in codebook_history(workspace, project.id)]
    assert names == [["Food"], ["Staff", "Price"], []]


def test_a_stale_tab_cannot_overwrite_an_edit(workspace, project):
    opened = current_codebook(workspace, project.id).id
    save_codebook(workspace, project.id, Codebook({"Food": "cake"}), based_on=opened)
    with pytest.raises(SeedtopicsError, match="another tab"):
        save_codebook(workspace, project.id, Codebook({"Noise": "loud"}), based_on=opened)
    assert current_codebook(workspace, project.id).codebook.names == ["Food"]


def test_topics_keep_distinct_colours_through_edits(workspace, project):
    def colours_after(*topics):
        save_codebook(workspace, project.id, Codebook(topics))
        return [list_projects(workspace)[0].colours[topic.id] for topic in topics]

    staff, price = current_codebook(workspace, project.id).codebook
    food = Topic("Food")
    assert colours_after(replace(price, name="Cost"), staff) == [1, 0]
    assert colours_after(food, price) == [0, 1]
    assert colours_after(staff, food, price) == [2, 0, 1]


def test_the_sample_opens_once_and_all_its_seeds_match(workspace, sided_codebook, reviews):
    project = open_sample(workspace)
    assert open_sample(workspace).id == project.id
    assert [check.queue for check in list_checks(workspace, project.id)] == ["audit"] * 130
    (file,) = list_files(workspace, project.id)
    assert file.synthetic
    assert len(set(reviews)) == file.rows >= 300
    assert advise(sided_codebook, SeedIndex(reviews, "en"), project.settings) == []


def test_a_period_is_not_corrected_twice_for_the_texts_that_were_audited(workspace, sided_sample):
    project = open_sample(workspace)
    checks = list_checks(workspace, project.id)
    rows = load_result(workspace, list_runs(workspace, project.id)[0]).with_checks(checks)
    shares, late = Shares(rows, checks, rows.base), (sided_sample["date"] >= "2025-10").to_numpy()
    carried = shares.carried(rows.base.within(late).counted(shares.has))
    labelled = sided_sample["labels"][late].str.contains("Too expensive").mean()
    assert carried.value[rows.tags.codebook.names.index("Too expensive")] == pytest.approx(labelled, abs=0.08)


def test_the_sample_is_what_the_default_preset_makes_of_its_files_today(workspace, sided_codebook, reviews):
    """If this fails, run `make sample`."""
    project = open_sample(workspace)
    (run,), now = list_runs(workspace, project.id), fresh_inputs(workspace, project.id)
    result = load_result(workspace, run)
    assert (project.settings, run.method, run.check_set_id) == (Settings(), now.method, None)
    assert (result.texts, result.tags.codebook) == (reviews, sided_codebook)
    model = run_model(workspace, run, ignore_progress)
    again = model.tag(model.settings.corpus(reviews[:12]), Cache(None), ignore_progress).in_order_of(
        result.tags.codebook
    )
    # Processors round differently, and bfloat16 more so.
    assert abs(again.scores - result.tags.scores[:12]).max() < 0.1
    assert [study.state for study in list_studies(workspace, project.id)] == ["draft"]
