"""After any upgrade a stored run is current, and teaching builds on its own model."""

import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import asdict, replace

import numpy as np
import pytest
from working import finish, latest

from seedtopics import Tagger
from seedtopics.checks.answers import TEACHING, UNCHECKED, Check
from seedtopics.pretrained.defaults import LARGE_ENTAILMENT_MODEL, SMALL_ENTAILMENT_MODEL
from seedtopics.tagging.presets import PRESETS
from seedtopics.tagging.settings import Settings
from seedtopics.workspace import queue
from seedtopics.workspace.checks import add_checks
from seedtopics.workspace.codebooks import get_codebook, save_codebook
from seedtopics.workspace.discoveries import list_discoveries
from seedtopics.workspace.projects import change_settings, get_project, list_projects
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.runs import fitting
from seedtopics.workspace.runs.bringing_in import bring_in_model
from seedtopics.workspace.runs.inputs import has_new_reader, is_outdated
from seedtopics.workspace.runs.rounds import start_round
from seedtopics.workspace.runs.starting import start_run, start_teaching
from seedtopics.workspace.runs.stored import list_runs, model_files, run_folder
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.store.archives import read_archive
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.row_upgrades import run_with_choices, without_retired_stages

STORED = [
    "2/project.zip",
    *(f"{folder}/{form}" for folder in ("1", "3", "4", "5/reviewed", "6") for form in ("home", "project.zip")),
]


def opened(path, tmp_path):
    """Return a workspace with what is stored there, and its last question, whose topics are those of its run."""
    workspace = Workspace(shutil.copytree(path, tmp_path / "home") if path.is_dir() else tmp_path / "home")
    if path.is_file():
        read_archive(workspace, io.BytesIO(path.read_bytes()), path.name)
    question = list_questions(workspace, list_projects(workspace)[0].id)[-1]
    save_codebook(workspace, question.id, get_codebook(workspace, list_runs(workspace, question.id)[0].codebook_id))
    return workspace, question


def change_the_defaults(monkeypatch):
    for name, preset in PRESETS.items():
        stages = replace(preset.stages, pooling="cls", zero_shot="none")
        monkeypatch.setitem(PRESETS, name, replace(preset, stages=stages, omega=0.3, english_encoder="later/encoder"))


@pytest.mark.parametrize("path", STORED)
def test_a_stored_run_is_current_and_teaching_one_topic_changes_no_other(release, tmp_path, monkeypatch, path):
    workspace, question = opened(release.parent / path, tmp_path)
    before = latest(workspace, question)
    marked, (taught, *_) = tuned_on(before.run), before.tags.codebook.ids
    answers = np.full(before.tags.scores.shape, UNCHECKED) if before.tags.answers is None else before.tags.answers
    assert not is_outdated(workspace, before.run)
    change_the_defaults(monkeypatch)
    assert (is_outdated(workspace, before.run), tuned_on(before.run)) == (False, marked)

    for start in (lambda run: start_round(workspace, run, taught), lambda run: start_teaching(workspace, question.id)):
        earlier = latest(workspace, question)
        add_checks(workspace, question.id, [Check(f"It was run {earlier.run.id}.", {taught: True}, TEACHING)])
        start(earlier.run)
        fitting._latest.clear()
        after = finish(workspace, question)
        # One stored project has answers about its second topic that only teaching from all checks takes up.
        others = slice(2 if path.startswith("3") and not after.run.is_round else 1, None)
        np.testing.assert_array_equal(after.tags.answers[:, others], answers[:, others])
        np.testing.assert_array_equal(after.tags.scores[:, others], before.tags.scores[:, others])
        assert (after.tags.scores[:, 0] != earlier.tags.scores[:, 0]).any()
        assert (after.run.settings, is_outdated(workspace, after.run)) == (before.run.settings, False)
    model = Tagger.load(run_folder(workspace, after.run) / "model")
    np.testing.assert_allclose(model.predict_proba(after.texts), after.tags.scores, atol=0.03)

    change_settings(workspace, question.id, stages={"seeded": "guided_lda"})
    assert is_outdated(workspace, after.run)


def test_only_the_first_new_fit_after_an_upgrade_is_said_to_have_a_new_reader(release, tmp_path):
    workspace, question = opened(release.with_name("2") / "project.zip", tmp_path)
    runs = [latest(workspace, question).run]
    for _ in range(2):
        start_run(workspace, question.id)
        runs.append(finish(workspace, question).run)
    assert (has_new_reader(*runs[:2]), has_new_reader(*runs[1:])) == (True, False)


def test_tagging_without_the_checks_fits_anew_where_the_vae_was_taught(release, tmp_path):
    workspace, question = opened(release / "home", tmp_path)
    start_teaching(workspace, question.id, teaches=False)
    untaught = finish(workspace, question)
    start_run(workspace, question.id)
    np.testing.assert_array_equal(finish(workspace, question).tags.scores, untaught.tags.scores)


