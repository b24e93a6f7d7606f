"""The Label study page, without a browser. Every rating here is simulated."""

import re
import shutil

import pytest
from page_tabs import open_tab
from starlette.testclient import TestClient

from seedtopics import Codebook
from seedtopics.naming.names import TopicName
from seedtopics.server.gate import Gate
from seedtopics.study.design import StudyTopic
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.label_studies import studies
from seedtopics.workspace.label_studies.surveys import visiting
from seedtopics.workspace.projects import create_project
from seedtopics.workspace.store.database import Workspace

RATINGS = {"tickets": 3, "cost of entry": 2}


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_HOME", str(tmp_path))
    return Workspace(tmp_path)


@pytest.fixture
def draft(workspace):
    project = create_project(workspace, "Spring")
    save_codebook(workspace, project.id, Codebook({"Staff": "waiter", "Price": "expensive, fee"}))
    labels = [TopicName("1", rank, label, "tool") for rank, label in enumerate(RATINGS, 1)]
    design = studies.imported_design(workspace, project.id, [StudyTopic("1", ["price", "fee"])], labels, False)
    return studies.create_study(workspace, project.id, "Names", design)


@pytest.fixture
def study(workspace, draft, password_file):
    shutil.copy(password_file, workspace.home)
    studies.open_study(workspace, draft.id)
    return draft


def rate(workspace, study, name, distractor=0, answers=3):
    with visiting(workspace, studies.make_link(workspace, study.id, name).token) as survey:
        survey.deal()
        ranked = sorted(enumerate(survey.questions[0]), key=lambda placed: placed[1].distractor)
        survey.answer(1, {place: RATINGS.get(answer.label, distractor) for place, answer in ranked[:answers]})


def shown(page=None, tab="Raters"):
    page = page or open_tab("study")
    page.session_state["part"] = tab
    assert not page.run().exception
    return page


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def words(elements):
    return re.sub(r"[\\\u2060]", "", " ".join(element.value for element in elements))


def test_a_name_of_your_own_can_be_edited_and_removed(workspace, draft):
    def own():
        design = studies.list_studies(workspace, draft.project_id)[0].design
        return [(name.rank, name.label) for name in design.asked_labels if name.method == "own"], design.methods

    page = shown()
    for typed in ("Entry fe", "Charges"):
        labelled(page.text_input, "A name of your own for this topic").set_value(typed)
        labelled(page.button, "Add it").click().run()
    labelled(page.text_input, "Your name for it").set_value("Entry fee").run()
    assert own() == ([(1, "Entry fee"), (2, "Charges")], ["tool", "own"])
    labelled(page.button, "Remove").click().run()
    assert own() == ([(1, "Charges")], ["tool", "own"])
    assert not labelled(page.button, "Remove").click().run().exception
    assert own() == ([], ["tool"])


def test_a_click_never_reaches_a_study_that_the_tab_did_not_show(workspace, draft):
    def states():
        return [study.state for study in studies.list_studies(workspace, draft.project_id)]

    chooser, late = shown(), shown()
    other = studies.create_study(workspace, draft.project_id, "Other", draft.design)
    shown(chooser).selectbox[0].set_value(str(other.id)).run()
    assert (shown(late).selectbox[0].value, shown().selectbox[0].value) == (str(draft.id), str(other.id))
    studies.delete_study(workspace, draft.id)
    labelled(late.button, "Open the study").click().run()
    assert (words(late.warning), states()) == ("This study has been deleted.", ["draft"])
    assert labelled(late.button, "Go on without it").click().run().selectbox[0].value == str(other.id)


def test_the_raters_tab_says_who_finished_and_what_is_wrong_with_a_name_or_an_address(workspace, study):
    rate(workspace, study, "Shop")
    rate(workspace, study, "Cafe", distractor=2)
    rate(workspace, study, "Gate", answers=1)
    page = shown()
    assert page.dataframe[0].value.to_numpy().tolist() == [
        ["Shop (rater 1)", "Finished 1 topic", 2, "Yes"],
        ["Cafe (rater 2)", "Finished 1 topic", 2, "No: dropped for distractors"],
        ["Gate (rater 3)", "0 of 1 topic", 1, "Yes"],
    ]
    assert page.get("progress")[0].proto.text.startswith("5 ratings so far")
    page.multiselect[0].select(1)
    assert shown(page).dataframe[0].value["In the results"][0] == "No: excluded by you"
    assert set(studies.load_ratings(workspace, study.id)["rater"]) == {"rater 2", "rater 3"}
    labelled(page.text_input, "Raters' names, with commas between them").set_value("Desk, desk")
    labelled(page.button, "Make personal links").click()
    assert "“Desk” was named more than once" in words(shown(page).warning)

    labelled(page.text_input, "The address at which raters reach this app").set_value("my laptop")
    assert "Enter this machine's name" in words(shown(page).error)
    assert not page.code
    labelled(page.text_input, "The address at which raters reach this app").set_value("https://topics.example")
    assert [link.value.rpartition("/")[0] for link in shown(page).code] == ["https://topics.example/survey"] * 4


def test_a_runner_up_renames_the_topic_with_the_same_terms_and_still_shows_on_the_next_visit(workspace, study):
    rate(workspace, study, "Shop")
    before, page = current_codebook(workspace, study.project_id).codebook, shown(tab="Best names")
    labelled(page.selectbox, "Name for topic 1").set_value("cost of entry")
    labelled(shown(page, "Best names").button, "Rename “Price”").click()
    shown(page, "Best names")
    after, page = current_codebook(workspace, study.project_id).codebook, shown(tab="Best names")
    assert (after.names, after.ids) == (["Staff", "Cost of entry"], before.ids)
    assert labelled(page.selectbox, "Name for topic 1").value == "cost of entry"
    assert "In your topics as “Cost of entry”, with the seed words expensive, fee." in words(page.caption)


def test_a_form_sent_without_its_script_changes_only_what_was_changed_on_it(workspace, study):
    path = f"/survey/{studies.make_link(workspace, study.id, 'Shop').token}"
    client = TestClient(Gate(None))
    client.post(path, data={"step": "deal"})
    client.post(path, data={"question": 1, "label-0": 1, "label-1": 1, "label-2": 1})
    laptop = dict(
        re.findall(r'name="([\w-]+)" value="(\d)"(?:>| required checked)', client.get(f"{path}?question=1").text)
    )
    client.post(path, data={"question": 1, "label-0": 3, "step": "save"})
    client.post(path, data=laptop | {"label-1": 2})
    assert (laptop["label-0"], list(studies.load_ratings(workspace, study.id)["rating"])) == ("1", [3, 2, 1])
