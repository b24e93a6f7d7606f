"""Every rating here is simulated."""

import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import delete, event, insert, update

from seedtopics import Codebook, SeedtopicsError
from seedtopics.naming.names import TopicName, names_table
from seedtopics.study.design import StudyTopic
from seedtopics.study.files import names_frame, ratings_table
from seedtopics.study.results import best_rated
from seedtopics.study.scoring import MEASURES, method_scores, screen
from seedtopics.tables.export import write_tables
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.label_studies import studies
from seedtopics.workspace.label_studies.adoption import adopt_name, likely_twin
from seedtopics.workspace.label_studies.raters import list_raters, set_excluded
from seedtopics.workspace.label_studies.surveys import ClosedError, UnknownLinkError, coverage, visiting
from seedtopics.workspace.label_studies.tallies import given_counts, held_counts
from seedtopics.workspace.password import set_password
from seedtopics.workspace.store.schema import Answer, Rater, Tally, now


@pytest.fixture
def study(workspace, project, design):
    study = studies.create_study(workspace, project.id, "Names", design)
    studies.open_study(workspace, study.id)
    return study


@pytest.fixture
def link(workspace, study, password_file):
    shutil.copy(password_file, workspace.home)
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
    studies.change_own_label(workspace, draft.id, "2", None, "My own")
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
    assert (raters, ratings) == (1, 63)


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


def test_a_rater_whose_link_is_made_again_goes_on_as_the_same_one(workspace, study, link):
    first = studies.make_link(workspace, study.id, "Front desk")
    take_survey(workspace, first.token, "", carefully)
    studies.revoke_link(workspace, first.id)
    assert studies.invite(workspace, study.id, ["front  desk", "Shop", " ", "shop"]) == (["Shop"], ["Front desk"])
    with visiting(workspace, studies.make_link(workspace, study.id, "Front desk").token) as survey:
        assert (len(survey.questions), survey.unfinished) == (7, None)
    with pytest.raises(UnknownLinkError):
        take_survey(workspace, first.token, "", carefully)
    assert [rater.name for rater in list_raters(workspace, study.id)] == ["Front desk"]


def test_an_excluded_rater_counts_for_nothing_until_they_are_let_back(workspace, study, link):
    for device in ("phone", "laptop"):
        take_survey(workspace, link.token, device, carefully)
    ratings, lacking = studies.load_ratings(workspace, study.id), coverage(workspace, study).lacking
    first, _ = list_raters(workspace, study.id)
    set_excluded(workspace, first.id, True)
    assert set(studies.load_ratings(workspace, study.id)["rater"]) == {"rater 2"}
    assert lacking < coverage(workspace, study).lacking == 12 * 28
    set_excluded(workspace, first.id, False)
    assert studies.load_ratings(workspace, study.id).equals(ratings)
    assert coverage(workspace, study).lacking == lacking


def test_the_tallies_follow_the_ratings_that_the_results_keep(workspace, study, link):
    random, dropped = Random(0), set()
    for step in range(24):
        with visiting(workspace, link.token, random.choice("abc")) as survey:
            survey.deal()
            for number in random.sample(range(1, 8), 2):
                survey.answer(number, {place: random.choice([0, 0, 0, 2]) for place in random.sample(range(10), 7)})
        if step % 5 == 0:
            set_excluded(workspace, random.choice(list_raters(workspace, study.id)).id, step % 10 == 0)
        screened = screen(studies.load_ratings(workspace, study.id))
        dropped.add(screened.dropped_raters)
        with workspace.transaction() as session:
            if step % 9 == 8:
                session.execute(delete(Tally))
            assert given_counts(session, study) == Counter(map(tuple, screened.kept[["topic_id", "key"]].to_numpy()))
    assert len(dropped) > 1


