"""Every rating here is simulated."""

import os
import shutil
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException, HTTPSConnection
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pandas as pd
import pytest
from chromium import NO_ANIMATION
from driving import PATIENCE_MS, button, create_project, download, go_to, saved_codebook, settle, upload
from playwright.sync_api import expect
from proxy import HOST, NGINX, https_proxy
from waiting import wait_until

from seedtopics.workspace import projects, queue
from seedtopics.workspace.jobs.worker import WorkerProcess
from seedtopics.workspace.label_studies import studies
from seedtopics.workspace.label_studies.surveys import visiting
from seedtopics.workspace.password import end_sign_ins, stored_password
from seedtopics.workspace.runs.starting import TAG_JOB, start_run
from seedtopics.workspace.sample import untagged_sample
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import new_id

pytestmark = pytest.mark.browser

PASSWORD = "a long phrase"
MARKUP = "![x](/x.png) <img src=/x.png> $a$"
TOPICS = f"topic_id,terms,passage1\n1,beer ale hops,{MARKUP}\n2,bus train fare,\n"
LABELS = f"""topic_id,rank,label,method
1,1,brewing,good <b>
1,2,{MARKUP},good <b>
2,1,transport,good <b>
1,1,opera,poor
1,2,Brewing,poor
2,1,knitting,poor
"""
RATINGS = {"brewing": 3, "transport": 3, MARKUP: 1}
PAGES = ["", "data", "discover", "topics", "teach", "audit", "tune", "explore", "report", "study"]
OPENS_SOCKET = """() => new Promise((done) => {
    const socket = new WebSocket(`ws://${location.host}/_stcore/stream`, ["streamlit"]);
    socket.onopen = () => done(true);
    socket.onerror = () => done(false);
})"""


def labels_shown(tab):
    expect(tab.locator("legend").first).to_be_visible()
    return tab.locator("legend").all_inner_texts()


def answers_shown(tab):
    return [int(radio.get_attribute("value")) for radio in tab.locator(":checked").all()]


def test_two_raters_at_once_from_import_to_an_adopted_name(no_jobs, page, server, browser, run):
    create_project(page, "Names")
    go_to(page, "Label study")
    page.get_by_text("Files, from any tool").click()
    for place, text in enumerate([TOPICS, LABELS]):
        upload(page, "file.csv", text.encode(), page.get_by_test_id("stFileUploader").nth(place))
        settle(page)
    button(page, "Make a draft").click()
    expect(page.get_by_text("2 topics with 5 different labels. Two ratings of each take 2 raters")).to_be_visible()
    expect(button(page, "Open the study")).to_be_disabled()
    page.get_by_text("I have read the passages").click()
    button(page, "Open the study").click()
    for box in ("New password", "The same again"):
        page.get_by_role("textbox", name=box).fill(PASSWORD)
    button(page, "Set the password").click()
    page.get_by_label("The analyst's password").fill(PASSWORD)
    page.keyboard.press("Enter")
    button(page, "Make a link to share").click()
    link = page.get_by_test_id("stCode").inner_text().strip()

    phone, laptop = browser.new_page(viewport={"width": 340, "height": 640}), browser.new_page()
    for tab in (phone, laptop):
        tab.goto(link)
    button(phone, "Start").dblclick()
    expect(button(laptop, "Start")).to_be_focused()
    laptop.keyboard.press("Enter")
    for number in (1, 2):
        for tab in (phone, laptop):
            expect(tab.get_by_role("heading", name=f"Topic {number} of 2")).to_be_visible()
            assert not any(hidden in tab.content() for hidden in ("<img", "good &lt;", "distractor"))
        shown = labels_shown(phone)
        for place, label in enumerate(shown):
            if place % 2:
                phone.keyboard.press(str(RATINGS.get(label, 0)))
            else:
                phone.locator("fieldset").nth(place).get_by_role("radio").nth(RATINGS.get(label, 0)).click()
        laptop.wait_for_load_state()
        for label in labels_shown(laptop):
            laptop.keyboard.press(str(RATINGS.get(label, 0)))
        expect(phone.get_by_role("status")).to_have_text("Saved")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 340
        phone.goto(f"{link}?question={number}")
        assert (labels_shown(phone), answers_shown(phone)) == (shown, [RATINGS.get(label, 0) for label in shown])
        phone.locator("footer button").click()
        laptop.keyboard.press("Enter")
    for tab in (phone, laptop):
        expect(tab.get_by_role("heading", name="Thank you")).to_be_visible()
        tab.close()

    page.get_by_role("tab", name="Results").click()
    expect(page.get_by_text("5 of 5 labels have two ratings")).to_be_visible()
    expect(page.locator(".scores tr", has_text="good <b>").locator("td").first).to_have_text("3.00")
    expect(page.get_by_test_id("stPlotlyChart")).to_contain_text("good <b>")
    ratings, labels, scores = (download(page, f"{name} (CSV)") for name in ("Ratings", "Labels", "Scores"))
    assert len(pd.read_csv(ratings)) == 14
    run("score-labels", labels, "--ratings", ratings, "--out", "scores.csv")
    assert pd.read_csv("scores.csv").equals(pd.read_csv(scores))
    page.get_by_role("tab", name="Best names").click()
    # Rows arrive one by one, and until both have, the last button is the first topic's.
    expect(page.get_by_role("button", name="Add to my topics")).to_have_count(2)
    button(page, "Add to my topics").click()
    expect(page.get_by_text("In your topics")).to_be_visible()
    assert [(topic.name, topic.seeds) for topic in saved_codebook(server)] == [("Transport", ("bus", "train", "fare"))]

    with page.context.expect_page() as analysts_tab:
        page.get_by_role("link", name="Rate labels yourself").click()
    button(analysts_tab.value, "Start").click()
    labels_shown(analysts_tab.value)
    button(page, "Close the study").click()
    expect(button(page, "Open it again")).to_be_visible()
    analysts_tab.value.keyboard.press("2")
    expect(analysts_tab.value.get_by_text("This survey has closed")).to_be_visible()

    # As when the analyst signs out in another browser.
    end_sign_ins(server.home, stored_password(server.home))
    button(page, "Open it again").click()
    expect(page.get_by_label("The analyst's password")).to_be_visible()


