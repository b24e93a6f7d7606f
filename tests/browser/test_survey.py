import io

import pandas as pd
import pytest
from driving import button, choose, create_project, download, go_to, open_tab, settle, upload
from guest_survey import FEBRUARY, JANUARY, TOPICS
from playwright.sync_api import expect
from pspp import read_with_pspp

pytestmark = pytest.mark.browser


def pick(page, label, option):
    """In a list of which several can be chosen."""
    choose(page, label, option)
    page.get_by_role("dialog").get_by_text("Add a question").click()
    settle(page)


def save(page):
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def test_a_weighted_survey_of_two_questions_and_two_waves_gives_one_coded_file(page, tmp_path):
    create_project(page, "Guests")
    upload(page, "january.csv", JANUARY.encode())
    expect(button(page, "Use these texts")).to_be_visible()
    choose(page, "Group", "country")
    choose(page, "Weight", "weight")
    button(page, "Use these texts").click()
    button(page, "Add a question").click()
    expect(page.get_by_role("combobox", name="Question")).to_have_count(0)
    pick(page, "Columns", "disliked")
    pick(page, "Non-answers", "No Negative (2)")
    page.get_by_text("Share the first question's codebook").click()
    save(page)
    button(page, "Regroup a column").click()
    choose(page, "Column", "nps")
    page.get_by_text("Promoters, passives and detractors").click()
    expect(page.get_by_text("Detractors: 2 · Passives: 2 · Promoters: 2")).to_be_visible()
    save(page)

    go_to(page, "Topics")
    page.get_by_role("button", name="Import").and_(page.get_by_test_id("stMain").locator("button")).click()
    upload(page, "book.csv", TOPICS.to_csv(), page.get_by_role("dialog"))
    button(page, "Use these topics").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    # Staff has 6 of 7.5 in weight among those who liked something, and Price 3 of 5.5 among the others.
    for question, base, share in (("liked", "5 texts", "80"), ("disliked", "3 texts", "55")):
        choose(page, "Question", question)
        page.get_by_text("Fast", exact=True).click()
        settle(page)
        button(page, "Tag the texts").click()
        expect(page.get_by_text(f"Shares of {base}, weighted by weight")).to_be_visible()
        expect(page.get_by_test_id("stPlotlyChart")).to_contain_text(f"{share}%")

    go_to(page, "Data")
    page.get_by_text("Add more texts").click()
    upload(page, "february.csv", (JANUARY + FEBRUARY.partition("\n")[2]).encode())
    expect(page.get_by_role("radio", name="Add only the 2 new rows")).to_be_checked()
    expect(page.get_by_role("combobox", name="Group").first).to_have_value("country")
    button(page, "Use these texts").click()
    expect(button(page, "Tag with the same model")).to_be_in_viewport()
    button(page, "Next: topics").click()
    open_tab(page, "Edit topics")
    expect(page.get_by_text("fits a new model to all files")).to_be_visible()
    button(page, "Tag with the same model").click()
    expect(
        page.get_by_text("Shares of 4 texts, weighted by weight (effective size 3), without 3 non-answers")
    ).to_be_visible()
    settle(page)

    sheets = pd.read_excel(
        io.BytesIO(download(page, "Coded file (Excel)").read_bytes()), None, dtype=object, engine="openpyxl"
    )
    coded = sheets["Data"]
    assert (list(coded["id"]), coded["weight"].sum()) == ([f"00{number}" for number in range(1, 9)], 10)
    assert list(coded["liked has:Staff"].fillna("")) == [1, 1, 0, "", 0, 1, 1, 0]
    assert list(coded["disliked has:Price"].fillna("")) == [1, "", "", 0, "", 0, 1, ""]
    assert list(sheets["Codebook"]["column"]) == [column for column in coded if " has:" in column]

    (sav := tmp_path / "coded.sav").write_bytes(download(page, "Coded file (SPSS)").read_bytes())
    values, labels = read_with_pspp(sav)
    assert list(labels.values()) == list(coded)
    assert list(values["disliked_has_Price"]) == ["1", "", "", "0", "", "0", "1", ""]
    named = read_with_pspp(sav, "LABELS")[0]
    assert (named["liked_has_Staff"][0], values["nps_grouped"][0], named["nps_grouped"][0]) == (
        "Mentioned",
        "3",
        "Promoters",
    )
