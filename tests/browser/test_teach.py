import pytest
from driving import amend_the_last_answer, choose, go_to, saved_codebook, settle
from playwright.sync_api import expect
from working import finish

from seedtopics.checks.answers import TEACHING, Check, answers_by_key
from seedtopics.tables.reader import table_of
from seedtopics.tables.roles import ColumnRoles
from seedtopics.workspace.checks import add_check, list_checks
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file
from seedtopics.workspace.projects import change_settings, create_project, delete_project
from seedtopics.workspace.runs.starting import is_running, start_run
from seedtopics.workspace.runs.stored import list_runs, load_tags
from seedtopics.workspace.store.database import Workspace

pytestmark = pytest.mark.browser


def answer(page, keys):
    """Press keys without waiting for the server, and return the text that each was pressed on."""
    texts = []
    for key in keys:
        texts.append(page.locator(".card .text").inner_text())
        page.keyboard.press(key)
    expect(page.locator(".card")).to_have_attribute("aria-busy", "false")
    return texts


def test_a_round_by_keys_a_spot_check_by_touch_and_an_amendment(tagged_sample, page, server, browser):
    workspace, project, codebook = Workspace(server.home), tagged_sample, saved_codebook(server)
    column = codebook.names.index("Price")
    price, before = codebook.ids[column], load_tags(workspace, list_runs(workspace, project.id)[0]).tagged.sum(axis=0)
    go_to(page, "Teach")
    expect(page.get_by_text("This topic needs answers most")).to_be_visible()
    choose(page, "Topic", "Price")
    expect(page.locator(".card h2")).to_have_text("Does this text have Price?")
    expect(page.locator(".card mark")).not_to_be_empty()

    first = answer(page, "ynsyn")
    add_check(workspace, project.id, Check("From another tab.", {codebook.ids[0]: True}, TEACHING))
    again = answer(page, "uunn")
    assert (len(set(first)), again[2:]) == (5, first[3:])
    saved = [(" ".join(check.text.split()), check.answers.get(price)) for check in list_checks(workspace, project.id)]
    assert saved == [
        *zip(first[:3], [True, False, None], strict=True),
        ("From another tab.", None),
        *zip(first[3:], [False, False], strict=True),
    ]
    page.keyboard.type("nnnnnn")
    expect(page.get_by_role("heading", name="→")).to_be_visible()
    after = load_tags(workspace, list_runs(workspace, project.id)[0]).tagged.sum(axis=0)
    expect(page.get_by_role("heading", name="→")).to_have_text(f"Price: {before[column]} → {after[column]} texts")
    assert [name for name, moved in zip(codebook.names, before != after, strict=True) if moved] == ["Price"]
    assert len(answers_by_key(list_checks(workspace, project.id), price)) == 10
    page.keyboard.press("n")
    taught = list_runs(workspace, project.id)[0].id

    phone = browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True).new_page()
    phone.goto(f"{page.url.replace('/teach', '/audit')}&topic={codebook.ids[0]}")
    expect(phone.locator(".card h2")).to_have_text(f"Does this text have {codebook.names[0]}?")
    expect(phone.get_by_text("Its precision shows when you have answered 20 texts")).to_be_visible()
    while phone.locator("[data-action=yes]").is_enabled():
        phone.locator("[data-action=yes]").tap()
    expect(phone.get_by_text("drawn at random, of which 20 were right")).to_be_visible()
    phone.context.close()

    # The other tab's choice is the stored one, and a tab keeps its own from then on.
    go_to(page, "Audit")
    page.get_by_text("Spot check", exact=True).click()
    expect(page.locator(".card h2")).to_have_text(f"Does this text have {codebook.names[0]}?")
    choose(page, "Topic", "Price")
    expect(page.get_by_text("Its precision shows when")).to_be_visible()
    expect(page.locator(".card h2")).to_have_text("Does this text have Price?")
    while page.locator("[data-action=yes]").is_enabled():
        page.keyboard.press("y")
    delivered = int(page.get_by_text("in counts and downloads").inner_text().split()[2])
    expect(page.locator("[data-action=undo]")).to_be_enabled()
    amend_the_last_answer(page, lambda dialog: dialog.get_by_text("No", exact=True).click())
    expect(page.get_by_text(f"Of the {delivered - 1} tags in counts and downloads")).to_be_visible()
    expect(page.locator("[data-action=undo]")).to_be_disabled()

    go_to(page, "Teach")
    neediest = page.locator(".st-key-neediest button")
    name = neediest.locator("p").inner_text()
    neediest.click()
    expect(page.locator(".card h2")).to_have_text(f"Does this text have {name}?")
    assert (list_runs(workspace, project.id)[0].id, is_running(workspace, project.id)) == (taught, False)


def test_a_card_has_the_keys_only_in_view_and_in_focus_and_shows_a_long_text_whole(no_jobs, server, page, codebook):
    workspace, ending = Workspace(server.home), "And that was the end."
    project, texts = create_project(workspace, "Long"), [f"{'We walked on. ' * 600}Day {n}. {ending}" for n in range(4)]
    add_file(workspace, project.id, "a.csv", table_of([(text,) for text in texts], ["text"]), ColumnRoles("text"))
    save_codebook(workspace, project.id, codebook)
    change_settings(workspace, project.id, preset="fast")
    start_run(workspace, project.id)
    finish(workspace, project)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.reload()
    text, more = page.locator(".card .text"), page.get_by_role("button", name="show the whole text")
    for given, (name, keys) in enumerate((("Audit", ["Enter", "ArrowRight", "ArrowLeft"]), ("Teach", "ynu")), start=1):
        go_to(page, name)
        more.click()
        expect(more).to_be_hidden()
        assert text.evaluate("text => text.scrollHeight - text.clientHeight") == 0
        assert (text.inner_text().count("We walked on."), text.inner_text().endswith(ending)) == (600, True)
        expect(page.locator(".card .actions")).to_be_in_viewport(ratio=1)
        page.keyboard.press(keys[0])
        expect(more).to_be_visible()
        expect(page.locator(".card")).to_have_attribute("aria-busy", "false")

        for key in keys:
            page.locator("summary", has_text="Past answers").press(key)
        # The card keeps the focus while the page is scrolled away from it.
        more.click()
        page.set_viewport_size({"width": 1280, "height": 200})
        page.get_by_test_id("stMain").evaluate("main => main.scrollBy(0, 100_000)")
        expect(text).not_to_be_in_viewport()
        page.keyboard.press(keys[0])
        expect(text).to_be_in_viewport()
        page.set_viewport_size({"width": 1280, "height": 800})
        settle(page)
        assert len(list_checks(workspace, project.id)) == given

    page.locator(".card").focus()
    delete_project(workspace, project.id)
    page.keyboard.press("y")
    expect(page.get_by_test_id("stAlert")).to_have_text("This project has been deleted.")
