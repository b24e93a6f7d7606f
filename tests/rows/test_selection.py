from datetime import date

import pytest

from seedtopics.checks.answers import TEACHING, Check
from seedtopics.rows.filters import NO_TOPIC, Filters
from seedtopics.rows.selection import Selection
from seedtopics.tables.dictionary.description import Correction
from seedtopics.tables.export import write_table_bytes

SCORES = {"Food": [0.9, 0.6, 0.4, 0.0, 0.1], "Staff": [0.2, 0.8, 0.1, 0.0, 0.7]}
TABLE = {
    "text": ["Iced  CAFÉ (big)", "Rude service, cold tea", "It rained", " ", "=Staff were kind"],
    "date": ["01/02/2025", "13/02/2025", "soon", "", "01/03/2025"],
    "rating": ["5 stars", "1", "", "", "4,5"],
    "group": ["North", "north", "South", "North", ""],
}


@pytest.mark.parametrize(
    ("filters", "rows"),
    [
        ({}, [0, 1, 2, 4]),
        ({"topics": ["Food"]}, [0, 1]),
        ({"topics": ["Food", "Staff"]}, [1]),
        ({"topics": [NO_TOPIC]}, [2]),
        ({"words": "ice"}, [0]),
        ({"words": '"iced café" (big'}, [0]),
        ({"words": "tea rude"}, [1]),
        ({"words": 'rain, tea kind, "service, cold",'}, [1, 2]),
        ({"words": ".* \\ [ ~ & # 😀"}, []),
        ({"values": {"group": ["NORTH"]}}, [0, 1]),
        ({"values": {"group": ["South", "(blank)"]}}, [2, 4]),
        ({"stars": (4.5, None)}, [0, 4]),
        ({"dates": (date(1990, 1, 1), date(2025, 2, 1))}, [0]),
        ({"dates": (date(2025, 2, 2), date(2025, 3, 1))}, [1, 4]),
    ],
)
def test_filters(made_up_run, filters, rows):
    assert Selection(made_up_run(SCORES, TABLE), [], Filters(**filters)).in_order("As in the file").tolist() == rows
    assert Filters.from_address(Filters(**filters).address()) == Filters(**filters)


def test_scores_narrow_a_list_and_misses_can_be_sought(made_up_run):
    tagged = made_up_run(SCORES, TABLE)
    assert Selection(tagged, [], Filters(["Food"]), True, (0.3, 0.5)).in_order("As in the file").tolist() == [2]
    assert Selection(tagged, [], score_range=(0.7, 0.8)).in_order("As in the file").tolist() == [1, 4]


@pytest.mark.parametrize(
    ("typed", "written"), [("cafe", "The café"), ("didn't", "I didn’t go"), ("step-free", "Step free")]
)
def test_words_match_as_seeds_do(made_up_run, typed, written):
    tagged = made_up_run({"Any": [0.0, 0.0]}, {"text": ["I did take a free step", written]})
    assert Selection(tagged, [], Filters(words=typed)).passed.tolist() == [False, True]


def test_an_address_from_another_project_or_with_a_typo_filters_by_the_rest(made_up_run):
    address = {"topic": ["gone", "Food"], "in:country": ["UK"], "rating": ["low..high"], "dates": ["2025-13-01.."]}
    assert Filters.from_address(address).possible_in(made_up_run(SCORES, TABLE)) == Filters(["Food"])


def test_a_correction_counts_at_once_and_is_in_the_download(made_up_run):
    checks = [Check(TABLE["text"][4], {"Food": True}, TEACHING), Check(TABLE["text"][0], {"Food": False})]
    selection = Selection(made_up_run(SCORES, TABLE), checks, Filters(["Food"]))
    lines = write_table_bytes(selection.table(selection.in_order("Lowest score")), ".csv").decode().splitlines()
    assert lines[1:] == [
        "'=Staff were kind,Food|Staff,1,Food,0.1,'=Staff were kind,2025-03-01,4.5,,tagged Food",
        '"Rude service, cold tea",Food|Staff,0,Food,0.6,"Rude service, cold tea",2025-02-13,1.0,North,tagged Food',
    ]


def test_dates_that_cannot_be_read_are_named(made_up_run):
    assert made_up_run(SCORES, TABLE).notes == ["Left out as no date: 1 soon."]
    unclear = TABLE | {"date": ["01/02/2025"] * 5}
    assert "could have the day or the month first" in made_up_run(SCORES, unclear).doubts[0]
    assert made_up_run(SCORES, unclear, date=Correction(day_first=False)).dates[0] == date(2025, 1, 2)
