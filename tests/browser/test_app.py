import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from driving import (
    button,
    cell,
    choose,
    create_project,
    download,
    go_to_topics,
    open_tab,
    saved_codebook,
    search,
    settle,
    type_in_cell,
    upload,
)
from playwright.sync_api import expect
from sqlalchemy import select

from seedtopics.workspace.projects import list_projects
from seedtopics.workspace.runs.stored import list_runs
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job

pytestmark = pytest.mark.browser


def test_upload_edit_run_refresh_and_download_every_row(page, server, reviews):
    answers = [*reviews[280:], "", "None", "Un café à £9, vraiment?"]
    rows = [[f"{number:04}", text] for number, text in enumerate(answers)]
    csv.writer(file := io.StringIO(), delimiter=";").writerows([["id", "answer"], *rows])
    create_project(page, "Spring survey")
    upload(page, "survey.csv", file.getvalue().encode("cp1252", errors="ignore"))
    expect(page.get_by_text("53 rows: 52 with a text, 1 blank")).to_be_visible()
    go_to_topics(page)

    button(page, "Topic library").click()
    search(page, "What are your texts about?", "Parcel delivery")
    settle(page)
    button(page, "Use these topics").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    ids = saved_codebook(server).ids
    edits, last = ["cake, sandwich", "stale", "portions, tariff"], len(ids)
    for row, seeds in enumerate(edits):
        type_in_cell(page, row, "Seed words", seeds)
    type_in_cell(page, last, "Seed words", "car park, valet")
    expect(page.get_by_text("Not saved. The topic with the seed words")).to_be_visible()
    type_in_cell(page, last, "Topic", "Car")
    added = saved_codebook(server).ids[last]
    type_in_cell(page, last, "Topic", "Parking")
    page.get_by_role("button", name="Delete this topic").nth(3).click()
    for unmatched in ("tariff", "valet"):
        expect(page.locator(".topic-editor .unmatched", has_text=unmatched)).to_be_visible()
    settle(page)
    codebook = saved_codebook(server)
    assert [", ".join(topic.seeds) for topic in codebook][:3] == edits
    assert codebook.ids == [*ids[:3], *ids[4:], added]

    button(page, "Tag the texts").click()
    expect(button(page, "Cancel")).to_be_visible()
    page.reload()
    expect(button(page, "Cancel")).to_be_visible()
    expect(page.get_by_text("left in this step")).to_be_visible()
    open_tab(page, "Edit topics")
    button(page, "Settings").click()
    page.get_by_role("slider", name="Go by meaning").press("ArrowLeft")
    page.keyboard.press("Escape")
    settle(page)
    page.get_by_role("link", name="Data").click()
    button(page, "Next: topics").click()

    expect(page.get_by_text("Shares of 52 texts, leaving out 1 blank")).to_be_visible()
    expect(page.get_by_text("have changed since this run")).to_be_visible()
    workspace = Workspace(server.home)
    (project,) = list_projects(workspace)
    (run,) = list_runs(workspace, project.id)
    assert len(workspace.fetch(select(Job).filter_by(kind="tag"))) == 1
    assert project.settings.omega == pytest.approx(run.settings.omega - 0.05)

    tagged = pd.read_csv(download(page, "Coded file (CSV)"), dtype=str, keep_default_na=False)
    indicators = [*(f"has:{name}" for name in codebook.names), *(f"group:{name}" for name in codebook.groups)]
    assert list(tagged.columns) == ["id", "answer", "topics", *indicators]
    assert list(tagged["id"]) == [row[0] for row in rows]
    assert list(tagged["answer"][-3:]) == answers[-3:]
    assert tagged["topics"][tagged["answer"].str.contains("car park")].str.contains("Parking").all()
    page.get_by_text("Evidence", exact=True).click()
    settle(page)
    workbook = pd.read_excel(download(page, "Coded file (Excel)"), engine="openpyxl", keep_default_na=False)
    assert list(workbook["topics"]) == list(tagged["topics"])
    assert list(workbook["evidence:Parking"] != "") == list(tagged["topics"].str.contains("Parking"))


