"""What was stored with an earlier format opens whole, here or on another machine."""

import io
import json
import shutil
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seedtopics import SeedtopicsError, Tagger, cache
from seedtopics.analysis.accuracy.caveats import tuning_caveat
from seedtopics.pretrained.hardware import CPU, best_hardware
from seedtopics.tables.joining import with_results
from seedtopics.workspace import discoveries
from seedtopics.workspace.checks import frozen_checks, list_checks
from seedtopics.workspace.codebooks import codebook_history
from seedtopics.workspace.files import list_files
from seedtopics.workspace.label_studies import studies
from seedtopics.workspace.label_studies.raters import list_raters, set_excluded
from seedtopics.workspace.label_studies.surveys import coverage
from seedtopics.workspace.password import stored_password
from seedtopics.workspace.projects import list_projects
from seedtopics.workspace.questions import list_questions
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.results import load_result
from seedtopics.workspace.runs.stored import kept_model_folder, list_runs, run_folder
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.store import archives
from seedtopics.workspace.store.archives import read_archive, write_archive
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Question
from seedtopics.workspace.views.coded_file import coded_questions, coded_table


def assert_whole(workspace, project):
    (file,), (run,) = list_files(workspace, project.id), list_runs(workspace, project.id)
    assert (file.name, file.headers, file.roles.date) == ("spring.csv", ["id", "date", "text"], "date")
    names = [version.codebook.names for version in codebook_history(workspace, project.id)]
    assert [listed[:2] for listed in names] == [["Staff", "Price"], ["Staff", "Price"], []]
    checks = list_checks(workspace, project.id)
    assert [list(check.answers.values()) for check in checks] == [[True, False], [False, False]]
    assert frozen_checks(workspace, run.check_set_id) == checks

    result = load_result(workspace, run)
    frame = with_results(result.files[0].table, result.tags.to_frame()).frame
    assert list(frame[0][:2]) == ["000", "001"]
    assert list(frame[3][:5]) == ["Staff", "Price", "", "Staff|Price", "Staff"]
    model = Tagger.load(run_folder(workspace, run) / "model")
    np.testing.assert_allclose(model.predict_proba(result.texts), result.tags.scores, atol=0.02)

    (discovery,), (study,) = (
        discoveries.list_discoveries(workspace, project.id),
        studies.list_studies(workspace, project.id),
    )
    adopted = discoveries.codebook_id(discovery, discovery.found.topics[0])
    assert adopted == codebook_history(workspace, project.id)[0].codebook.ids[2] == study.design.topics[0].codebook_id
    assert (discovery.inputs["sources"], study.design.labels) == (run.sources, discovery.labels)
    assert discoveries.load_titles(workspace, project.id) == {"Customer service": 0.5}
    ratings = studies.load_ratings(workspace, study.id)
    assert ratings.groupby("rater")["rating"].agg(list).to_dict() == {"rater 1": [0, 1, 2], "analyst": [0, 1, 2]}
    assert (is_outdated(workspace, run), project.teaches) == (True, True)
    return study


def test_a_stored_workspace_opens_whole(stored):
    assert assert_whole(stored, *list_projects(stored)).state == "open"
    assert stored_password(stored.home).matches("a long phrase")


def test_a_saved_model_is_not_taken_for_a_damaged_archive(workspace, release, tmp_path):
    shutil.make_archive(tmp_path / "model", "zip", release / "model")
    with pytest.raises(SeedtopicsError, match="a saved model, not a project"):
        read_archive(workspace, io.BytesIO((tmp_path / "model.zip").read_bytes()), "model.zip")


@pytest.mark.parametrize(("preset", "folder"), [("fast", "model"), ("balanced", "balanced_model")])
def test_a_model_of_version_1_gives_the_same_scores_also_when_saved_again(release, preset, folder, tmp_path):
    released, tagger = json.loads((release / "scores.json").read_bytes()), Tagger.load(release / folder)
    tagger.save(tmp_path)
    for model in (tagger, Tagger.load(tmp_path)):
        scores = model.predict_proba(released["texts"])
        np.testing.assert_allclose(scores, released[preset], atol=2e-4 if best_hardware() == CPU else 0.02)


def test_a_model_of_version_4_keeps_its_reader_and_scores(release):
    folder = release.with_name("6") / "reading_model"
    released, tagger = json.loads((folder / "scores.json").read_bytes()), Tagger.load(folder)
    assert tagger.model_.settings.entailment_model == "seedtopics-reader-1"
    np.testing.assert_allclose(tagger.predict_proba(list(released)), list(released.values()), atol=0.03)


def test_a_stored_archive_opens_whole_beside_another_project(workspace, project, release, run):
    assert "Added “Spring survey”" in run("import-project", release / "project.zip", "--home", workspace.home)[1]
    assert_whole(workspace, next(other for other in list_projects(workspace) if other.id != project.id))
    assert run("export-project", "spring", "--out", "new.zip")[0] == 0
    assert "Added “Spring (2)”" in run("import-project", "new.zip")[1]
    assert "which has “Spring" in run("export-project", "Autumn", "--out", "new.zip")[2]


