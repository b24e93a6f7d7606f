"""What a tab does about changes that were made elsewhere."""

import pytest
from page_tabs import open_tab
from working import finish

from seedtopics.tables.reader import table_of
from seedtopics.tables.roles import ColumnRoles
from seedtopics.widgets.common.layout import literal
from seedtopics.widgets.common.state import forget_texts, run_result, untagged_rows
from seedtopics.widgets.topics.status import work_key
from seedtopics.workspace import queue
from seedtopics.workspace.files import add_file, change_file, list_files, text_sources
from seedtopics.workspace.jobs.worker import WorkerProcess
from seedtopics.workspace.projects import change_settings, create_project, delete_project, get_project
from seedtopics.workspace.questions import add_question, remove_question
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.runs.stored import list_runs, run_folder
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Question


@pytest.fixture
def workspace(tagged_sample, tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(WorkerProcess, "keep_running", lambda self: None)
    monkeypatch.setattr("streamlit.page_link", lambda *arguments, **options: None)
    return Workspace(tmp_path / "home")


def editing(tab, project):
    tab.session_state[work_key(project.id)] = "Edit topics"
    return tab


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_only_a_real_change_of_columns_is_written(workspace, tagged_sample):
    tab, (file,) = open_tab("data"), list_files(workspace, tagged_sample.id)
    change_file(workspace, file.id, roles_json=file.roles_json | {"date": None}, blank_label_is_no_topic=False)
    for group in (None, "site"):
        labelled(tab.selectbox, "Group").set_value(group).run()
        (now,) = list_files(workspace, tagged_sample.id)
        assert (now.roles.date, now.blank_label_is_no_topic, now.roles.group) == (None, False, group)


def test_settings_show_what_another_tab_chose(workspace, tagged_sample):
    topics, data = open_tab("topics"), open_tab("data")
    change_settings(workspace, tagged_sample.id, preset="thorough", language="de", seed=7)
    assert labelled(editing(topics, tagged_sample).run().radio, "Preset").value == "thorough"
    assert labelled(data.run().selectbox, "Language of the texts").value == "de"
    labelled(editing(topics, tagged_sample).number_input, "Random seed").set_value(8).run()
    settings = get_project(workspace, tagged_sample.id).settings
    assert (settings.preset, settings.language, settings.seed) == ("thorough", "de", 8)


def test_tagging_again_says_what_a_chat_model_would_be_sent(workspace, tagged_sample, reviews):
    change_settings(workspace, tagged_sample.id, preset="llm")
    tab = open_tab("topics")
    assert labelled(tab.button, "Tag again")
    assert f"A run sends **{len(set(reviews))} requests**." in [each.value for each in tab.markdown]


def test_a_runs_rows_are_kept_until_a_choice_of_columns_changes(workspace, tagged_sample):
    (run,), (file,) = list_runs(workspace, tagged_sample.id), list_files(workspace, tagged_sample.id)
    before = run_result(run)
    assert run_result(run) is before
    assert "rating: 5" in before.context(0)
    change_file(workspace, file.id, roles_json=file.roles_json | {"rating": None})
    assert "rating" not in run_result(run).context(0)


def test_before_any_run_a_filter_counts_no_blank_as_a_text(workspace):
    project = create_project(workspace, "Unread")
    table = table_of([("Rude staff", "Hall"), ("", "Hall"), ("Long wait", "Park")], ["answer", "site"])
    add_file(workspace, project.id, "answers.csv", table, ColumnRoles(text="answer", group="site"))
    rows = untagged_rows(project, text_sources(list_files(workspace, project.id)))
    assert rows.blank.tolist() == [False, True, False]


def test_nothing_stands_in_for_a_deleted_question_or_project(workspace, tagged_sample):
    question = add_question(workspace, tagged_sample.id, Question("Again", shares_codebook=True), ["review"])
    tab = open_tab("topics", project=tagged_sample.id, question=question.id)
    remove_question(workspace, question)
    labelled(tab.button, "Tag the texts").click().run()
    assert ([each.value for each in tab.warning], queue.is_any_waiting(workspace)) == (
        ["This question has been deleted."],
        False,
    )

    labelled(tab.button, "Go on without it").click().run()
    other = create_project(workspace, "Other")
    editing(tab, tagged_sample).run()
    delete_project(workspace, tagged_sample.id)
    for each in (labelled(tab.button, "Tag the texts").click().run(), open_tab("data", project=tagged_sample.id)):
        assert ([warning.value for warning in each.warning], len(each.title)) == (["This project has been deleted."], 0)
    assert labelled(each.button, "Go on without it").click().run().session_state["project_id"] == other.id


def test_a_damaged_file_is_named_and_its_remedy_works(workspace, tagged_sample):
    tags = run_folder(workspace, list_runs(workspace, tagged_sample.id)[0]) / "tags.safetensors"
    tags.write_bytes(tags.read_bytes()[:-9])
    forget_texts()
    tab = open_tab("topics")
    assert literal(f"“{tags}” is damaged") in tab.error[0].value
    start_run(workspace, tagged_sample.id)
    finish(workspace, tagged_sample)
    assert (len(tab.run().error), len(tab.exception)) == (0, 0)

    (table,) = workspace.home.glob("projects/*/files/*")
    table.write_bytes(table.read_bytes()[:-9])
    forget_texts()
    tab = open_tab("data")
    assert literal(f"“{table}” is damaged") in tab.error[0].value
    assert not labelled(tab.button, "Remove").disabled