def test_the_sample_from_one_click_to_deletion_and_back_from_its_archive(page, server):
    button(page, "Open the sample").click()
    expect(page.get_by_test_id("stPlotlyChart")).to_contain_text("No topic")
    expect(page.locator(".quote mark").first).not_to_be_empty()
    expect(page.get_by_text("Balanced, γ 1")).to_be_visible()
    assert Workspace(server.home).fetch(select(Job)) == []
    settle(page)
    original = saved_codebook(server)

    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        open_tab(tab, "Edit topics")
    cell(other, 1, "Seed words").fill("lilies")
    type_in_cell(page, 0, "Seed words", "orchids")
    expect(cell(other, 0, "Seed words")).to_have_text("orchids")
    other.keyboard.press("Enter")
    other.close()
    expect(cell(page, 1, "Seed words")).to_have_text("lilies")
    page.get_by_role("button", name="Delete this topic").nth(2).click()
    page.get_by_text("Fast", exact=True).click()
    settle(page)
    button(page, "Tag the texts").click()
    expect(page.get_by_text("Good exhibits seeds: +orchids")).to_be_visible()
    choose(page, "Which", "Lost")
    expect(page.locator(".quote").first).to_contain_text("score 0.")
    search(page, "Example texts", "Helpful staff (deleted)")
    expect(page.locator(".quote")).to_have_count(10)

    open_tab(page, "Edit topics")
    button(page, "Earlier versions").click()
    search(page, "Version, and the edit", "1. ")
    button(page, "Restore this version").click()
    expect(cell(page, 2, "Topic")).to_have_text("Helpful staff")
    assert download(page, "Export").read_bytes() == original.to_csv()
    page.get_by_text("Balanced", exact=True).click()
    open_tab(page, "Results")
    button(page, "Tag again").click()
    button(page, "Cancel").click()
    expect(page.get_by_text("The run was cancelled")).to_be_visible()

    server.stop()
    server.start()
    page.goto(f"{server.url}/topics")
    open_tab(page, "Edit topics")
    expect(page.get_by_role("radio", name="Balanced")).to_be_checked()
    open_tab(page, "Results")
    expect(page.get_by_text("Good exhibits seeds: +orchids")).to_be_visible()
    assert download(page, "Model").read_bytes().startswith(b"PK")
    assert {c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}

    button(page, "Export or import").click()
    archive = download(page, "Export this project")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    button(page, "Delete project").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("Start with your own texts")).to_be_visible()
    assert list((server.home / "projects").iterdir()) == []

    page.get_by_text("Or import a project").click()
    upload(page, "sample.zip", archive.read_bytes())
    button(page, "Import it").click()
    button(page, "Next: topics").click()
    expect(page.get_by_text("Good exhibits seeds: +orchids")).to_be_visible()


def test_each_stop_of_the_samples_tour_is_one_click_away_and_back_returns(no_jobs, page):
    button(page, "Open the sample").click()
    stops = {"Tuning γ and ω": "Against γ, at ω = 0.8", "The map": "Mapping these 330", "A label study": "What raters"}
    for link, shows in stops.items():
        page.get_by_text(link, exact=True).click()
        expect(page.get_by_text(shows)).to_be_visible()
        page.wait_for_url("**?project=*")
        page.go_back()


def test_uploads_are_read_afresh_and_bad_ones_explained(no_jobs, page, server):
    page.goto(f"{server.url}/topics")
    page.get_by_role("link", name="Go to Data").click()
    create_project(page, "Uploads")
    upload(page, "a.csv", b'id,text\n1,"never closed\n')
    expect(page.get_by_text("has a quotation mark that is not closed")).to_be_visible()

    page.set_viewport_size({"width": 1280, "height": 800})
    upload(page, "a.csv", "title;body\nCafé;Le thé coûte £9 ici\n;Très bien\n".encode("cp1252"))
    first_cell = page.get_by_test_id("glide-cell-0-0")
    expect(first_cell).to_have_text("Le thé coûte £9 ici")
    expect(button(page, "Use these texts")).to_be_in_viewport(ratio=1)
    choose(page, "Text column", "title")
    expect(first_cell).to_have_text("Café")
    expect(page.get_by_text("1 with a text, 1 blank")).to_be_visible()
    choose(page, "Text column", "body")
    expect(first_cell).to_have_text("Le thé coûte £9 ici")
    upload(page, "a.csv", b"comment\nAnother file altogether\n")
    expect(first_cell).to_have_text("Another file altogether")

    exports = Path(__file__).parents[1] / "tables" / "exports"
    for name, expected in json.loads((exports / "expected.json").read_bytes()).items():
        upload(page, "a.txt", b"In between")
        expect(first_cell).to_have_text("In between")
        upload(page, name, (exports / name).read_bytes())
        expect(page.get_by_text(f"{len(expected['texts'])} rows:")).to_be_visible()
        expect(first_cell).to_have_text(expected["texts"][0])

    upload(page, "a.csv", "Q1,stars\nвкусно,5\n".encode("cp1251"))
    expect(page.get_by_text("if letters look wrong")).to_be_visible()
    page.get_by_text("Misread?").click()
    choose(page, "Encoding", "Cyrillic (Windows-1251)")
    expect(first_cell).to_have_text("вкусно")
    page.get_by_label("Header row").fill("0")
    page.keyboard.press("Enter")
    expect(first_cell).to_have_text("Q1")
    page.get_by_label("Header row").fill("")
    page.keyboard.press("Enter")
    expect(first_cell).to_have_text("вкусно")
    expect(page.get_by_role("combobox", name="Rating")).to_have_value("stars")