def test_an_archive_of_version_2_keeps_its_groups_and_a_model_that_reads(workspace, release):
    with (release.with_name("2") / "project.zip").open("rb") as file:
        (run,) = list_runs(workspace, read_archive(workspace, file, "project.zip").id)
    result, model = load_result(workspace, run), Tagger.load(run_folder(workspace, run) / "model")
    rude, _, price = codebook = result.tags.codebook
    assert (codebook.groups, rude.description, price.always) == ({"Staff": [0, 1]}, "The staff were rude.", ("refund",))
    assert (model.codebook_, result.tags.grouped["Staff"][:5].tolist()) == (codebook, [True] * 3 + [False] * 2)
    np.testing.assert_allclose(model.predict_proba(result.texts), result.tags.scores, atol=0.03)


@pytest.mark.parametrize("stored_as", ["home", "project.zip"])
def test_version_3_keeps_how_checks_were_given_and_what_a_run_was_tuned_on(release, tmp_path, stored_as):
    path = release.with_name("3") / stored_as
    workspace = Workspace(shutil.copytree(path, tmp_path / "home") if path.is_dir() else tmp_path / "home")
    if path.is_file():
        read_archive(workspace, io.BytesIO(path.read_bytes()), path.name)
    (project,) = list_projects(workspace)
    checks, result = list_checks(workspace, project.id), load_result(workspace, *list_runs(workspace, project.id))
    staff = result.tags.codebook.ids[0]
    assert [(check.saw_suggestions, check.in_bulk, check.skipped_topic) for check in checks[5:]] == [
        (False, False, None), (True, True, None), (True, False, staff)
    ]  # fmt: skip
    assert (checks[0].drawn_from, tuned_on(result.run)) == (result.file_marks, {"audited": 6})
    assert [check.in_bulk for check in frozen_checks(workspace, result.run.check_set_id)] == [False] * 6 + [True]
    assert result.run.rounds[staff][1] == result.tags.tagged[:, 0].sum()


@pytest.mark.parametrize("stored_as", ["home", "project.zip", "a copy"])
def test_version_4_keeps_questions_weights_kinds_a_reports_edits_and_a_kept_model(release, tmp_path, stored_as):
    workspace = Workspace(shutil.copytree(release.with_name("4") / "home", tmp_path / "home"))
    (project,), file = list_projects(workspace), io.BytesIO((release.with_name("4") / "project.zip").read_bytes())
    if stored_as == "a copy":
        write_archive(workspace, project.id, file := io.BytesIO())
    if stored_as != "home":
        project = read_archive(workspace, file, "p.zip")
    liked, disliked = list_questions(workspace, project.id)
    (file,), (run,) = list_files(workspace, disliked.id), list_runs(workspace, disliked.id)
    assert (file.roles.text, file.roles.weight, load_result(workspace, run).scale.low_is_best) == (
        "disliked",
        "weight",
        True,
    )
    assert disliked.question == Question("Disliked", ["No Negative"], True, True)
    assert (liked.report_edits.comments, disliked.report_edits.outcomes) == (
        {"shares": "Staff lead."},
        codebook_history(workspace, liked.id)[0].codebook.ids[1:],
    )
    coded = coded_table(workspace, project.id, coded_questions(workspace, project.id))
    frame = coded.frame.set_axis(coded.headers, axis=1)
    assert (list(frame["nps, grouped"]), list(frame["Disliked has:Price"])) == (["Promoters", "Detractors"], [1, 0])
    assert (coded.infos[3].codes, coded.infos[6].kind) == ({"England": 1, "USA": 2}, "number")
    kept = Tagger.load(kept_model_folder(workspace, disliked.id, run.kept_model))
    assert (kept.predict(["Too expensive."]).tolist(), is_outdated(workspace, run)) == ([[False, True]], False)


def opened(version, tmp_path, stored_as):
    """Return a copy of a version's workspace, with its own project or the one in its archive."""
    workspace = Workspace(shutil.copytree(version / "home", tmp_path / "home"))
    (project,) = list_projects(workspace)
    if stored_as != "home":
        project = read_archive(workspace, io.BytesIO((version / stored_as).read_bytes()), stored_as)
    return workspace, project


@pytest.mark.parametrize("stored_as", ["home", "project.zip"])
def test_version_5_keeps_who_is_excluded(release, tmp_path, stored_as):
    workspace, project = opened(release.with_name("5"), tmp_path, stored_as)
    (study,) = studies.list_studies(workspace, project.id)
    shop, cafe = list_raters(workspace, study.id)
    assert [(rater.name, rater.excluded) for rater in (shop, cafe)] == [("Shop", True), ("Cafe", False)]
    assert coverage(workspace, study).lacking == 2
    set_excluded(workspace, shop.id, False)
    assert (coverage(workspace, study).lacking, len(studies.load_ratings(workspace, study.id))) == (0, 6)


