import pandas as pd
import pytest
from driving import button, choose, create_project, download, go_to, open_tab, saved_codebook, settle, upload
from playwright.sync_api import expect
from sqlalchemy import text
from waiting import wait_until

from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.progress import ignore_progress
from seedtopics.workspace.discoveries import list_discoveries
from seedtopics.workspace.projects import change_settings, list_projects
from seedtopics.workspace.store.database import Workspace

pytestmark = pytest.mark.browser


@pytest.fixture
def tiny_bart(tmp_path):
    """One that can write a short name, which the paper's learning rate would never teach a random one."""
    from random_models import save_small_bart

    from seedtopics.naming.bart_training import Recipe, train_bart

    recipe = Recipe(str(save_small_bart(tmp_path / "random", ["museum", "cafe"])), epochs=20, learning_rate=3e-3)
    train_bart(
        [TopicTerms("1", ["museum"])], [["museum", "cafe", "museum cafe"]], recipe, tmp_path / "bart", ignore_progress
    )
    return tmp_path / "bart"


def train_through_a_cancel_and_a_resume(page, server):
    workspace, (worker,) = Workspace(server.home), server.process.children()

    def is_frozen_in_training():
        """A tiny model would be done before a click. Frozen within a transaction of ours, the worker holds no lock."""
        with workspace.transaction() as session:
            if begun := session.execute(text("SELECT count(*) FROM trained")).scalar():
                worker.suspend()
        return begun

    # The page shows only some of the reports, and this keeps them all.
    with workspace.transaction() as session:
        session.execute(text("CREATE TABLE trained (job, fraction)"))
        session.execute(
            text(
                "CREATE TRIGGER keep AFTER UPDATE ON jobs WHEN new.step = 'Training BART-TL' "
                "BEGIN INSERT INTO trained VALUES (new.id, new.fraction); END"
            )
        )
    button(page, "Train BART-TL").click()
    wait_until(is_frozen_in_training)
    try:
        expect(button(page, "Train BART-TL")).to_be_disabled()
        button(page, "Cancel").click()
        expect(page.get_by_text("Cancelling…")).to_be_visible()
    finally:
        worker.resume()
    button(page, "Resume BART-TL").click()
    expect(button(page, "Train BART-TL")).to_be_enabled()
    settle(page)
    with workspace.transaction() as session:
        first, resumed = session.scalars(text("SELECT min(fraction) FROM trained GROUP BY job ORDER BY job"))
    assert first == 0 < resumed
    assert not list(server.home.glob("projects/*/unfinished/*/*"))


def test_from_discovery_to_a_tagged_run(page, server, sample, tiny_bart):
    create_project(page, "Unknown")
    upload(page, "reviews.csv", sample[["review"]][:150].to_csv(index=False).encode())
    button(page, "Use these texts").click()
    expect(button(page, "Draft topics and tag the texts")).to_be_visible()
    go_to(page, "Discover")
    page.get_by_label("How many topics").fill("5")
    page.keyboard.press("Enter")
    settle(page)
    button(page, "Draft a codebook").click()
    rows = page.locator("[class*=st-key-drafted]")
    expect(rows).to_have_count(5)
    settle(page)

    button(page, "Training").click()
    page.get_by_label("Model to start from").fill(str(tiny_bart))
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    settle(page)
    assert not pd.read_csv(download(page, "Labels (CSV)"))["method"].str.startswith("bart").any()
    train_through_a_cancel_and_a_resume(page, server)
    assert "bart-tl-all-default" in set(pd.read_csv(download(page, "Labels (CSV)"))["method"])

    rows.first.get_by_label("Name").fill("Typed name")
    page.keyboard.press("Tab")
    settle(page)
    rows.last.get_by_test_id("stCheckbox").click()
    expect(button(page, "Add 4 topics")).to_be_visible()
    second = rows.nth(1).get_by_label("Name").input_value()
    rows.nth(1).get_by_label("Name").fill("a|b")
    page.keyboard.press("Tab")
    expect(rows.nth(1).get_by_text("which separates topics in files")).to_be_visible()
    expect(rows.nth(1).get_by_label("Name")).to_have_value(second)
    rows.first.get_by_role("button", name="More").click()
    choose(page, "Take in another topic", second)
    expect(rows).to_have_count(4)
    page.keyboard.press("Escape")
    page.reload()
    button(page, "Undo the merge").click()
    expect(rows).to_have_count(5)
    settle(page)
    assert list(pd.read_csv(download(page, "Topics (CSV)"))["label"][:2]) == ["Typed name", second]
    change_settings(workspace := Workspace(server.home), project_id := list_projects(workspace)[0].id, preset="fast")
    button(page, "Add 4 topics").click()
    expect(page.locator(".quote .chip").first).to_be_visible()
    settle(page)
    open_tab(page, "Edit topics")
    button(page, "Merge").click()
    for name in saved_codebook(server).names[:2]:
        choose(page, "Topics to make one", name)
        page.keyboard.press("Tab")
    button(page, "Merge them").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    names = saved_codebook(server).names
    assert (names[0], len(names), second in names) == ("Typed name", 3, False)
    assert all(topic.seeds for topic in saved_codebook(server))

    go_to(page, "Discover")
    expect(page.get_by_text("In your topics ·")).to_have_count(2)
    button(page, "with no topic").click()
    settle(page)
    page.get_by_label("How many topics").fill("2")
    button(page, "Advanced").click()
    page.get_by_text("LDA, as suits").click()
    page.keyboard.press("Escape")
    settle(page)
    button(page, "Find topics").click()
    card = page.locator("[class*=st-key-found]").first
    card.get_by_label("Name", exact=True).fill("Left over")
    page.keyboard.press("Tab")
    settle(page)
    card.get_by_role("button", name="Add to my topics").click()
    expect(card.get_by_text("In your topics as “Left over”")).to_be_visible()
    assert len(pd.read_csv(download(page, "Topics (CSV)"))) in (1, 2)
    searched = list_discoveries(workspace, project_id)[0]
    assert searched.inputs["filter"] == "tagged (no topic)"


def test_one_button_drafts_and_tags_with_the_default_preset(page, server):
    create_project(page, "At once")
    said = [f"The {who} was rude." for who in ("waiter", "manager", "waitress")] + [
        "It was too noisy.",
        "Far too loud.",
    ]
    upload(page, "reviews.txt", "\n".join(f"{text} Visit {n}." for n in range(3) for text in said).encode())
    button(page, "Use these texts").click()
    button(page, "Draft topics and tag the texts").click()
    expect(page.get_by_test_id("stPlotlyChart")).to_contain_text("Rude staff")
    expect(page.get_by_text("Balanced, γ 1")).to_be_visible()
    expect(page.get_by_text("These topics were drafted")).to_be_visible()
    expect(page.locator(".quote")).to_have_count(9)
    assert saved_codebook(server).names == ["Rude staff", "Too noisy"]

    settle(page)
    page.get_by_text("Reasons in Rude staff").click()
    button(page, "Make it a topic").click()
    expect(button(page, "In your topics")).to_be_visible()
    expect(page.get_by_text("about 3 texts")).to_have_count(3)
    assert saved_codebook(server).names[2] in ("Waiter", "Manager", "Waitress")