def test_pasted_markup_stays_text_and_labels_can_be_matched(page):
    markup = "![x](/x.png) <b>$a$</b> :red[y] :smile:"
    create_project(page, markup)
    page.get_by_role("tab", name="Paste").click()
    page.get_by_label("One text a line, or cells").fill(
        f"text\tcodes\nRude staff {markup}\twaiters\nIt rained all day\t\n"
    )
    button(page, "Preview").click()
    expect(button(page, "Use these texts")).to_be_visible()
    choose(page, "Labels", "codes")
    go_to_topics(page)
    button(page, "Import").click()
    book = f'topic,seed_words\n{markup},"staff, **zebra**"\nWeather,"rain, **zebra**"\n'
    upload(page, "book.csv", book.encode(), page.get_by_role("dialog"))
    button(page, "Use these topics").click()
    warning = page.get_by_test_id("stAlert")
    assert warning.inner_text().replace("\u2060", "").count(f"{markup} and Weather share “**zebra**”") == 1
    page.get_by_text("Fast", exact=True).click()
    settle(page)
    button(page, "Tag the texts").click()
    expect(page.locator(".quote")).to_contain_text(f"Rude staff ![x](/x.png) $a$ :red[y] :smile:{markup}")
    expect(page.get_by_test_id("stPlotlyChart")).to_contain_text(markup)
    expect(page.get_by_test_id("stMain").locator("img")).to_have_count(0)
    expect(page.get_by_text("Against the label column")).to_have_count(0)

    page.get_by_role("link", name="Data").click()
    page.get_by_text("Labels matched to topics: 0 of 1").click()
    choose(page, "waiters", markup)
    page.get_by_text("Labelled, and about none").click()
    settle(page)
    button(page, "Next: topics").click()
    expect(page.get_by_text("Against the label column: mean F1 100% on 2 texts")).to_be_visible()


def test_groups_fold_and_a_description_is_tried_before_any_run(page, server, reviews):
    create_project(page, "Sides")
    upload(page, "a.csv", pd.DataFrame({"text": reviews[:25]}).to_csv(index=False).encode())
    go_to_topics(page)
    button(page, "Import").click()
    rows = "net,topic,seed_words\nPeople,Staff,woman\nPeople,Children,kids\n"
    upload(page, "book.csv", rows.encode(), page.get_by_role("dialog"))
    button(page, "Use these topics").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_text("Try a text, and write").click()
    page.get_by_label("A text of your own").fill("The staff were <q>lovely</q>.")
    page.keyboard.press("Enter")
    cells = page.locator(".verdicts tbody tr").first.locator("td")
    expect(cells.first).to_have_text("The staff were <q>lovely</q>.")
    settle(page)
    type_in_cell(page, 0, "Description", "The staff were rude.")
    expect(cells).to_have_count(3)
    by_name, described = (int(cell.strip("<%")) for cell in cells.all_inner_texts()[1:])
    assert by_name > 50 > described

    button(page, "Tag the texts").click()
    chart = page.get_by_test_id("stPlotlyChart")
    expect(chart.locator(".ytick")).to_have_count(4)
    assert set(chart.locator(".ytick").all_text_contents()) == {"People", "Children", "Staff", "No topic"}
    settle(page)
    page.get_by_text("People", exact=True).and_(page.locator("button *")).last.click()
    expect(chart.locator(".ytick")).to_have_text(["People", "No topic"])

    open_tab(page, "Edit topics")
    button(page, "Topic library").click()
    search(page, "search all trades", "App crashes")
    page.get_by_role("dialog").get_by_text("Topic library").click()
    button(page, "Add them to mine").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert saved_codebook(server).names == ["Staff", "Children", "App crashes"]
