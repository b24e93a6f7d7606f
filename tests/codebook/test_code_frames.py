import io

import openpyxl
import pytest

from seedtopics import Codebook
from seedtopics.tables.reader import TableReader

FRAME = [
    ("Shipping", "101", "Late"),
    ("Shipping", "102", "Damaged"),
    ("Cost", "201", "Net price"),
    ("Cost", "202", "Fees"),
]


def laid_out(codebook):
    return [(topic.group.capitalize(), topic.code, topic.name) for topic in codebook]


@pytest.mark.parametrize(
    "lines",
    [
        "code,label,keywords/,SHIPPING (NET),/101,Late,late/102,Damaged,/,COST (NET),/201,Net price,/202,Fees,fee",
        "Code,Label/100,NET: Shipping/101,Late/110,Boxes (subnet)/102,Damaged/200,Cost NET/201.0,Net price/202,Fees",
        "No.,Theme/,Shipping/101,Late/102,Damaged/,Cost/201,Net price/202,Fees",
        "topic,seeds/Shipping,/   101. Late,/   102. Damaged,/Cost,/   201. Net price,/   202. Fees,",
        "net,code,topic,seeds/Shipping,101,Late,/,102,Damaged,/Cost,201,Net price,/,202,Fees,",
        "net,code,topic,seeds/Shipping,,,/,101,Late,/,102,Damaged,/Cost,,,/,201,Net price,/,202,Fees,",
    ],
)
def test_a_code_frame_is_read_as_its_author_meant_and_survives_an_export(lines):
    codebook = Codebook.parse(lines.replace("/", "\n").encode(), "frame.csv")
    assert laid_out(codebook) == laid_out(Codebook.parse(codebook.to_csv(), "again.csv")) == FRAME


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("topic,seeds/ATM,/Safety net,/Queue,wait", [("", "", "ATM"), ("", "", "Safety net"), ("", "", "Queue")]),
        ("topic,seeds/1 star,/2 stars,", [("", "", "1 star"), ("", "", "2 stars")]),
        ("code,keywords/Late,late", [("", "", "Late")]),
        ("topic,seeds/Cost (net),/  Fees,/Other,", [("Cost", "", "Fees"), ("", "", "Other")]),
        ("group,topic,seeds/A,x,/A,y,/,z,", [("A", "", "x"), ("A", "", "y"), ("", "", "z")]),
    ],
)
def test_what_only_looks_like_a_heading_or_a_number_stays_a_topic(lines, expected):
    assert laid_out(Codebook.parse(lines.replace("/", "\n").encode(), "frame.csv")) == expected


def test_a_merged_cell_holds_for_each_of_its_rows_unless_it_is_a_text():
    sheet = (book := openpyxl.Workbook()).active
    said = "We waited for more than an hour at the door."
    for row in ([], [None, "site", "text"], [None, "Zoo", said], [None, None, None, 1], [None, None, "Fine."]):
        sheet.append(row)
    sheet["D2"] = "n"
    for cells in ("B3:B5", "C3:C4"):
        sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    frame = TableReader(file.getvalue(), "t.xlsx").read().frame
    assert (list(frame["site"]), list(frame["text"])) == (["Zoo"] * 3, [said, "", "Fine."])
