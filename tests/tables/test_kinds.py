import io
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.joining import stacked
from seedtopics.tables.reader import TableReader, table_of


def in_excel(table):
    sheet = openpyxl.load_workbook(io.BytesIO(write_table_bytes(table, ".xlsx"))).active
    return {header: list(cells) for header, *cells in sheet.iter_cols(values_only=True)}


def from_csv(cells):
    return table_of([["Words", cell] for cell in cells], ["text", "column"])


def from_workbook(columns):
    book = openpyxl.Workbook()
    for row in [list(columns), *zip(*columns.values(), strict=True)]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return TableReader(file.getvalue(), "in.xlsx").read()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["4.0", "4.5", ""], [4, 4.5, None]),
        (["12.50", "19.99", "-3", " 7 "], [12.5, 19.99, -3, 7]),
        (["12,50", "19,99", "3"], [12.5, 19.99, 3]),
        (["4", "4.0", "4.5", "4.50"], [4, 4, 4.5, 4.5]),
        (["950.00", "1,250.50", "2,000"], [950, 1250.5, 2000]),
        (["1.250,50", "2.000", "3,5"], [1250.5, 2000, 3.5]),
        (["4.5", "3,5"], [4.5, 3.5]),
        (["4", "5", "unsure"], [4, 5, "unsure"]),
        (["4", "n/a", "", "-"], [4, "n/a", None, "-"]),
        (["2025-01-31", "", "2025-02-01 09:30"], [datetime(2025, 1, 31), None, datetime(2025, 2, 1, 9, 30)]),
        (["31.01.2025", "1.2.2025"], [datetime(2025, 1, 31), datetime(2025, 2, 1)]),
        (["1/31/2025 9:30", "", "2/1/2025 10:00"], [datetime(2025, 1, 31, 9, 30), None, datetime(2025, 2, 1, 10)]),
        (["1\xa0250,50", "19,99", "2 400"], [1250.5, 19.99, 2400]),
        (["", ""], [None, None]),
    ],
)
def test_a_column_of_numbers_or_dates_is_one_in_excel(cells, values):
    assert in_excel(from_csv(cells))["column"] == values


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "120", "15"],
        ["12345678901234567890", "1", "2"],
        ["+447700900123", "5", "6"],
        ["1.2.0", "1.10", "1.2"],
        ["1.250", "12,5"],
        ["1,250", "950"],
        ["03/04/2025", "04/04/2025"],
        ["31/01/2025", "01/31/2025"],
        ["612 345 678", "698 765 432"],
        ["2025-02-30", "2025-01-01"],
        ["1850-01-01", "2025-01-01"],
        ["Good", "Too dear", "10"],
    ],
)
def test_codes_and_what_is_unclear_stay_text(cells):
    assert in_excel(from_csv(cells))["column"] == cells


def test_a_version_stays_text():
    assert in_excel(table_of([["1.1"], ["1.10"]], ["App version"])) == {"App version": ["1.1", "1.10"]}


@settings(max_examples=20)
@given(st.lists(st.decimals(-(10**6), 10**6, places=2), min_size=1, max_size=8), st.sampled_from(".,"))
def test_prices_keep_their_sum(prices, mark):
    written = in_excel(from_csv([f"{price:f}".replace(".", mark) for price in prices]))["column"]
    assert sum(written) == pytest.approx(float(sum(prices)), abs=1e-6)


def test_a_workbook_keeps_its_own_kinds():
    columns = {
        "text": ["Rude staff.", "Too dear."],
        "day": [datetime(2025, 1, 31), datetime(2025, 2, 1, 9, 30)],
        "member": [True, None],
        "price": [12.5, 1 / 3],
        "order": [123456789012345, None],
        "code": ["12", "4.0"],
        "mixed": [4.5, "n/a"],
    }
    written = in_excel(table := from_workbook(columns))
    assert (written, written["member"][0] is True) == (columns, True)
    kinds = pq.read_schema(io.BytesIO(write_table_bytes(table, ".parquet"))).types[1:5]
    assert kinds == [pa.timestamp("us"), pa.bool_(), pa.float64(), pa.int64()]


def test_a_parquet_file_keeps_its_own_kinds_unless_excel_would_round_them():
    columns = {"id": [2**60, 1], "n": [3, None], "price": [Decimal("12.50"), None], "day": [date(2025, 1, 31), None]}
    pq.write_table(pa.table(columns | {"code": ["12", "13"]}), file := io.BytesIO())
    assert in_excel(TableReader(file.getvalue(), "in.parquet").read()) == {
        "id": [str(2**60), "1"],
        "n": [3, None],
        "price": [12.5, None],
        "day": [datetime(2025, 1, 31), None],
        "code": ["12", "13"],
    }


def test_stacked_files_share_columns_whatever_their_spelling_and_kinds():
    first = from_workbook({"Review text": ["Rude staff."], "stars": [4], "site": ["Leeds"]})
    second = TableReader(b"stars,review_text,extra\n4.50,Too dear.,x\n", "b.csv").read()
    assert in_excel(stacked([first, second])) == {
        "Review text": ["Rude staff.", "Too dear."],
        "stars": [4, 4.5],
        "site": ["Leeds", None],
        "extra": [None, "x"],
    }
