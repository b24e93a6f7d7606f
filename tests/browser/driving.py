"""What a person does in the app."""

from contextlib import suppress

from playwright.sync_api import TimeoutError, expect

from seedtopics.workspace.codebooks import current_codebook
from seedtopics.workspace.projects import list_projects
from seedtopics.workspace.store.database import Workspace

PATIENCE_MS = 300_000


def button(page, name):
    return page.get_by_role("button", name=name).last


def settle(page):
    page.wait_for_timeout(400)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def go_to(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    settle(page)


def choose(page, label, option):
    # A list that opens while the page is still moving closes again.
    for _ in range(10):
        settle(page)
        page.get_by_role("combobox", name=label).last.click()
        with suppress(TimeoutError):
            page.get_by_role("option", name=option, exact=True).click(timeout=10_000)
            return settle(page)
        page.keyboard.press("Tab")
    raise AssertionError(f"{label} does not offer {option}.")


def search(page, label, words):
    """Type into a list that is too long to show whole, and take the first match."""
    settle(page)
    page.get_by_role("combobox", name=label).fill(words)
    page.get_by_role("option", name=words).first.click()
    settle(page)


def create_project(page, name):
    page.get_by_label("Project name").fill(name)
    button(page, "Create project").click()
    expect(page.get_by_text("Add the reviews or answers")).to_be_visible()
    settle(page)


def upload(page, name, data, within=None):
    (within or page).locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def go_to_topics(page):
    button(page, "Use these texts").click()
    page.get_by_role("link", name="write your own topics").click()
    expect(button(page, "Topic library")).to_be_visible()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def cell(page, row, title):
    """Return a cell of the table of topics."""
    return page.locator(".topic-editor tbody tr").nth(row).get_by_role("textbox", name=title)


def type_in_cell(page, row, title, text):
    cell(page, row, title).fill(text)
    page.keyboard.press("Enter")


def amend_the_last_answer(page, change):
    """Reach its dialog and Save by keyboard. `change` is given the dialog."""
    page.locator("summary", has_text="Past answers").press("Enter")
    page.get_by_role("button", name="Amend").first.press("Enter")
    change(dialog := page.get_by_role("dialog"))
    settle(page)
    dialog.get_by_role("button", name="Save").press("Enter")
    expect(dialog).to_have_count(0)


def record_painted_text(page):
    """A table is a canvas. From now on, the page's `painted` has each text that is drawn on one."""
    page.evaluate("""() => {
        const pen = CanvasRenderingContext2D.prototype, fill = pen.fillText;
        window.painted = new Set();
        pen.fillText = function (text, ...place) { painted.add(text); fill.call(this, text, ...place); };
    }""")


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path()


def saved_codebook(server):
    workspace = Workspace(server.home)
    return current_codebook(workspace, list_projects(workspace)[0].id).codebook
