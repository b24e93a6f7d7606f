import openpyxl
import pytest
from driving import button, choose, download, go_to, saved_codebook, settle, upload
from playwright.sync_api import expect
from pptx import Presentation

from seedtopics.checks.answers import TEACHING, named_check
from seedtopics.workspace.checks import import_checks, list_checks
from seedtopics.workspace.projects import get_project, remember
from seedtopics.workspace.store.database import Workspace

pytestmark = pytest.mark.browser

# Of the page's words that are on a plain ground, outside disabled controls.
LOWEST_CONTRAST = """main => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const linear = channel => ((channel / 255 + 0.055) / 1.055) ** 2.4;
  const light = ([r, g, b]) => 0.05 + 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  const over = (top, below, alpha) => below.map((channel, i) => top[i] * alpha + channel * (1 - alpha));
  const chain = element => element ? [...chain(element.parentElement), getComputedStyle(element)] : [];
  const worded = [...main.querySelectorAll(":not(style, script, :disabled *)")].filter(element =>
    element.checkVisibility() && [...element.childNodes].some(node => node.nodeType === 3 && node.data.trim()));
  return worded.map(element => {
    const styles = chain(element), own = styles.at(-1), ink = channels(element.ownerSVGElement ? own.fill : own.color);
    const ground = styles.map(style => channels(style.backgroundColor))
      .reduce((below, top) => over(top, below, top[3] ?? 1), [255, 255, 255]);
    const opacity = styles.reduce((alpha, style) => alpha * style.opacity, ink[3] ?? 1);
    const ratio = light(ground) / light(over(ink, ground, opacity));
    return [Math.max(ratio, 1 / ratio), element.textContent];
  }).sort((a, b) => a[0] - b[0])[0];
}"""
APRIL = "Date;comment\n" + "".join(f"0{day}/01/2026;The staff were rude on day {day}.\n" for day in range(1, 10))


def lasso_the_left_of_the_last_map(page):
    expect(page.locator(".nsewdrag")).to_have_count(3)
    expect(page.get_by_text("Mapping these")).to_have_count(0)
    settle(page)
    box = page.locator(".nsewdrag").last.bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    page.mouse.down()
    for across, down in ((0.5, 0.01), (0.5, 0.99), (0.01, 0.99), (0.01, 0.1)):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
    page.mouse.up()


def filter_by_words(page, words):
    page.get_by_label("With the words").fill(words)
    page.keyboard.press("Enter")
    settle(page)


def add_topic_to_first_text(page, name):
    page.get_by_role("button", name="Change").first.click()
    choose(page, "It mentions", name)
    page.get_by_role("dialog").get_by_text("Correct this text").click()
    button(page, "Save").click()
    expect(page.locator(".listed").first).to_contain_text(name)
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def save(page, label):
    settle(page)
    page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
    path = download(page, label)
    page.keyboard.press("Escape")
    return path


def edit(page, section):
    settle(page)
    page.locator(f".st-key-section-{section}").get_by_role("button", name="Edit").click()
    expect(page.get_by_label("Your comment")).to_be_visible()
    settle(page)


