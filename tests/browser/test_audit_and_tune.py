from itertools import product

import pandas as pd
import pytest
from driving import amend_the_last_answer, button, choose, download, go_to, saved_codebook, settle, upload
from playwright.sync_api import expect

from seedtopics import Codebook, Topic
from seedtopics.checks.answers import TEACHING, Check, named_check, standing
from seedtopics.tables.reader import table_of
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tagging.tuning import Tuning
from seedtopics.workspace.checks import add_check, list_checks, take_back
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file, change_file, list_files
from seedtopics.workspace.projects import create_project
from seedtopics.workspace.runs.starting import start_run
from seedtopics.workspace.runs.stored import list_runs, load_tags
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
    return [each.get_attribute("aria-pressed") == "true" for each in page.locator(".card .toggles button").all()]


def apply_and_compare(page, workspace, project):
    """Press Apply as soon as it can be pressed. The run must have the counts that were on the screen then."""
    expect(button(page, "Apply")).to_be_enabled()
    shown, runs = page.locator("table.topics td:nth-child(3)").all_inner_texts(), list_runs(workspace, project.id)
    beside = button(page, "Apply").evaluate("apply => (apply.click(), apply.closest('.bar').innerText)")
    assert "Making a new run" in beside
    expect(page.get_by_text("these settings tag the same texts as this run")).to_be_visible()
    before, after = (
        load_tags(workspace, run).tagged.sum(axis=0) for run in (runs[0], list_runs(workspace, project.id)[0])
    )
    assert [f"{count:,}" for count in after] == shown != [f"{count:,}" for count in before]
    return shown


def test_audit_by_keyboard_tune_apply_and_find_it_all_after_a_restart(tagged_sample, page, server, sample, codebook):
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
    page.get_by_role("link", name="Audit some texts").click()

    expect(page.locator(".card .text")).not_to_be_empty()
    skipped, text, asked = page.locator(".card .text").inner_text(), press(page, "s"), []
    assert not any(switched_on(page))
    page.keyboard.press("8")
    for _ in range(2):
        page.get_by_text("Show suggestions").click()
        settle(page)
    assert switched_on(page) == [False] * 7 + [True]
    for _ in range(20):
        wanted = [name in labels[text] for name in codebook.names]
        for number, (should, does) in enumerate(zip(wanted, switched_on(page), strict=True), start=1):
            if should != does:
                page.keyboard.press(str(number))
        asked.append(text)
        text = press(page, "Enter")
    elsewhere = add_check(workspace, project.id, named_check("From another tab.", "", codebook))
    assert (press(page, "u"), switched_on(page)) == (asked[-1], wanted)
    assert list_checks(workspace, project.id)[-1].text == "From another tab."
    take_back(workspace, [elsewhere])
    assert press(page, "Enter") == text
    assert len({skipped, *asked}) == 21
    expect(page.get_by_text("20 audited", exact=True)).to_be_visible()
    expect(page.get_by_text("of about 100")).to_be_visible()
    teaching = add_check(workspace, project.id, Check(skipped, {codebook.ids[0]: True}, TEACHING, True))

    go_to(page, "Tune")
    expect(page.get_by_text("F1 over both")).to_be_visible()
    for slider, key, title in (("surer tags", "End", "at γ = 20"), ("Go by meaning", "Home", "at ω = 0")):
        page.get_by_role("slider", name=slider).press(key)
        expect(page.get_by_text(title).first).to_have_text(f"Against {'ω' if 'γ' in title else 'γ'}, {title}")
    expect(page.get_by_role("tab", name="Lost")).to_be_visible()
    expect(page.get_by_text("1 of the 20 audited texts was answered with suggestions")).to_be_visible()
    choose(page, "Topic", "Exhibits")
    threshold = page.locator("table.topics td:nth-child(2)").first
    page.get_by_role("slider", name="Score that a tag needs").press("End")
    expect(threshold).to_have_text("0.99 raised")
    button(page, "Thresholds").click()
    button(page, "Best F1").click()
    expect(threshold).not_to_have_text("0.99 raised")
    page.keyboard.press("Escape")
    page.get_by_role("slider", name="Score that a tag needs").press("Home")
    expect(threshold).to_have_text("0.01 lowered")
    shown = apply_and_compare(page, workspace, project)
    expect(threshold).to_have_text("0.50 model's own: 0.99")

    go_to(page, "Audit")
    press(page, "Enter")
    # After a rerun of the card alone, Streamlit would draw the page again on reconnecting.
    go_to(page, "Audit")
    expect(page.locator("[data-action=undo]")).to_be_enabled()
    server.stop()
    server.start()
    expect(page.locator("[data-action=undo]")).to_be_disabled()
    page.locator(".card").focus()
    press(page, "Enter")
    expect(page.get_by_text("22 audited", exact=True)).to_be_visible()
    take_back(workspace, [teaching + 1, teaching + 2])
    page.goto(f"{server.url}/tune")
    expect(page.get_by_text("Against ω, at γ = 20")).to_be_visible()
    expect(page.locator("table.topics td:nth-child(3)")).to_have_text(shown)
    go_to(page, "Audit")
    exported = pd.read_csv(download(page, "Export checks"), keep_default_na=False)
    assert list(exported["queue"]) == ["audit"] * 20 + ["teaching"]
    assert list(exported["saw_suggestions"]) == [1, *[0] * 19, 1]
    assert [set(cell.split("|")) for cell in exported["labels"][:20]] == [set(labels[text]) for text in asked]

    button(page, "Import checks").click()
    upload(
        page, "more.csv", sample[:30].rename(columns={"review": "text"}).to_csv().encode(), page.get_by_role("dialog")
    )
    page.get_by_text("were not picked at random").click()
    settle(page)
    button(page, "Add these checks").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("20 audited", exact=True)).to_be_visible()
    go_to(page, "Teach")
    button(page, "Teach from all answers").click()
    expect(page.get_by_role("dialog")).to_contain_text("thresholds on Tune for Exhibits")
    button(page, "Clear them").click()
    expect(page.get_by_text("This run learnt from")).to_be_visible()
    go_to(page, "Audit")
    expect(page.get_by_text("chosen with 20 audited texts in view")).to_be_visible()
    assert list_runs(workspace, project.id)[0].settings.tuning == Tuning(20, 0, None)
    expect(page.get_by_text("20 audited", exact=True)).to_be_visible()

    go_to(page, "Topics")
    page.get_by_text("History: 3 runs").click()
    choose(page, "Compare", "Run 1")
    expect(page.get_by_text("Differences: γ from 1.0 to 20.0")).to_contain_text("taught with")
    assert [run.check_set_id is None for run in list_runs(workspace, project.id)] == [False, True, True]
    page.get_by_role("button", name="Change").first.click()
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".quote").first).to_contain_text("checked")
    assert list_checks(workspace, project.id)[-1].queue == TEACHING
    suggestion = page.locator("[class*=st-key-suggested] button").first
    word = suggestion.locator("p").inner_text()
    suggestion.click()
    expect(page.get_by_text("have changed since this run")).to_be_visible()
    assert saved_codebook(server).topics[0].seeds[-1] == word


