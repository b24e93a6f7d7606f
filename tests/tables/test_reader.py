import csv
import datetime
import io
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import SeedtopicsError
from seedtopics.tables.columns import require_column
from seedtopics.tables.reader import Table, TableReader, open_table
from seedtopics.tables.roles import ColumnRoles, guess_roles, guess_text_column

EXPORTS = Path(__file__).parent / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))


def read(text, name="reviews.csv"):
    return TableReader(text.encode(), name).read()


def rows(table):
    return table.frame.to_numpy().tolist()


@pytest.mark.parametrize("name", EXPECTED)
def test_real_exports_give_their_texts(name):
    frame = open_table(EXPORTS / name).read().frame
    column = guess_text_column(frame)
    assert column == (EXPECTED[name]["text_column"] or "text")
    assert list(frame[column]) == EXPECTED[name]["texts"]


@pytest.mark.parametrize(
    "text",
    [
        "id\ttext\n1\tGood, cheap food\n2\tRude staff\n",
        "id|text\r1|Good, cheap food\r2|Rude staff",
        'id,text\n1,"Good, cheap food"\n2,Rude staff\0\n',
        "sep=;\nid;text\n1;Good, cheap food\n2;Rude staff\n",
        'Feedback, March\n\nid,text\n1,"Good, cheap food"\n\n2,Rude staff\n,\n',
        'Exported:,2025-03-01\nid,text\n1,"Good, cheap food"\n2,Rude staff\n',
        "id,text\n1,Good, cheap food\n2,Rude staff\n",
        'id, text\n1, "Good, cheap food"\n2, Rude staff\n',
        '```csv\nid,text\n1,"Good, cheap food"\n2,Rude staff\n```\n',
        'id,text\n1,"Good, cheap food",,\n2,Rude staff,\n',
    ],
)
def test_untidy_files_read_like_a_clean_one(text):
    table = read(text)
    assert list(table.frame.columns) == ["id", "text"]
    assert rows(table) == [["1", "Good, cheap food"], ["2", "Rude staff"]]


def test_what_is_skipped_is_reported():
    assert open_table(EXPORTS / "title_and_empty_rows.csv").read().notes == [
        "Skipped row 1 as a title: “Visitor feedback, March”.",
        "Skipped 2 empty rows.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "1,The food was good.\n2,The staff were rude.\n",
            [["1", "The food was good."], ["2", "The staff were rude."]],
        ),
        ("Good food, bad wine.\nNice room, rude staff.\n", [["Good food, bad wine."], ["Nice room, rude staff."]]),
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(text, expected):
    assert rows(read(text)) == expected


def test_literal_and_blank_answers_are_kept():
    answers = ["None", "N/A", "null", "", "   ", "5", "😀"]
    assert list(read('text\nNone\nN/A\nnull\n""\n   \n5\n😀\n').frame["text"]) == answers
    assert list(read("id,text\n" + "".join(f"{n},{a}\n" for n, a in enumerate(answers))).frame["text"]) == answers


def test_quotation_marks_in_a_typed_column_are_text():
    assert rows(read('review\n"Great" is too strong\n"Never again\nFine\n')) == [
        ['"Great" is too strong'],
        ['"Never again'],
        ["Fine"],
    ]


def test_cells_and_headers_stay_as_written():
    table = read("id,,note,note\n007,1.50,12345678901234567890,x\n")
    assert table.headers == ["id", "", "note", "note"]
    assert table.frame.columns.is_unique
    assert rows(table) == [["007", "1.50", "12345678901234567890", "x"]]


def test_pasted_spreadsheet_cells_are_a_table():
    assert rows(read("stars\treview\n5\tLovely\n1\tAwful\n", "pasted.txt")) == [["5", "Lovely"], ["1", "Awful"]]


def test_a_workbook_is_read_from_its_fullest_sheet():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Cover"])
    sheet = workbook.create_sheet("Answers")
    sheet.append([None, "date", "stars", "review"])
    sheet.append([None, datetime.datetime(2025, 3, 11), 4, "Lovely gardens"])
    workbook.save(data := io.BytesIO())
    table = TableReader(data.getvalue(), "REVIEWS.XLSX").read()
    assert rows(table) == [["2025-03-11", "4", "Lovely gardens"]]
    assert "“Answers”" in table.notes[0]


@pytest.mark.parametrize("end", ["\n\n", "\r", "\r\n"])
def test_json_records_may_differ_in_their_keys(end):
    table = read('{"text": "a\\ud83d", "n": 1}' + end + '{"text": null, "labels": ["x", "y"]}' + end, "r.jsonl")
    assert rows(table) == [["a?", "1", ""], ["", "", "x|y"]]


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "r.csv", "it is empty"),
        (b"id,text\n", "r.csv", "no rows"),
        (b'id,text\n1,"never closed\n2,fine\n', "r.csv", "line 2 has a quotation mark"),
        (b"id,text,stars\n1,good,4\n2,good,cheap,5\n", "r.csv", "row 3 has 4 cells"),
        (b'{"text": "a"}\n{"text"\n', "r.jsonl", "line 2 is not valid JSON"),
        (b"not a workbook", "r.xlsx", "not a readable workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0", "r.csv", "not text"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(data, name, cause):
    with pytest.raises(SeedtopicsError, match=f"“{name}”.*{cause}"):
        TableReader(data, name).read()


def test_chunks_add_up_to_the_table():
    text = "id,text\n" + "".join(f"{n},review {n}\n" for n in range(250))
    chunks = list(TableReader(text.encode(), "r.csv").chunks(100))
    assert [len(chunk.frame) for chunk in chunks] == [100, 100, 50]
    assert [row for chunk in chunks for row in rows(chunk)] == rows(read(text))


def test_columns_are_found_whatever_their_case_and_spacing():
    frame = read("Review Text ,id\nfine,1\n").frame
    assert require_column(frame, "review_text") == "Review Text"
    with pytest.raises(SeedtopicsError, match=r"no column “body”.*“Review Text”, “id”"):
        require_column(frame, "body")


def test_roles_are_guessed_but_labels_are_not(sample):
    assert guess_roles(Table.of(sample)) == ColumnRoles("review", date="date", rating="rating", group="site")


@given(
    st.lists(st.text(' abé£,;|\t"\n.', max_size=20), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_texts_survive_any_dialect(texts, separator, encoding):
    written = [[str(n), text] for n, text in enumerate(texts)]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([["id", "text"], *written])
    assert rows(TableReader(file.getvalue().encode(encoding), "r.csv").read()) == written


def test_utf8_with_rare_characters_is_not_taken_for_windows_1252():
    text, english = "慨摈零娇" * 3, "Rude staff at the gate.,Staff\nIt rained all day.,\nWorth every penny.,Price\n" * 3
    assert rows(read(f"text,labels\n{text},Price\n{english}"))[0] == [text, "Price"]


@given(st.text('a1 ,;\t"\n\r{}[]:', max_size=40), st.sampled_from(["r.csv", "r.txt", "r.jsonl"]))
def test_any_file_is_read_or_plainly_refused(text, name):
    try:
        table = read(text, name)
    except SeedtopicsError:
        return
    assert len(table.frame) >= 1
    assert len(table.headers) == table.frame.shape[1]