def test_labels_are_held_for_half_an_hour_for_raters_who_count(workspace, study, link):
    def held():
        with workspace.transaction() as session:
            return held_counts(session, study).total()

    personal = studies.make_link(workspace, study.id, "Shop")
    for token, device in [(personal.token, ""), *((link.token, device) for device in "abc")]:
        with visiting(workspace, token, device) as survey:
            survey.deal()
    assert held() == 4 * 63
    studies.revoke_link(workspace, personal.id)
    set_excluded(workspace, list_raters(workspace, study.id)[1].id, True)
    with visiting(workspace, link.token, "c") as survey:
        survey.answer(1, dict.fromkeys(range(10), 3))
    assert held() == 63
    with workspace.transaction() as session:
        session.execute(update(Answer).values(created_at=now() - timedelta(minutes=31)))
    assert held() == 0


def test_thirty_start_at_once_after_1900_and_read_no_more_answers_than_after_60(workspace, study, link):
    def start(device):
        with visiting(workspace, link.token, device) as survey:
            survey.deal()
            return len(survey.questions)

    def add_raters(ids):
        """Each has just pressed Start, and every other one has answered."""
        with workspace.transaction() as session:
            session.execute(insert(Rater), [{"id": id, "link_id": link.id, "device": str(id)} for id in ids])
            session.connection().exec_driver_sql(
                "INSERT INTO answers (rater_id, question, topic_id, label, distractor, rating, created_at) "
                "SELECT r.id, question, topic_id, label, distractor, nullif(r.id % 2, 0) - 1, r.created_at "
                "FROM raters r CROSS JOIN answers WHERE rater_id = 1 AND r.id >= ?",
                (ids[0],),
            )

    def instructions_of_a_start(device):
        """SQLite's own, in hundreds."""
        ticks = []

        def count(connection, *_):
            connection.set_progress_handler(lambda: ticks.append(1), 100)

        event.listen(workspace.engine, "checkout", count)
        start(device)
        event.remove(workspace.engine, "checkout", count)
        workspace.engine.dispose()
        return len(ticks)

    start("first")
    add_raters(range(2, 61))
    early = instructions_of_a_start("early")
    add_raters(range(62, 1901))
    # Counting the raters against their limit adds a little.
    assert 0 < instructions_of_a_start("late") < 1.2 * early
    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(start, (f"new {number}" for number in range(30)))) == [7] * 30


def test_a_topic_whose_terms_are_all_taken_has_a_twin_and_is_never_added_without_seeds(workspace, project):
    topics = [StudyTopic("1", ["prices", "expensive"]), StudyTopic("2", ["bus"])]
    design = studies.imported_design(workspace, project.id, topics, [], False)
    codebook = current_codebook(workspace, project.id).codebook
    assert [likely_twin(design, topic, codebook) for topic in design.topics] == [codebook.topics[1], None]
    adopt_name(workspace, project.id, design.topics[0], "cost of entry")
    assert current_codebook(workspace, project.id).codebook.topics[2].seeds == ("prices", "expensive")


def test_imported_topics_get_passages_and_an_adopted_name_stays_with_its_topic(workspace, project):
    topics = [StudyTopic("7", ["staff", "rude"]), StudyTopic("2", ["rained", "waiter"], passages=["Given."])]
    labels = [TopicName("2", 1, "weather", "mine"), TopicName("7", 1, "manners", "mine")]
    with pytest.raises(SeedtopicsError, match="“7”, which the topics file lacks"):
        studies.imported_design(workspace, project.id, topics[1:], labels, False)
    manners, weather = studies.imported_design(workspace, project.id, topics, labels, True).topics
    assert (manners.passages[0], weather.passages) == ("The staff were rude.", ["Given."])

    adopt_name(workspace, project.id, weather, "weather")
    save_codebook(workspace, project.id, Codebook(reversed(current_codebook(workspace, project.id).codebook.topics)))
    adopt_name(workspace, project.id, weather, "rain")
    codebook = current_codebook(workspace, project.id).codebook
    assert (codebook.names, codebook.topics[0].seeds) == (["Rain", "Price", "Staff"], ("rained",))
    with pytest.raises(SeedtopicsError, match="Two topics are called"):
        adopt_name(workspace, project.id, manners, "price")
