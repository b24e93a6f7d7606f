import openpyxl
import pytest
from driving import button, choose, click_row, download, go_to, saved_codebook, settle, upload
from playwright.sync_api import expect

from seedtopics.checks.answers import TEACHING, named_check
from seedtopics.workspace.checks import import_checks, list_checks
from seedtopics.workspace.projects import remember
from seedtopics.workspace.store.database import Workspace

pytestmark = pytest.mark.browser

TICK_X, WHY_X, TOPICS_X = 18, 64, 486
APRIL = "when;comment\n" + "".join(f"0{day}/01/2026;The staff were rude on day {day}.\n" for day in range(1, 10))


def lasso_the_left_of_the_last_map(page):
    expect(page.locator(".nsewdrag")).to_have_count(3)
    settle(page)
    box = page.locator(".nsewdrag").last.bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    page.mouse.down()
    for across, down in ((0.5, 0.01), (0.5, 0.99), (0.01, 0.99), (0.01, 0.1)):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
    page.mouse.up()


def test_explain_correct_lasso_report_and_add_a_month(tagged_sample, page, server, sample, browser, tmp_path):
    workspace = Workspace(server.home)
    project, codebook = tagged_sample, saved_codebook(server)
    go_to(page, "Explore")
    page.get_by_label("Words").fill('"stale scone"')
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 text of 330")).to_be_visible()
    click_row(page, WHY_X)
    expect(page.get_by_role("dialog")).to_contain_text("Food and drink scores")
    shaded = {word.inner_text(): float(word.get_attribute("title")) for word in page.locator(".shaded .word").all()}
    assert list(shaded) == ["Stale", "scone", "lukewarm", "tea"]
    assert sum(shaded.values()) > 1
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

    click_row(page, TOPICS_X)
    page.keyboard.press("Enter")
    page.locator("#portal input").press_sequentially("Pric")
    for _ in range(2):
        page.wait_for_timeout(500)
        page.keyboard.press("Enter")
    expect(page.get_by_text("Saved. Counts and downloads")).to_be_visible()
    (check,) = list_checks(workspace, project.id)
    assert (check.queue, {t.name for t in codebook if check.answers[t.id]}) == (TEACHING, {"Food and drink", "Price"})

    page.get_by_label("Words").fill("toilets")
    page.keyboard.press("Enter")
    choose(page, "Topic to add or remove", "Price")
    matching = int(button(page, "Add to all").inner_text().split()[-1])
    button(page, "Add to all").click()
    expect(page.get_by_text(f"Price is now on for {matching} texts")).to_be_visible()
    click_row(page, TICK_X)
    button(page, "Remove from the 1 ticked").click()
    expect(page.get_by_text("Price is now off for 1 text")).to_be_visible()
    assert [check.in_bulk for check in list_checks(workspace, project.id)[1:]] == [True] * (matching + 1)
    for _ in range(2):
        button(page, "Undo").click()
        settle(page)
    assert list_checks(workspace, project.id) == [check]
    page.get_by_label("Words").fill('"stale scone"')
    page.keyboard.press("Enter")
    settle(page)

    page.get_by_role("tab", name="Try a text").click()
    page.get_by_label("Type or paste a text").fill("<img src=//example.com/x> **exhibits**")
    button(page, "Explain").click()
    expect(page.locator(".shaded")).to_have_text("<img src=//example.com/x> **exhibits**")
    expect(page.locator(".parts")).to_contain_text("Exact match with a seed")
    page.get_by_role("tab", name="Map").click()
    expect(page.get_by_text("A map needs at least")).to_be_visible()
    page.get_by_label("Words").fill("")
    page.keyboard.press("Enter")
    lasso_the_left_of_the_last_map(page)
    selected = page.get_by_role("heading", name="texts selected").inner_text()
    assert 20 < int(selected.split()[0]) < 310
    button(page, "Start a topic").click()
    expect(page.get_by_label("Seed words")).not_to_be_empty()
    page.get_by_role("dialog").get_by_label("Name").fill("Lassoed")
    button(page, "Add the topic").click()
    expect(page.get_by_text("have changed since this run")).to_be_visible()
    assert saved_codebook(server).names == [*codebook.names, "Lassoed"]

    remember(workspace, project.id, sentiment_texts=0)
    go_to(page, "Report")
    expect(page.get_by_text("are uncorrected")).to_be_visible()
    audit = sample.sample(100, random_state=0).itertuples()
    import_checks(workspace, project.id, [named_check(row.review, row.labels, codebook) for row in audit])
    go_to(page, "Data")
    page.get_by_text("Add more texts").click()
    upload(page, "april.csv", APRIL.encode())
    page.get_by_text("Day first").click()
    settle(page)
    button(page, "Use these texts").click()
    button(page, "Tag with the same model").click()
    expect(page.get_by_text("Not tagged yet")).to_have_count(0)
    go_to(page, "Report")
    expect(page.get_by_role("heading", name="By uploaded file")).to_be_visible()
    choose(page, "Over time, by", "month")
    finding = page.locator(".report td").first.inner_text()
    assert "mention it" in finding
    with download(page, "Tables (Excel)").open("rb") as file:
        assert [cell.value for cell in openpyxl.load_workbook(file)["Over time"]["A"]][-1] == "Jan 2026"

    saved = download(page, "Report (HTML)").rename(tmp_path / "report.html")
    offline, requests = browser.new_context(offline=True).new_page(), []
    offline.on("request", lambda request: requests.append(request.url))
    offline.on("console", lambda message: message.type == "error" and requests.append(message.text))
    offline.goto(saved.as_uri())
    expect(offline.locator(".report td").first).to_have_text(finding)
    expect(offline.locator(".js-plotly-plot .cartesianlayer")).to_have_count(page.locator(".js-plotly-plot").count())
    expect(offline.get_by_text("fitted without “april.csv”")).to_be_visible()
    assert requests == [saved.as_uri()]
    assert offline.evaluate("Math.max(...[...document.querySelectorAll('table')].map(t => t.offsetWidth))") <= 700
    offline.context.close()
