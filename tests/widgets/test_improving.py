"""Teach, Audit, Tune and Explore, as far as they need no browser."""

import pytest
import streamlit as st
from page_tabs import open_tab
from working import finish, latest

from seedtopics import SeedtopicsError
from seedtopics.checks.answers import Check, named_check
from seedtopics.tables.reader import table_of
from seedtopics.tables.roles import ColumnRoles
from seedtopics.widgets.common.layout import literal
from seedtopics.workspace import queue
from seedtopics.workspace.checks import add_checks, import_checks
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file
from seedtopics.workspace.jobs import worker
from seedtopics.workspace.projects import change_settings, create_project
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.store.database import Workspace


@pytest.fixture
def workspace(tagged_sample, tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(worker.WorkerProcess, "keep_running", lambda self: None)
    monkeypatch.setattr("streamlit.page_link", lambda page, label, **_: st.text(label))
    return Workspace(tmp_path / "home")


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def words(elements):
    return " ".join(each.value for each in elements)


def test_a_topic_added_to_one_of_nine_identical_texts_is_added_to_nine(workspace, codebook):
    project, texts = create_project(workspace, "Copies"), [*["Nice day out."] * 9, "Too expensive."]
    add_file(workspace, project.id, "a.csv", table_of([(text,) for text in texts], ["text"]), ColumnRoles("text"))
    save_codebook(workspace, project.id, codebook)
    change_settings(workspace, project.id, preset="fast")
    start_run(workspace, project.id)
    finish(workspace, project)
    tab = open_tab("explore", project=project.id)
    assert "9 texts are the same as this one" in words(labelled(tab.button, "Change").click().run().caption)
    tab.run().checkbox[0].check().run()
    labelled(tab.selectbox, "Topic to add").set_value(codebook.ids[0]).run()
    assert "is now on for 9 texts" in words(labelled(tab.button, "Add to the 1 ticked").click().run().caption)
    assert tab.text[-1].value == "Next: teach the tagger your corrections"


def test_a_precision_that_is_out_of_reach_is_said_until_the_next_rule(workspace, tagged_sample):
    result = latest(workspace, tagged_sample)
    lowest = result.tags.scores[:, 0].argsort()
    add_checks(
        workspace,
        tagged_sample.id,
        [
            Check(result.texts[row], {result.tags.codebook.ids[0]: row in lowest[:9]})
            for row in lowest[[*range(9), -1, -2]]
        ],
    )
    tab = open_tab("tune")
    # The grid gives way to a waiting job, once it has fitted the setting on show.
    job = queue.take_next(workspace)
    start_run(workspace, tagged_sample.id)
    worker.run_job(workspace, job)
    labelled(tab.run().radio, "Measure against").set_value("Random audit").run()
    labelled(tab.button, "At least this precision").click().run()
    for _ in range(2):
        assert words(tab.warning) == literal(f"No threshold gives 90% precision for “{result.tags.codebook.names[0]}”.")
        tab.run()
    assert not labelled(tab.button, "Best F1").click().run().warning


def test_an_audit_of_many_topics_keeps_to_ten_until_more_are_chosen(
    workspace, tagged_sample, sided_codebook, sided_sample
):
    save_codebook(workspace, tagged_sample.id, sided_codebook)
    start_run(workspace, tagged_sample.id)
    result, tab = finish(workspace, tagged_sample), open_tab("audit")
    chosen, rarest = tab.multiselect[0].value, sided_codebook.ids[result.tags.tagged.sum(axis=0).argmin()]
    assert (len(chosen), rarest in chosen) == (10, False)

    audit = sided_sample.iloc[result.audit_order[:250]].itertuples()
    checks = [named_check(row.review, row.labels, sided_codebook) for row in audit]
    import_checks(workspace, tagged_sample.id, [Check(c.text, {id: c.answers[id] for id in chosen}) for c in checks])
    assert (tab.run().multiselect[0].value, "**250 audited**, which is enough" in words(tab.success)) == (chosen, True)
    labelled(tab.button, "All topics").click().run()
    assert (tab.multiselect[0].value, len(tab.success)) == (sided_codebook.ids, 0)
    assert open_tab("teach").text[-1].value.startswith("Next: audit random texts")


@pytest.mark.parametrize(
    ("page", "failing"),
    [
        ("teach", "seedtopics.widgets.teach.teaching.start_full_round"),
        ("audit", "seedtopics.widgets.audit.random_audit.AuditCard.ask"),
        ("tune", "seedtopics.widgets.tune.thresholds.load_draft"),
        ("explore", "seedtopics.widgets.explore.text_list.bulk_controls"),
    ],
)
def test_an_error_in_one_part_leaves_the_rest_of_the_page(workspace, monkeypatch, page, failing):
    def fail(*arguments):
        raise SeedtopicsError("Refused")

    monkeypatch.setattr(failing, fail)
    tab = open_tab(page)
    assert (words(tab.error), tab.text[-1].value[:5]) == ("Refused", "Next:")
