import pandas as pd
import pytest
from chatting import KEY, TEXTS, TOPICS, by_signs
from driving import button, choose, go_to
from playwright.sync_api import expect
from stand_in_server import MODEL, StandIn

from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.workspace.codebooks import save_codebook
from seedtopics.workspace.files import add_file
from seedtopics.workspace.projects import change_settings, create_project
from seedtopics.workspace.store.database import Workspace

pytestmark = pytest.mark.browser


@pytest.fixture
def project(server):
    """Make a project with a stage that overrides its preset's."""
    workspace = Workspace(server.home)
    project = create_project(workspace, "Visits")
    add_file(workspace, project.id, "visits.csv", Table.of(pd.DataFrame({"text": TEXTS})), ColumnRoles(text="text"))
    save_codebook(workspace, project.id, TOPICS)
    change_settings(workspace, project.id, stages={"zero_shot": "none"})


def test_from_set_up_to_report(project, page):
    with StandIn(by_signs) as stand_in:
        go_to(page, "Topics")
        button(page, "Use the preset's stages").click()
        expect(page.get_by_text("overrides the preset's stages")).to_be_hidden()
        page.get_by_text("Chat model", exact=True).click()
        expect(button(page, "Tag the texts")).to_be_disabled()
        page.get_by_label("Key", exact=True).fill(KEY)
        page.get_by_label("Address", exact=True).fill(stand_in.url)
        page.keyboard.press("Enter")
        choose(page, "Model", MODEL)
        button(page, "Test and save").click()
        expect(page.get_by_text("sends 24 requests")).to_be_visible()
        assert (stand_in.asked[0].headers["authorization"], KEY in page.content()) == (f"Bearer {KEY}", False)

        button(page, "Tag the texts").click()
        expect(page.locator("mark").first).to_have_text("rolled her eyes")

        go_to(page, "Report")
        expect(page.get_by_text("The chat model stand-in read each text")).to_be_attached()
        assert len(stand_in.asked) == 1 + len(TEXTS)