@pytest.mark.parametrize("path", ["5/reviewed/home", "6/home", "6/project.zip"])
def test_a_stored_round_gives_way_to_the_next(release, tmp_path, path):
    workspace, question = opened(release.parent / path, tmp_path)
    result = latest(workspace, question)
    start_round(workspace, result.run, result.tags.codebook.ids[0])
    run = finish(workspace, question).run
    assert [each.id for each in list_runs(workspace, question.id)] == [run.id]


def test_a_model_with_a_retired_backend_is_brought_in_and_taught(workspace, project, release, tmp_path):
    shutil.make_archive(tmp_path / "model", "zip", release / "balanced_model")
    bring_in_model(workspace, project.id, (tmp_path / "model.zip").read_bytes(), "model.zip")
    brought = finish(workspace, project)
    assert "zero_shot" not in get_project(workspace, project.id).settings.stages
    add_checks(workspace, project.id, [Check(brought.texts[0], {brought.tags.codebook.ids[0]: False}, TEACHING)])
    start_teaching(workspace, project.id)
    taught = finish(workspace, project)
    np.testing.assert_array_equal(taught.tags.scores[:, 1], brought.tags.scores[:, 1])
    assert model_files(workspace, taught.run).description["head"]["backend"] == "sampled_entailment"
    assert not is_outdated(workspace, taught.run)


@pytest.fixture
def earlier_readers(monkeypatch):
    readers = dict.fromkeys(["fast", "balanced"], SMALL_ENTAILMENT_MODEL) | {"thorough": LARGE_ENTAILMENT_MODEL}
    for name, reader in readers.items():
        monkeypatch.setitem(PRESETS, name, replace(PRESETS[name], english_reader=reader, multilingual_reader=None))


@pytest.mark.parametrize("preset", ["fast", "balanced", "thorough", "paper"])
@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"language": "de"},
        {"language": "de", "entailment_model": "some/reader", "stages": {"seeded_words": "nouns_and_adjectives"}},
        {"omega": 0.8, "encoder": "some/encoder", "stages": {"pooling": "mean", "zero_shot": "entailment"}},
    ],
)
def test_an_earlier_runs_choices_are_told_from_the_defaults(earlier_readers, preset, chosen):
    settings = Settings(preset, **chosen)
    used = asdict(settings.resolved())
    run = {"id": "a", "settings_json": used | {"stages": used["stages"] | {"text_rules": 2}}}
    upgraded = run_with_choices(run, {"settings_json": asdict(settings)})
    assert (upgraded["choices_json"], upgraded["settings_json"]) == (asdict(settings), used)


def test_a_choice_that_was_taken_back_after_the_run_still_counts_as_its_own(earlier_readers):
    used = asdict(Settings(stages={"calibration": "flow", "zero_shot": "sampled_entailment"}).resolved())
    upgraded = run_with_choices({"id": "a", "settings_json": used}, {"settings_json": asdict(Settings())})
    assert upgraded["choices_json"] == asdict(Settings(stages={"calibration": "flow"}))
    assert without_retired_stages({"stages": {"zero_shot": "sampled_entailment"}}) == {"stages": None}


@pytest.mark.parametrize("form", ["home", "project.zip"])
def test_a_search_of_a_runs_untagged_texts_keeps_its_rows(release, tmp_path, form):
    if form == "home":
        path = shutil.copytree(release / "home", tmp_path / "stored")
        with closing(sqlite3.connect(path / "seedtopics.db")) as database, database:
            database.execute("update discoveries set inputs = json_set(inputs, '$.untagged_in', (select id from runs))")
    else:
        with zipfile.ZipFile(release / form) as stored, zipfile.ZipFile(path := tmp_path / form, "w") as edited:
            index = json.loads(stored.read("project.json"))
            index["discoveries"][0]["inputs"]["untagged_in"] = index["runs"][0]["id"]
            for name in stored.namelist():
                edited.writestr(name, json.dumps(index) if name == "project.json" else stored.read(name))
    workspace, question = opened(path, tmp_path)
    (discovery,), untagged = list_discoveries(workspace, question.id), ~latest(workspace, question).tags.tagged.any(1)
    rows = np.unpackbits(np.frombuffer(bytes.fromhex(discovery.inputs["rows"]), np.uint8), count=len(untagged))
    assert (rows.tolist(), untagged.any(), discovery.inputs["filter"]) == (list(untagged), True, "those with no topic")


def test_a_job_that_waited_through_an_upgrade_says_so(release, tmp_path):
    path = shutil.copytree(release.with_name("5") / "reviewed" / "home", tmp_path / "stored")
    with closing(sqlite3.connect(path / "seedtopics.db")) as database, database:
        database.execute("update jobs set state = 'queued' where id = 1")
    workspace, question = opened(path, tmp_path)
    assert "was upgraded" in queue.latest_job(workspace, question.id, "tag").error
    assert queue.take_next(workspace) is None
