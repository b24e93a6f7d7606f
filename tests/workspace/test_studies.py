"""Every rating here is simulated."""

import numpy as np
import pandas as pd
import pytest

from seedtopics import Codebook, SeedtopicsError
from seedtopics.naming.names import TopicName, names_table
from seedtopics.study.design import StudyTopic
from seedtopics.study.files import names_frame, ratings_table
from seedtopics.study.results import best_rated
from seedtopics.study.scoring import MEASURES, method_scores, screen
from seedtopics.tables.export import write_tables
from seedtopics.workspace import studies
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.password import set_password
from seedtopics.workspace.surveys import ClosedError, UnknownLinkError, coverage, visiting


@pytest.fixture
def study(workspace, project, design):
    study = studies.create_study(workspace, project.id, "Names", design)
    studies.open_study(workspace, study.id)
    return study


@pytest.fixture
def link(workspace, study):
    set_password(workspace.home, "long enough", "long enough")
    return studies.make_link(workspace, study.id)


def take_survey(workspace, token, device, rate):
    with visiting(workspace, token, device) as survey:
        survey.deal()
        while number := survey.unfinished:
            survey.answer(number, dict(enumerate(map(rate, survey.questions[number - 1]))))


def carefully(answer):
    return {"shared": 3, "first": 2, "second": 1}.get(answer.label.split()[0], 0)


def test_only_a_draft_changes_and_only_one_with_labels_opens(workspace, project, design):
    id = studies.create_study(workspace, project.id, "Names", design).id
    studies.change_design(workspace, id, methods=[])
    with pytest.raises(SeedtopicsError, match="nothing to rate"):
        studies.open_study(workspace, id)
    draft = studies.change_design(workspace, id, methods=["first"], depth=3)
    studies.add_own_label(workspace, draft, "2", "My own")
    studies.open_study(workspace, id)
    studies.close_study(workspace, id)
    with pytest.raises(SeedtopicsError, match="can no longer change"):
        studies.change_design(workspace, id, depth=5)
    assert len(studies.list_studies(workspace, project.id)[0].design.asked_labels) == 12 * 3 + 1


def test_a_raters_link_needs_a_password_which_then_stays(workspace, study, run):
    with pytest.raises(SeedtopicsError, match="seedtopics password"):
        studies.make_link(workspace, study.id)
    set_password(workspace.home, "long enough", "long enough")
    link = studies.make_link(workspace, study.id, "Front desk")
    assert studies.make_link(workspace, study.id, " Front desk").token == link.token
    assert "revoke the links first" in run("password", "--remove", "--home", workspace.home)[2]
    studies.revoke_link(workspace, link.id)
    assert run("password", "--remove", "--home", workspace.home)[0] == 0


def test_a_return_resumes_and_a_repeat_counts_once(workspace, study, link):
    for rating in (1, 3, 3):
        with visiting(workspace, link.token, "phone") as survey:
            survey.deal()
            survey.answer(1, dict.fromkeys(range(10), rating))
    with visiting(workspace, link.token, "phone") as survey:
        assert (len(survey.questions), survey.unfinished) == (7, 2)
    with visiting(workspace, link.token, "laptop") as survey:
        assert survey.questions == []
    assert list(studies.load_ratings(workspace, study.id)["rating"]) == [3] * 10


@pytest.mark.parametrize(("question", "ratings"), [(0, {0: 1}), (8, {0: 1}), (1, {10: 1}), (1, {0: 1, 1: 4})])
def test_an_answer_outside_the_survey_changes_nothing(workspace, study, link, question, ratings):
    with visiting(workspace, link.token, "phone") as survey:
        survey.deal()
        with pytest.raises(SeedtopicsError, match="does not belong"):
            survey.answer(question, ratings)
    assert studies.load_ratings(workspace, study.id).empty


def test_closing_and_revoking_stop_a_link_and_keep_its_ratings(workspace, study, link):
    take_survey(workspace, link.token, "phone", carefully)
    studies.close_study(workspace, study.id)
    with pytest.raises(ClosedError):
        take_survey(workspace, link.token, "phone", carefully)
    studies.open_study(workspace, study.id)
    studies.revoke_link(workspace, link.id)
    (analysts, _, _), (_, raters, ratings) = studies.list_links(workspace, study.id)
    for token in (link.token, analysts.token, ""):
        with pytest.raises(UnknownLinkError):
            take_survey(workspace, token, "phone", carefully)
    assert (raters, ratings) == (1, 70)


def test_a_careless_raters_labels_are_dealt_again_and_the_export_scores_the_same(workspace, study, link, run, tmp_path):
    take_survey(workspace, link.token, "careless", lambda answer: 3)
    needed = coverage(workspace, study).surveys_needed()
    for rater in range(needed):
        take_survey(workspace, link.token, str(rater), carefully)
    assert (needed, coverage(workspace, study).lacking) == (14, 0)

    ratings, labels = studies.load_ratings(workspace, study.id), names_frame(study.design.asked_labels)
    screened = screen(ratings)
    assert (screened.raters, screened.dropped_raters, screened.dropped_labels, screened.alpha) == (15, 1, 0, 1)
    scores = method_scores(labels, screened.means)
    np.testing.assert_allclose(scores[["top1", "top3"]], [[3, 7 / 3], [3, 5 / 3], [3, 1]])
    assert best_rated(labels, screened.kept)["label"]["4"].iloc[0] == "shared 4"
    write_tables([ratings_table(ratings)], tmp_path / "ratings.csv")
    write_tables([names_table(study.design.asked_labels)], tmp_path / "labels.csv")
    run("score-labels", "labels.csv", "--ratings", "ratings.csv", "--out", "scores.csv")
    np.testing.assert_allclose(pd.read_csv("scores.csv")[MEASURES], scores[MEASURES], atol=1e-6)


def test_imported_topics_get_passages_and_an_adopted_name_stays_with_its_topic(workspace, project):
    topics = [StudyTopic("7", ["staff", "rude"]), StudyTopic("2", ["rained", "waiter"], passages=["Given."])]
    labels = [TopicName("2", 1, "weather", "mine"), TopicName("7", 1, "manners", "mine")]
    with pytest.raises(SeedtopicsError, match="“7”, which the topics file lacks"):
        studies.imported_design(workspace, project.id, topics[1:], labels, False)
    manners, weather = studies.imported_design(workspace, project.id, topics, labels, True).topics
    assert (manners.passages[0], weather.passages) == ("The staff were rude.", ["Given."])

    studies.adopt_name(workspace, project.id, weather, "weather")
    save_codebook(workspace, project.id, Codebook(reversed(current_codebook(workspace, project.id).codebook.topics)))
    studies.adopt_name(workspace, project.id, weather, "rain")
    codebook = current_codebook(workspace, project.id).codebook
    assert (codebook.names, codebook.topics[0].seeds) == (["Rain", "Price", "Staff"], ("rained",))
    with pytest.raises(SeedtopicsError, match="Two topics are called"):
        studies.adopt_name(workspace, project.id, manners, "price")
