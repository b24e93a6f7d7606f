import pandas as pd
import pytest
from driving import button, choose, create_project, settle, upload
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SURVEY = pd.DataFrame(
    {
        "id": range(1, 9),
        "date": [f"{day}/01/2025" for day in range(13, 21)],
        "comment": [f"the queue took {minutes} minutes" for minutes in range(8)],
        "rating": ["1 = Very poor", "3", "5 = Very good", "99 = Don't know"] * 2,
        "medal": ["Gold", "Bronze"] * 4,
    }
)


def test_a_rating_is_described_and_corrected_and_a_cumulative_export_adds_nobody_twice(no_jobs, page):
    create_project(page, "Visitors")
    upload(page, "january.csv", SURVEY[:6].to_csv(index=False).encode())
    expect(page.get_by_text("1 Very poor to 5 Very good; 1 “99 = Don't know” left out")).to_be_visible()
    choose(page, "Rating", "medal")
    expect(page.get_by_role("alert")).to_contain_text("Until that is settled, no rating is used")
    button(page, "Correct").click()
    # The controls stay open from one value to the next.
    for medal in ("Bronze (3)", "Gold (3)"):
        choose(page, "from worst to best", medal)
    expect(page.get_by_text("Rating “medal”: 1 Bronze to 2 Gold")).to_be_visible()
    page.get_by_text("Add the reviews or answers").click()
    # A correction outlasts a look at another column.
    choose(page, "Rating", "rating")
    choose(page, "Rating", "medal")
    button(page, "Use these texts").click()
    expect(button(page, "Draft topics and tag the texts")).to_be_visible()
    settle(page)

    later = SURVEY.replace("the queue took 0 minutes", "there was no queue").rename(columns={"medal": "award"})
    page.get_by_text("Add more texts").click()
    upload(page, "february.csv", later.to_csv(index=False).encode())
    choose(page, "Which column is “medal”", "award")
    expect(page.get_by_role("radio", name="Add only the 2 new rows, and update 1 respondent")).to_be_checked()
    expect(page.get_by_text("This file lacks")).to_have_count(0)
    button(page, "Use these texts").click()
    expect(page.get_by_text("2 files, with 8 rows, not counting 1")).to_be_visible()
    settle(page)
    expect(page.get_by_text("Rating “medal”: 1 Bronze to 2 Gold")).to_be_visible()
    expect(page.get_by_role("radio", name="Month first")).to_have_count(0)