def test_explain_correct_lasso_report_and_add_a_month(tagged_sample, page, server, sample, browser, tmp_path):
    workspace = Workspace(server.home)
    project, codebook = tagged_sample, saved_codebook(server)
    go_to(page, "Explore")
    filter_by_words(page, '"stale scone"')
    expect(page.get_by_text("1 text of 330")).to_be_visible()
    button(page, "Why?").click()
    expect(page.get_by_role("dialog")).to_contain_text("Food and drink scores")
    shaded = {word.inner_text(): float(word.get_attribute("title")) for word in page.locator(".shaded .word").all()}
    assert list(shaded) == ["Stale", "scone", "lukewarm", "tea"]
    assert sum(shaded.values()) > 1
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

    add_topic_to_first_text(page, "Price")
    (check,) = list_checks(workspace, project.id)
    assert (check.queue, {t.name for t in codebook if check.answers[t.id]}) == (TEACHING, {"Food and drink", "Price"})
    button(page, "Why?").click()
    choose(page, "Explain the topic", "Price")
    expect(page.get_by_role("dialog")).to_contain_text("Price is tagged: that is your answer.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

    filter_by_words(page, "toilets")
    choose(page, "Topic to add or remove", "Price")
    matching = int(button(page, "Add to all").inner_text().split()[-1])
    button(page, "Add to all").click()
    button(page, "Add it").click()
    expect(page.get_by_text(f"Price is now on for {matching} texts")).to_be_visible()
    expect(page.locator(".counts")).to_contain_text(f"Price{matching}")
    settle(page)
    page.get_by_test_id("stCheckbox").first.click()
    button(page, "Remove from the 1 ticked").click()
    expect(page.get_by_text("Price is now off for 1 text")).to_be_visible()
    assert [check.in_bulk for check in list_checks(workspace, project.id)[1:]] == [True] * (matching + 1)
    for _ in range(2):
        button(page, "Undo").click()
        settle(page)
    assert list_checks(workspace, project.id) == [check]
    filter_by_words(page, '"stale scone"')

    page.get_by_role("tab", name="Try a text").click()
    page.get_by_label("Type or paste a text").fill("<video src=//example.com/x> **exhibits**")
    button(page, "Explain").click()
    expect(page.locator(".shaded")).to_have_text("<video src=//example.com/x> **exhibits**")
    expect(page.locator(".parts")).to_contain_text("Exact match with a seed")
    page.get_by_role("tab", name="Map").click()
    expect(page.get_by_text("A map needs at least")).to_be_visible()
    button(page, "Clear filter").click()
    lasso_the_left_of_the_last_map(page)
    selected = page.get_by_role("heading", name="texts selected").inner_text()
    assert 20 < int(selected.split()[0]) < 310
    add_topic_to_first_text(page, "Accessibility")
    expect(page.get_by_role("heading", name=selected)).to_be_visible()
    button(page, "Clear the selection").click()
    for tab in ("Texts", "Map"):
        settle(page)
        page.get_by_role("tab", name=tab).click()
    expect(page.locator(".nsewdrag")).to_have_count(3)
    expect(page.get_by_role("heading", name="texts selected")).to_have_count(0)
    lasso_the_left_of_the_last_map(page)
    button(page, "Start a topic").click()
    expect(page.get_by_label("Seed words")).not_to_be_empty()
    page.get_by_role("dialog").get_by_label("Name").fill("Lassoed")
    button(page, "Add the topic").click()
    expect(page.get_by_text("have changed since this run")).to_be_visible()
    assert saved_codebook(server).names == [*codebook.names, "Lassoed"]

    remember(workspace, project.id, sentiment_texts=0)
    go_to(page, "Report")
    expect(page.get_by_text("are uncorrected")).to_be_visible()
    expect(page.get_by_text("have changed since these tags")).to_be_visible()
    page.locator(".st-key-section-shares .barlayer .point").first.click(force=True)
    expect(page.get_by_role("heading", name="Explore")).to_be_visible()
    listed = page.get_by_text("texts of 330").inner_text()
    assert "topic=" in page.url
    page.goto(page.url + "&rating=..3")
    expect(page.get_by_text("rated up to 3")).to_be_visible()
    fewer = page.get_by_text("texts of 330").inner_text()
    assert int(fewer.split()[0]) < int(listed.split()[0])
    go_to(page, "Report")
    expect(page.locator(".filter")).to_contain_text("rated up to 3")
    button(page, "Clear filter").click()
    expect(page.locator(".filter")).to_have_count(0)
    assert page.url.endswith(project.id)

    edit(page, "quotes")
    button(page, "Pin").click()
    expect(button(page, "Unpin")).to_be_visible()
    page.get_by_label("Your comment").fill("<b>Read</b> these.")
    button(page, "Move up").click()
    expect(page.locator(".comment")).to_have_text("<b>Read</b> these.")
    edit(page, "quotes")
    page.get_by_label("Your comment").fill("A second thought.")
    button(page, "Discard what I typed").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    edit(page, "pairs")
    button(page, "Leave out").click()
    expect(button(page, "Add “Topics that occur together”")).to_be_visible()
    edits = get_project(workspace, project.id).report_edits
    assert (edits.sections[3:], len(edits.pinned)) == (["quotes", "sentiment", "crosstabs"], 1)
    assert edits.comments["quotes"] == "<b>Read</b> these."

    audit = sample.sample(100, random_state=0).itertuples()
    import_checks(workspace, project.id, [named_check(row.review, row.labels, codebook) for row in audit])
    go_to(page, "Data")
    page.get_by_text("Add more texts").click()
    upload(page, "april.csv", APRIL.encode())
    choose(page, "Which column is “review”", "comment")
    page.get_by_text("Day first").click()
    settle(page)
    button(page, "Use these texts").click()
    button(page, "Tag with the same model").click()
    expect(page.get_by_text("Not tagged yet")).to_have_count(0)
    go_to(page, "Report")
    expect(page.locator(".st-key-section-time")).to_contain_text("2026")
    expect(page.get_by_text("corrected for the tagger's mistakes by a random audit").first).to_be_visible()
    finding = page.locator(".answer").first.inner_text()
    contrast, words = page.get_by_test_id("stMain").evaluate(LOWEST_CONTRAST)
    assert contrast >= 4.5, words
    with save(page, "Tables (Excel)").open("rb") as file:
        assert "2026" in [cell.value for cell in openpyxl.load_workbook(file)["Over time"]["A"]][-1]
    first_slide = Presentation(str(save(page, "Slides (PowerPoint)"))).slides[0]
    assert any(finding in shape.text_frame.text for shape in first_slide.shapes)

    saved = save(page, "Report (HTML)").rename(tmp_path / "report.html")
    offline, requests = browser.new_context(offline=True).new_page(), []
    offline.on("request", lambda request: requests.append(request.url))
    offline.on("console", lambda message: message.type == "error" and requests.append(message.text))
    offline.goto(saved.as_uri())
    expect(offline.locator(".answer").first).to_have_text(finding)
    expect(offline.locator(".js-plotly-plot .cartesianlayer")).to_have_count(page.locator(".js-plotly-plot").count())
    expect(offline.get_by_text("fitted without “april.csv”")).to_be_visible()
    assert requests == [saved.as_uri()]
    assert offline.evaluate("Math.max(...[...document.querySelectorAll('table')].map(t => t.offsetWidth))") <= 700
    offline.context.close()

    topic = page.locator("tr:has(a.mark):visible").first
    name = topic.locator("th").inner_text()[:-2]
    topic.locator("a.mark").click()
    expect(page.get_by_text(f"Does this text have {name}")).to_be_visible()