def test_balanced_is_tuned_exactly_on_over_ten_thousand_texts(page, server, sided_sample, sided_codebook):
    workspace, codebook = Workspace(server.home), Codebook(sided_codebook.topics[:4])
    project = create_project(workspace, "Large")
    # Few sentences keep the reading short.
    short = sided_sample[sided_sample["review"].str.fullmatch(r"[^.!?]{20,90}\.")][:23]
    rows = [
        (" ".join(texts), "|".join(labels))
        for texts, labels in zip(*(product(short[c], repeat=3) for c in ("review", "labels")), strict=True)
    ]
    assert len(rows) > 10_000
    add_file(
        workspace, project.id, "many.csv", table_of(rows, ["text", "labels"]), ColumnRoles("text", labels="labels")
    )
    save_codebook(workspace, project.id, codebook)
    add_check(workspace, project.id, Check(rows[0][0], {codebook.ids[0]: True}))
    start_run(workspace, project.id)
    page.goto(f"{server.url}/topics?project={project.id}")
    expect(page.get_by_text("Coded file (CSV)")).to_be_visible()
    assert list_runs(workspace, project.id)[0].settings.preset == "balanced"

    go_to(page, "Tune")
    page.locator(".js-plotly-plot").first.evaluate("plot => plot.isTheFirst = true")
    slider = page.get_by_role("slider", name="Go by meaning")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=4)
    # The grid grows, and the page reruns, under the held slider.
    expect(page.locator(".tuner .work")).to_contain_text("Fitted")
    expect(page.locator(".tuner .work")).not_to_have_text(page.locator(".tuner .work").inner_text())
    expect(slider).to_have_value("0")
    page.mouse.up()
    page.get_by_role("slider", name="surer tags").fill("5")
    expect(page.locator(".both [aria-current=true]")).to_have_attribute("data-gamma", "5")
    apply_and_compare(page, workspace, project)
    assert page.locator(".js-plotly-plot").first.evaluate("plot => plot.isTheFirst")

    page.get_by_text("Random audit", exact=True).click()
    settle(page)
    page.reload()
    expect(page.get_by_role("radio", name="Random audit")).to_be_checked()


def test_a_hundred_topics_leave_the_text_and_save_in_view(tagged_sample, no_jobs, page, server):
    workspace = Workspace(server.home)
    more = [Topic(f"Extra {number}", group=f"Group {number // 10}") for number in range(91)]
    codebook = Codebook([*saved_codebook(server), *more, Topic("Crème brûlée")])
    save_codebook(workspace, tagged_sample.id, codebook)
    page.set_viewport_size({"width": 1280, "height": 800})
    go_to(page, "Audit")
    button(page, "8 of 100 topics").click()
    button(page, "All topics").click()
    expect(page.locator(".card .toggles button")).to_have_count(100)
    page.keyboard.press("Escape")
    page.locator(".card .text").click()
    for part in (page.locator(".card .text"), button(page, "Save and next")):
        expect(part).to_be_in_viewport(ratio=1)
    for typed in ("creme", "no such topic", "STAFF", "extra 7"):
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
    expect(page.locator(".card .chosen")).to_have_text("Staff Extra 7 Crème brûlée")
    # No wait after Enter: what is typed while an answer is on its way is for the next text.
    page.keyboard.type("\nprice\nextra 1")
    expect(page.locator(".card")).to_have_attribute("aria-busy", "false")
    page.keyboard.type("2\n")
    expect(page.locator(".card .chosen")).to_have_text("Price Extra 12")
    (check,) = list_checks(workspace, tagged_sample.id)
    assert [topic.name for topic in codebook if check.answers[topic.id]] == ["Staff", "Extra 7", "Crème brûlée"]

    expect(page.locator("[data-action=undo]")).to_be_enabled()
    amend_the_last_answer(page, lambda dialog: dialog.get_by_role("button", name="Clear all").click())
    expect(page.locator("[data-action=undo]")).to_be_disabled()
    assert [any(each.answers.values()) for each in standing(list_checks(workspace, tagged_sample.id))] == [False]
