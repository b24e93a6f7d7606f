import pandas as pd
import pytest
from driving import button, choose, download, go_to, saved_codebook, settle, upload
from playwright.sync_api import expect

from seedtopics.checks.answers import TEACHING
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.files import change_file, list_files
from seedtopics.workspace.runs import list_runs
from seedtopics.workspace.store.database import Workspace

pytestmark = pytest.mark.browser


def press(page, key):
    """Press a key that moves the card on, and return the text that it then shows."""
    card = page.locator(".card")
    turn = card.get_attribute("data-turn")
    page.keyboard.press(key)
    expect(card).not_to_have_attribute("data-turn", turn)
    return card.locator(".text").inner_text()


def switched_on(page):
    return [each.get_attribute("aria-pressed") == "true" for each in page.locator(".card .topics button").all()]


def plotted(page, key):
    """Streamlit remounts a plot whenever the grid grows, and for a moment it has no layout."""
    read = """selector => {
        const plot = document.querySelector(selector);
        return plot?.layout && JSON.stringify([plot.data, plot.layout.shapes]);
    }"""
    return page.wait_for_function(read, arg=f".st-key-{key} .js-plotly-plot").json_value()


def test_check_by_keyboard_tune_apply_and_find_it_all_after_a_restart(tagged_sample, page, server, sample, codebook):
    labels = {" ".join(row.review.split()): row.labels.split("|") for row in sample.itertuples()}
    workspace = Workspace(server.home)
    project = tagged_sample
    change_file(workspace, list_files(workspace, project.id)[0].id, roles_json={"text": "review"})
    go_to(page, "Tune")
    expect(page.get_by_text("Tags against γ")).to_be_visible()
    expect(page.get_by_text("Precision", exact=True)).to_have_count(0)
    button(page, "Glossary").click()
    expect(page.get_by_text("Of the tags given, the share that are right")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Check some texts").click()

    expect(page.locator(".card .text")).not_to_be_empty()
    skipped, text, asked = page.locator(".card .text").inner_text(), press(page, "s"), []
    for _ in range(20):
        wanted = [name in labels[text] for name in codebook.names]
        for number, (should, does) in enumerate(zip(wanted, switched_on(page), strict=True), start=1):
            if should != does:
                page.keyboard.press(str(number))
        asked.append(text)
        text = press(page, "Enter")
    assert (press(page, "u"), switched_on(page)) == (asked[-1], wanted)
    assert press(page, "Enter") == text
    assert len({skipped, *asked}) == 21
    expect(page.get_by_text("20 audited")).to_be_visible()
    expect(page.get_by_text("more audit checks would halve that")).to_be_visible()
    page.get_by_text("Teaching", exact=True).click()
    page.get_by_text("Show the tagger's suggestions").click()
    settle(page)
    assert not any(switched_on(page))
    expect(page.locator(".card mark")).to_have_count(0)
    press(page, "Enter")
    expect(page.get_by_text("1 for teaching")).to_be_visible()

    go_to(page, "Tune")
    expect(page.get_by_text("F1 over both")).to_be_visible()
    drawn = [plotted(page, "curves")]
    for slider, key, title in (("weak labels", "End", "at γ = 20"), ("Go by meaning", "Home", "at ω = 0")):
        page.get_by_role("slider", name=slider).press(key)
        expect(page.get_by_text(title).first).to_have_text(f"Against {'ω' if 'γ' in title else 'γ'}, {title}")
        settle(page)
        drawn.append(plotted(page, "curves"))
    assert len(set(drawn)) == 3
    expect(page.get_by_role("tab", name="Lost")).to_be_visible()
    choose(page, "Topic", "Exhibits")
    threshold = page.locator("table.topics td:nth-child(2)").first
    page.get_by_role("slider", name="Threshold for").press("End")
    expect(threshold).to_have_text("0.99")
    button(page, "Best F1").click()
    expect(threshold).not_to_have_text("0.99")
    page.get_by_role("slider", name="Threshold for").press("Home")
    expect(threshold).to_have_text("0.01")
    settle(page)
    shown = page.locator("table.topics td:nth-child(3)").all_inner_texts()
    button(page, "Apply").click()
    expect(page.get_by_text("these settings tag the same texts as this run")).to_be_visible()

    server.stop()
    server.start()
    page.goto(f"{server.url}/tune")
    expect(page.get_by_text("Against ω, at γ = 20")).to_be_visible()
    expect(page.locator("table.topics td:nth-child(3)")).to_have_text(shown)
    go_to(page, "Check")
    expect(page.get_by_role("radio", name="Teaching")).to_be_checked()
    exported = pd.read_csv(download(page, "Export checks"), keep_default_na=False)
    assert list(exported["queue"]) == ["audit"] * 20 + ["teaching"]
    assert [set(cell.split("|")) for cell in exported["labels"][:20]] == [set(labels[text]) for text in asked]

    button(page, "Import checks").click()
    upload(
        page, "more.csv", sample[:30].rename(columns={"review": "text"}).to_csv().encode(), page.get_by_role("dialog")
    )
    page.get_by_text("were not picked at random").click()
    settle(page)
    button(page, "Add these checks").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    button(page, "Teach from the checks").click()
    expect(page.get_by_text("This run learnt from")).to_be_visible()
    expect(page.get_by_text("20 audited")).to_be_visible()

    go_to(page, "Topics")
    page.get_by_text("History: 3 runs").click()
    choose(page, "Compare", "Run 1")
    expect(page.get_by_text("Differences: γ from 1.0 to 20.0")).to_contain_text("taught with")
    assert [run.check_set_id is None for run in list_runs(workspace, project.id)] == [False, True, True]
    page.get_by_role("button", name="Fix").first.click()
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".quote").first).to_contain_text("checked")
    assert list_checks(workspace, project.id)[-1].queue == TEACHING
    suggestion = page.locator("[class*=st-key-suggested] button").first
    word = suggestion.locator("p").inner_text()
    suggestion.click()
    expect(page.get_by_text("have changed since this run")).to_be_visible()
    assert saved_codebook(server).topics[0].seeds[-1] == word
