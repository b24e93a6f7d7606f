"""Clicks and ends of jobs that come at awkward moments. The jobs stay queued until a test ends them."""

from pathlib import Path

import pytest
from driving import button, cell, go_to, open_tab, saved_codebook, settle
from playwright.sync_api import expect
from waiting import wait_until

from seedtopics.workspace import queue
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.jobs.worker import run_job
from seedtopics.workspace.projects import change_settings, list_projects
from seedtopics.workspace.runs.starting import RunOrder, start_run
from seedtopics.workspace.store.archives import write_archive
from seedtopics.workspace.store.database import Workspace


def test_nothing_is_lost_or_done_twice(tagged_sample, server, no_jobs, page, tmp_path):
    workspace = Workspace(server.home)
    with (archive := tmp_path / "sample.zip").open("wb") as file:
        write_archive(workspace, tagged_sample.id, file)
    go_to(page, "Topics")

    open_tab(page, "Edit topics")
    cell(page, 0, "Seed words").fill("zebra")
    button(page, "Tag the texts").click()
    expect(button(page, "Cancel")).to_be_visible()
    job = queue.latest_job(workspace, tagged_sample.id, "tag")
    assert get_codebook(workspace, RunOrder.of(job).inputs.codebook_id).topics[0].seeds == ("zebra",)

    button(page, "Rename").click()
    page.get_by_label("Project name").fill("Half a na")
    queue.cancel(workspace, job.id)
    expect(page.get_by_text("Ended.")).to_be_visible()
    settle(page)
    expect(page.get_by_label("Project name")).to_have_value("Half a na")
    page.keyboard.press("Escape")
    expect(page.get_by_text("The run was cancelled")).to_be_visible()
    settle(page)

    open_tab(page, "Edit topics")
    cell(page, 0, "Seed words").fill("gnu")
    page.go_back()
    expect(page.get_by_role("heading", name="Data", exact=True)).to_be_visible()
    wait_until(lambda: saved_codebook(server).topics[0].seeds == ("gnu",))
    go_to(page, "Topics")
    open_tab(page, "Edit topics")
    cell(page, 0, "Seed words").fill("okapi")
    go_to(page, "Data")
    assert saved_codebook(server).topics[0].seeds == ("okapi",)

    button(page, "Export or import").click()
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(archive)
    button(page, "Import it").dblclick()
    expect(page.get_by_role("dialog")).to_have_count(0)
    copy, _ = list_projects(workspace)

    start_run(workspace, copy.id)
    go_to(page, "Topics")
    button(page, "Delete project").click()
    button(page, "Delete for good").click()
    expect(page.get_by_role("heading", name="Data", exact=True)).to_be_visible()
    settle(page)
    assert tagged_sample.id in page.url
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


@pytest.mark.parametrize("server", [[Path(__file__).with_name("pausing_app.py")]], ids=["pausing"], indirect=True)
def test_a_run_that_ends_while_the_page_is_drawn_is_shown(tagged_sample, server, page, tmp_path):
    workspace, paused = Workspace(server.home), tmp_path / "paused"

    def end_the_run_during_the_pause():
        wait_until(paused.exists)
        paused.unlink()
        run_job(workspace, queue.take_next(workspace, ["tag"]))

    go_to(page, "Teach")
    expect(page.locator(".card .done")).to_contain_text("0 of 10")
    queue.cancel(workspace, queue.latest_job(workspace, tagged_sample.id, "warming").id)
    page.keyboard.type("ynynynynyn")
    end_the_run_during_the_pause()
    expect(page.get_by_role("heading", name="→")).to_be_visible()
    expect(page.locator(".card .done span")).to_have_text("0 of 10")

    expect(page.get_by_text("This run learnt from 10 texts")).to_be_visible()
    button(page, "Tag without them").click()
    end_the_run_during_the_pause()
    expect(page.get_by_text("learns from every answer: 10 texts so far")).to_be_visible()

    go_to(page, "Tune")
    expect(page.locator(".tuner")).to_be_visible()
    change_settings(workspace, tagged_sample.id, thresholds={saved_codebook(server).ids[0]: 0.9})
    start_run(workspace, tagged_sample.id)
    end_the_run_during_the_pause()
    expect(page.get_by_text("model's own:").first).to_be_visible()