@pytest.fixture
def open_study(design, password_file):
    def open_study(server, make_project=lambda workspace: projects.create_project(workspace, new_id())):
        workspace = Workspace(server.home)
        shutil.copy(password_file, server.home)
        study = studies.create_study(workspace, make_project(workspace).id, "Names", design)
        studies.open_study(workspace, study.id)
        return workspace, study

    return open_study


def test_a_rater_reaches_the_survey_and_nothing_else_even_as_the_first_visitor(shared_server, browser, open_study):
    server, tab = shared_server, browser.new_page()
    workspace, study = open_study(server)
    token, analysts_token = (
        studies.make_link(workspace, study.id).token,
        studies.list_links(workspace, study.id)[0][0].token,
    )
    files = ["media/any.csv", "app/static/any", "_stcore/host-config", f"rate/{token}", f"rate/{analysts_token}"]
    for given in (None, "0" * 32, analysts_token, token):
        if given:
            assert tab.goto(f"{server.url}/survey/{given}").status == (200 if given == token else 404)
        for path in [*reversed(PAGES), *files]:
            response = tab.request.get(
                f"{server.url}/{path}?project={study.project_id}" + f"&token={given}" * bool(given)
            )
            assert (response.status, "<title>Sign in" in response.text()) == (401, True)
    assert [tab.request.get(f"{server.url}/survey/{token}/{path}").status for path in PAGES[1:]] == [404] * len(
        PAGES[1:]
    )
    assert tab.request.put(f"{server.url}/_stcore/upload_file/a/b").status == 401

    # The health check is the one page with no policy of its own against opening a socket.
    tab.goto(f"{server.url}/_stcore/health")
    assert not tab.evaluate(OPENS_SOCKET)
    tab.request.post(f"{server.url}/sign-in", form={"password": PASSWORD})
    assert tab.evaluate(OPENS_SOCKET)
    tab.close()


def test_finishing_on_one_device_keeps_what_was_changed_on_another(shared_server, browser, open_study):
    workspace, study = open_study(shared_server)
    token = studies.make_link(workspace, study.id, "Shop").token
    with visiting(workspace, token) as survey:
        survey.deal()
        survey.answer(1, dict.fromkeys(range(10), 0))
    laptop = browser.new_page()
    laptop.goto(f"{shared_server.url}/survey/{token}?question=1")
    laptop.get_by_role("radio").nth(1).click()
    # An arrow key changes the second name's answer, and stays on it.
    for _ in range(2):
        laptop.keyboard.press("ArrowRight")
    expect(laptop.get_by_role("status")).to_have_text("Saved")
    with visiting(workspace, token) as phone:
        phone.answer(1, {0: 3, 2: 3})
    button(laptop, "Next topic").click()
    laptop.get_by_role("link", name="Back").click()
    expect(laptop.get_by_role("heading", name="Topic 1 of")).to_be_visible()
    laptop.wait_for_load_state()
    assert answers_shown(laptop)[:4] == [3, 2, 3, 0]
    laptop.close()


