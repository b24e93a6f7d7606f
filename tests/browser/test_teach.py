import pytest
from driving import button, choose, click_row, go_to, saved_codebook, settle
from playwright.sync_api import expect

from seedtopics.checks.answers import TEACHING, Check, answers_by_key
from seedtopics.workspace.checks import add_check, list_checks
from seedtopics.workspace.runs.starting import is_running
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
    go_to(page, "Topics")
    button(page, "Next: answer yes or no on Review").click()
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
    phone.goto(f"{page.url}&topic={codebook.ids[0]}")
    expect(phone.locator(".card h2")).to_have_text(f"Does this text have {codebook.names[0]}?")
    phone.get_by_text("Spot check", exact=True).tap()
    expect(phone.get_by_text("Its precision shows when you have answered 20 texts")).to_be_visible()
    while phone.locator("[data-action=yes]").is_enabled():
        phone.locator("[data-action=yes]").tap()
    expect(phone.get_by_text("20 right of 20 drawn from the tagger's")).to_be_visible()
    phone.context.close()

    # The other tab's choice is the stored one by now.
    page.get_by_text("Spot check", exact=True).click()
    expect(page.get_by_text("Its precision shows when")).to_be_visible()
    expect(page.locator(".card h2")).to_have_text("Does this text have Price?")
    while page.locator("[data-action=yes]").is_enabled():
        page.keyboard.press("y")
    precision = page.locator(".figures b").inner_text()
    page.get_by_text("Past answers").click()
    click_row(page, 30, 52)
    page.get_by_role("dialog").get_by_text("No", exact=True).click()
    settle(page)
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.locator(".figures b")).to_have_text(f"{int(precision[:-1]) - 5}%")

    page.get_by_text("Teach", exact=True).click()
    neediest = page.locator(".st-key-neediest button")
    name = neediest.locator("p").inner_text()
    neediest.click()
    expect(page.locator(".card h2")).to_have_text(f"Does this text have {name}?")
    assert (list_runs(workspace, project.id)[0].id, is_running(workspace, project.id)) == (taught, False)
