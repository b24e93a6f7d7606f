"""Where a file keeps its rows, which of them are headers, and which columns are the rating and the date."""

import json

import pandas as pd
import pytest

from seedtopics import SeedtopicsError
from seedtopics.tables.reader import TableReader
from seedtopics.tables.roles import guess_roles, guess_text_column

A, B, C = TEXTS = ["The app is slow", "Far too dear for me", "Nice and calm music"]
REPLY = "Thank you for writing to us, we are sorry to hear this and will look into it as soon as we can"


def read(text, name="r.csv"):
    return TableReader(text.encode(), name).read()


@pytest.mark.parametrize(
    "document",
    [
        {"message": "All is well here", "data": {"page": {"edges": [{"node": {"body": t}} for t in TEXTS]}}},
        {
            "feed": {
                "entry": [{"title": {"label": "x"}, "content": {"label": t}} for t in TEXTS],
                "link": [{"a": "b"}] * 9,
            }
        },
        {name: {"stars": 1, "said": text} for name, text in zip(["ann", "bo", "cy"], TEXTS, strict=True)},
        {"app 1": [{"said": A}], "app 2": [{"said": B}, {"said": C}]},
        [{"name": "Mug", "reviews": [{"said": A}]}, {"name": "Cup", "reviews": [{"said": B}, {"said": C}]}],
        [{"text": text, "replies": [{"text": REPLY}]} for text in TEXTS],
        {
            "reviews": [
                {"comments": [{"userComment": {"text": A}}, {"developerComment": {"text": "Sorry"}}]},
                *({"comments": [{"userComment": {"text": text}}]} for text in (B, C)),
            ]
        },
        {"count": 3, "answers": TEXTS},
        dict(enumerate(TEXTS)),
        pd.DataFrame({"said": TEXTS, "stars": 1}).to_dict(),
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_records_are_found_at_any_depth(document, indent):
    frame = read(json.dumps(document, indent=indent), "r.json").frame
    assert list(frame[guess_text_column(frame)]) == TEXTS


def test_json_lines_of_pages_keep_each_pages_fields():
    pages = [{"id": 1, "items": [{"id": 7, "text": A}]}, {"id": 2, "items": [{"id": 8, "text": B}]}]
    table = read("\n".join(map(json.dumps, pages)), "r.jsonl")
    assert table.frame.to_dict("list") == {"id": ["7", "8"], "text": [A, B], "parent.id": ["1", "2"]}
    assert table.notes == ["Read the records under “items”."]


@pytest.mark.parametrize(
    ("top", "headers"),
    [
        ("Nr,Note,Warum\n,Antwort,Offene Antwort", ["Nr", "Note - Antwort", "Warum - Offene Antwort"]),
        ("id,Q1,Q2\nCase,Score?,Why?", ["id - Case", "Q1 - Score?", "Q2 - Why?"]),
        ("id,Your stay,\n,Score,Why", ["id", "Your stay - Score", "Your stay - Why"]),
        ("id,Visit,\n,1,2", ["id", "Visit - 1", "Visit - 2"]),
        ("ResponseId,Q1,Q2\nResponse ID,Your score,Why", ["ResponseId", "Q1", "Q2"]),
    ],
)
def test_a_second_header_is_known_by_its_shape(top, headers):
    table = read(f"{top}\n1,5,{A}\n2,3,{B}\n3,4,{C}\n")
    assert (table.headers, list(table.frame.iloc[:, 2])) == (headers, TEXTS)


def test_a_second_header_needs_no_id_in_the_first_column():
    assert read(f"Why,,id\nFirst,Second,\n{A},,r1\n{B},{C},r2\n").headers == ["Why - First", "Why - Second", "id"]


@pytest.mark.parametrize("first", [",,Fine", "1,N/A,Why?", ",4,Fine", "1,five,Text", "a,#N/A,Fine"])
def test_an_odd_first_answer_is_no_second_header(first):
    assert len(read(f"id,stars,text\n{first}\n2,3,{B}\n3,4,{C}\n").frame) == 3


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"{A}\n{B}\n", "r.csv"),
        ("早餐种类很多\n房间有点小\n", "r.csv"),
        ("7\t2025-01-02\t5\tGreat\n8\t2025-01-03\t1\tAwful\n", "pasted.txt"),
        (f"Ann\t{B}\nBo\t{A}\n", "pasted.txt"),
        ("Leeds;Great\nLeeds;Awful\n", "r.csv"),
    ],
)
def test_a_first_row_that_is_like_the_others_is_kept(text, name):
    table = read(text, name)
    assert (len(table.frame), table.notes) == (2, ["Found no header row, so the first row is read as data."])


@pytest.mark.parametrize(
    ("text", "asks"),
    [(f"Great\n{A}\n", True), (f"Ann,Why so slow?\nBo,{A}\n", True), (f"Who,How you found it\n1,{A}\n", False)],
)
def test_a_header_that_may_be_data_is_asked_about(text, asks):
    table = read(text)
    assert (len(table.frame), "set the header row to 0" in "".join(table.notes)) == (1, asks)


def test_rows_between_stray_quotation_marks_are_told_from_a_text_of_several_lines():
    with pytest.raises(SeedtopicsError, match="lines 2 to 4 run together"):
        read('text,stars\n"Great,5\nNice, really,4\nIt is 15",3\n')
    assert len(read('id,text\n1,"Good\nbad,dear"\n2,"Slow\n3, maybe 4"\n').frame) == 2


@pytest.mark.parametrize("shared", ["Average_Score", "Hotel_Score"])
def test_the_rating_varies_by_row_and_the_date_may_be_excels(shared):
    rows = "".join(f"Hotel {n % 2},{8.1 + n % 2},{45000 + n},{n % 5},{A} {n}\n" for n in range(8))
    roles = guess_roles(read(f"Hotel,{shared},StartDate,Reviewer_Score,Review\n{rows}"))
    assert (roles.rating, roles.date) == ("Reviewer_Score", "StartDate")


@pytest.mark.parametrize(
    ("last", "rows"),
    [("Subtotal,,9\nTotal,,9", 3), (",TOTAL:,9\n,,", 3), ("4,Total,5", 4), ("Total,Total waste of money,1", 4)],
)
def test_a_row_of_totals_is_no_respondent(last, rows):
    table = read(f"id,text,stars\n1,{A},2\n2,{B},3\n3,{C},4\n{last}\n")
    assert (len(table.frame), any("the totals" in note for note in table.notes)) == (rows, rows == 3)
