import io

import openpyxl
import pytest

from seedtopics import SeedtopicsError
from seedtopics.codebook.topics import Codebook
from seedtopics.tables.formats.workbooks import sheet_names
from seedtopics.tables.overrides import Overrides
from seedtopics.tables.reader import TableReader


def read(data, name="r.csv", **overrides):
    table = TableReader(data, name, overrides=Overrides(**overrides)).read()
    return [table.headers, *table.frame.to_numpy().tolist()]


@pytest.fixture
def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Our topics"
    book.active.append(["topic", "seed words"])
    book.active.append(["Food", "cake"])
    answers = book.create_sheet("Answers")
    answers["B3"], answers["B4"] = "Q1", "The cake was dry, and the queue was far too long for what we got."
    book.create_sheet("Empty")
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_sheet_is_chosen_by_its_columns_its_name_or_its_number(workbook):
    assert sheet_names(workbook) == ["Our topics", "Answers", "Empty"]
    assert Codebook.parse(workbook, "b.xlsx").names == ["Food"]
    assert read(workbook, "b.xlsx") == read(workbook, "b.xlsx", header_row=3)
    assert read(workbook, "b.xlsx")[0] == ["Q1"]
    assert read(workbook, "b.xlsx", sheet="OUR TOPICS")[1] == read(workbook, "b.xlsx", sheet="1")[1] == ["Food", "cake"]
    with pytest.raises(SeedtopicsError, match=r"no sheet “May”.*“Answers”"):
        read(workbook, "b.xlsx", sheet="May")


@pytest.mark.parametrize(
    ("text", "overrides", "expected"),
    [
        ("a,b\n" * 40 + "id;text\n1;Fine\n", {"header_row": 41}, [["id", "text"], ["1", "Fine"]]),
        ("Lovely\nAwful\n", {"header_row": 0}, [["text"], ["Lovely"], ["Awful"]]),
        ("a,b,c\na,x,y\n", {"header_row": 1}, [["a", "b", "c"], ["a", "x", "y"]]),
        ('Q1,Q2\nWho?,Why?\n"{""ImportId"":1}",x\nMe,So\n', {"header_row": 2}, [["Who?", "Why?"], ["Me", "So"]]),
        ("id~text\n1~a,b\n", {"separator": "~"}, [["id", "text"], ["1", "a,b"]]),
        ("id\ttext\n1\ta\n", {"separator": "\\t"}, [["id", "text"], ["1", "a"]]),
        ("good,bad\nhot,cold\n", {"separator": "None"}, [["good,bad"], ["hot,cold"]]),
    ],
)
def test_the_analysts_word_stands(text, overrides, expected):
    assert read(text.encode(), **overrides) == expected


@pytest.mark.parametrize(
    ("text", "encoding"), [("Очень вкусно", "cp1251"), ("おいしい", "shift_jis"), ("é", "utf-16-le")]
)
def test_a_named_encoding_is_used(text, encoding):
    assert read(f"text\n{text}\n".encode(encoding), encoding=encoding)[1] == [text]


def test_empty_rows_are_counted_on_both_sides_of_the_header():
    assert TableReader(b"May\n\nid,text\n\n1,Fine\n", "r.csv").read().notes[-1] == "Skipped 2 empty rows."


def test_a_guess_at_windows_1252_is_declared():
    assert "name another encoding" in TableReader("text\nОчень\n".encode("cp1251"), "r.csv").notes[0]


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"header_row": 9}, "ends at row 3"),
        ({"header_row": 3}, "row 3 is empty"),
        ({"header_row": -1}, "or 0 for none"),
        ({"separator": "::"}, "cannot separate"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"encoding": "zip"}, "no encoding"),
        ({"encoding": "ascii"}, "with the encoding that you chose: some of it is not text in ascii"),
    ],
)
def test_a_wrong_override_is_explained(overrides, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        read("text\ncafé\n\n".encode(), **overrides)
