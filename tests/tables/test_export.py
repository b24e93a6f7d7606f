import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import SeedtopicsError
from seedtopics.tables.excel import check_fits_excel
from seedtopics.tables.export import write_table_bytes, write_tables
from seedtopics.tables.reader import Table, TableReader


def table(texts):
    return Table(pd.DataFrame({"id": [str(n) for n in range(len(texts))], "text": texts}), ["id", "text"])


def test_csv_guards_formulas_but_not_numbers():
    written = write_table_bytes(table(["=1+1", "@home", "- too small", "-3.5", "+44", "-"]), ".csv").decode()
    cells = [row[1] for row in csv.reader(io.StringIO(written))]
    assert cells[1:] == ["'=1+1", "'@home", "'- too small", "-3.5", "+44", "-"]


@given(st.lists(st.text("'=+-@a1 ,\n\"", max_size=8), min_size=1, max_size=5))
def test_csv_reads_back_as_it_was(texts):
    assert list(TableReader(write_table_bytes(table(texts), ".csv"), "t.csv").read().frame["text"]) == texts


def test_excel_cells_are_text_in_a_column_of_texts():
    texts = ["=1+1", "https://example.org", "007", "12345678901234567890", "1.50", "4.5"]
    sheet = openpyxl.load_workbook(io.BytesIO(write_table_bytes(table(texts), ".xlsx"))).active
    cells = sheet["B"][1:]
    assert [cell.value for cell in cells] == texts
    assert {cell.data_type for cell in cells} == {"s"}
    assert not any(cell.hyperlink for cell in cells)


def test_a_text_too_long_for_excel_is_refused_and_the_old_file_kept(tmp_path):
    out, long = tmp_path / "out.xlsx", table(["a" * 40_000])
    out.write_text("earlier")
    with pytest.raises(SeedtopicsError, match="use CSV"):
        write_tables([long], out)
    with pytest.raises(SeedtopicsError, match="use CSV"):
        check_fits_excel(long)
    assert list(tmp_path.iterdir()) == [out]
    assert out.read_text() == "earlier"