@pytest.mark.parametrize("stored_as", ["home", "project.zip"])
def test_version_7_keeps_corrections_codes_and_updated_respondents(release, tmp_path, stored_as):
    workspace, project = opened(release.with_name("7"), tmp_path, stored_as)
    first, second = list_files(workspace, project.id)
    assert (first.roles.id, first.roles.corrections["mood"].order) == ("id", ["Grim", "Meh", "Jolly"])
    assert (first.revision, second.replaced_json) == (1, {first.id: [1]})
    assert codebook_history(workspace, project.id)[0].codebook.topics[0].code == "101"
    assert list(coded_table(workspace, project.id, []).frame[0]) == ["1", "3", "2", "4"]


def test_what_an_earlier_release_did_not_record_is_not_taken_for_blind_or_untuned(stored):
    (project,) = list_projects(stored)
    (run,) = list_runs(stored, project.id)
    assert {check.saw_suggestions for check in list_checks(stored, project.id)} == {None}
    run.choices_json["gamma"] = 5
    assert "Possibly tuned" in tuning_caveat(tuned_on(run))[0]


def test_a_copy_is_whole_and_has_links_of_its_own(stored):
    (original,) = list_projects(stored)
    write_archive(stored, original.id, file := io.BytesIO())
    copy = read_archive(stored, file, "p.zip")
    tokens = [
        {link.token for link, _, _ in studies.list_links(stored, study.id)}
        for study in (assert_whole(stored, original), assert_whole(stored, copy))
    ]
    assert (copy.name, studies.list_studies(stored, copy.id)[0].state) == ("Spring survey (2)", "closed")
    assert not tokens[0] & tokens[1]
    assert not any(token.encode() in zipfile.ZipFile(file).read("project.json") for token in tokens[0])


def test_an_archive_is_upgraded_step_by_step(workspace, release, monkeypatch):
    def step(suffix):
        return lambda index: index["projects"][0].update(name=index["projects"][0]["name"] + suffix)

    monkeypatch.setattr(archives, "UPGRADES", [step(" two"), *archives.UPGRADES[1:], step(" three")])
    project = read_archive(workspace, edited(release, lambda index: None), "p.zip")
    assert project.name == "Spring survey two three"
    from_two = edited(release, lambda index: index.update(format_version=2))
    assert read_archive(workspace, from_two, "p.zip").name == "Spring survey three"


def test_stored_topic_ids_do_not_change_with_the_caches_version(stored, monkeypatch):
    monkeypatch.setattr(cache, "_VERSION", 99)
    assert_whole(stored, *list_projects(stored))


def edited(release, edit, added=()):
    with zipfile.ZipFile(release / "project.zip") as archive, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        members = {name: archive.read(name) for name in archive.namelist()} | dict(added)
        edit(index := json.loads(members.pop("project.json")))
        for name, data in (members | {"project.json": json.dumps(index)}).items():
            new.writestr(name, data)
    return file


def test_nothing_is_written_where_an_archive_says(workspace, release, tmp_path):
    def climb(index):
        index["files"].append(index["files"][0] | {"id": "../../../../escaped"})

    with zipfile.ZipFile(release / "project.zip") as archive:
        table = archive.read(next(name for name in archive.namelist() if name.endswith(".parquet")))
    added = {"files/../../../../escaped.parquet": table, "../escaped": b"", str(tmp_path / "escaped"): b""}
    project = read_archive(workspace, edited(release, climb, added), "p.zip")
    assert (len(list_files(workspace, project.id)), list(tmp_path.parent.rglob("escaped*"))) == (2, [])


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda index: index.update(format_version=99), "format version 99"),
        (lambda index: index["files"][0].update(rows=3), "damaged"),
        (lambda index: index["checks"][0].update(project_id="another"), "damaged"),
        (lambda index: index["answers"][0].update(rating=9), "damaged"),
        (lambda index: index["codebooks"][-1]["topics"][0].update(unknown="kept or refused"), "damaged"),
        (lambda index: index["codebooks"][-1]["topics"][0].update(seeds=[1]), "damaged"),
        (lambda index: index["runs"][0].update(codebook_id=index["codebooks"][0]["id"]), "damaged"),
        (lambda index: index["projects"][0]["settings_json"].update(preset="<b>"), "damaged"),
    ],
)
def test_a_newer_or_damaged_archive_adds_nothing(workspace, release, edit, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        read_archive(workspace, edited(release, edit), "p.zip")
    assert (list_projects(workspace), list(workspace.home.glob("*/*"))) == ([], [])


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.randoms(use_true_random=False), st.sampled_from([None, "", "x", -1, 2**70, [], {}, [[]], True]))
def test_any_wrong_value_is_imported_or_plainly_refused(workspace, release, random, value):
    def edit(node):
        key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and random.random() < 0.9:
            edit(node[key])
        else:
            node[key] = value

    before = len(list_projects(workspace))
    try:
        read_archive(workspace, edited(release, edit), "p.zip")
    except SeedtopicsError:
        before -= 1
    assert len(list_projects(workspace)) == len(list(workspace.home.glob("projects/*"))) == before + 1