@pytest.fixture
def proxy_port(shared_server, tmp_path):
    if NGINX is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    with https_proxy(tmp_path, shared_server.port) as port:
        yield port


def test_the_documented_proxy_serves_the_analyst_and_raters_over_https(
    shared_server, proxy_port, browser, open_study, tmp_path
):
    def sign_in_from(address, password):
        trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
        trust.check_hostname = False
        connection = HTTPSConnection("127.0.0.1", proxy_port, source_address=(address, 0), context=trust)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        with closing(connection):
            connection.request("POST", "/sign-in", urlencode({"password": password}), form)
            return connection.getresponse().status

    (shared_server.home / "password.json").unlink(missing_ok=True)
    assert sign_in_from("127.0.0.1", "") == 403
    (workspace, study), url = open_study(shared_server), f"https://{HOST}:{proxy_port}"
    # One visitor's wrong attempts do not lock the analyst out.
    assert [sign_in_from("127.0.0.2", "wrong") for _ in range(6)] == [401] * 5 + [429]

    analyst, rater = (browser.new_page(ignore_https_errors=True) for _ in range(2))
    analyst.add_init_script(NO_ANIMATION)
    analyst.set_default_timeout(PATIENCE_MS)
    analyst.goto(f"{url}/study?project={study.project_id}")
    analyst.get_by_label("The analyst's password").fill(PASSWORD)
    analyst.keyboard.press("Enter")
    button(analyst, "Make a link to share").click()
    link = analyst.get_by_test_id("stCode").inner_text().strip()
    assert link.startswith(f"{url}/survey/")

    rater.goto(link)
    button(rater, "Start").click()
    rater.get_by_role("radio").first.click()
    expect(rater.get_by_role("status")).to_have_text("Saved")
    assert len(studies.load_ratings(workspace, study.id)) == 1
    assert rater.goto(f"{url}/study").status == 401
    ours = [c for tab in (analyst, rater) for c in tab.context.cookies() if c["name"].startswith(("analyst", "rater"))]
    assert [(cookie["secure"], cookie["httpOnly"]) for cookie in ours] == [(True, True)] * 2

    # By default nginx refuses more than a megabyte.
    button(analyst, "New study").click()
    analyst.get_by_text("Files, from any tool").click()
    with analyst.expect_response(lambda response: response.request.method == "PUT") as uploaded:
        upload(
            analyst,
            "topics.csv",
            b"topic_id,terms\n1," + b"ale " * 300_000,
            analyst.get_by_test_id("stFileUploader").first,
        )
    assert uploaded.value.ok
    for tab in (analyst, rater):
        tab.close()


def post_until_answered(url, form):
    """As the survey's script does. Returns how many tries failed."""
    for failures in range(400):
        try:
            urlopen(Request(url, urlencode(form).encode()), timeout=60).close()
            return failures
        except HTTPError:
            raise
        except (OSError, HTTPException):
            time.sleep(0.5)
    pytest.fail("The server did not come back.")


def test_thirty_raters_lose_no_acknowledged_rating_when_the_server_is_killed_during_a_run(server, open_study):
    workspace, study = open_study(server, untagged_sample)
    start_run(workspace, study.project_id)
    worker, acknowledged = WorkerProcess(server.home), {}
    tokens = [studies.make_link(workspace, study.id, f"Desk {number}").token for number in range(30)]
    urls = [f"{server.url}/survey/{token}" for token in tokens]

    def rate(number):
        failures = 0
        for place in range(10):
            form = {"step": "save", "question": 1, f"label-{place}": (number + place) % 4}
            failures += post_until_answered(urls[number], form)
            acknowledged[tokens[number], place] = (number + place) % 4
        return failures

    def is_tagging():
        return queue.latest_job(workspace, study.project_id, TAG_JOB).state == "running"

    try:
        with ThreadPoolExecutor(30) as pool:
            list(pool.map(lambda url: post_until_answered(url, {"step": "deal"}), urls))
            worker.keep_running()
            wait_until(is_tagging)
            failures = pool.map(rate, range(30))
            wait_until(lambda: len(acknowledged) >= 60)
            assert is_tagging()
            server.stop()
            server.start()
            assert sum(failures) > 0
    finally:
        worker.process.kill()
        worker.process.wait()
    for (token, place), rating in acknowledged.items():
        with visiting(workspace, token) as survey:
            assert survey.questions[0][place].rating == rating
    assert len(studies.load_ratings(workspace, study.id)) == len(acknowledged) == 300
