import datetime
import decimal
import io

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from seedtopics import SeedtopicsError
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.reader import TableReader, open_table, table_of

COLUMNS = {
    "id": ([2**62 + 1, None], "4611686018427387905"),
    "zip": (["007", None], "007"),
    "stars": ([4.0, float("nan")], "4"),
    "score": (pa.array([0.1, None], pa.float32()), "0.1"),
    "day": ([datetime.datetime(2025, 3, 11), None], "2025-03-11"),
    "paid": ([decimal.Decimal("1.50"), None], "1.50"),
    "labels": ([["a", "b"], None], "a|b"),
    "site": (pa.array(["Zoo", None]).dictionary_encode(), "Zoo"),
    "nothing": ([None, None], ""),
}


def test_values_are_read_as_cells_and_written_with_their_types():
    given = pa.table({name: values for name, (values, _) in COLUMNS.items()})
    parquet.write_table(given, file := io.BytesIO())
    table = TableReader(file.getvalue(), "r.parquet").read()
    assert table.frame.to_numpy().tolist() == [[cell for _, cell in COLUMNS.values()], [""] * len(COLUMNS)]
    written = parquet.read_table(io.BytesIO(write_table_bytes(table, ".parquet")))
    assert written.drop_columns("stars").to_pylist() == given.drop_columns("stars").to_pylist()


def test_repeated_names_are_told_apart_and_a_blank_number_is_missing():
    written = write_table_bytes(table_of([("a", "", 0.5), ("b", "", "")], ["x", "x", ""]), ".parquet")
    assert parquet.read_table(io.BytesIO(written)).to_pydict() == {
        "x": ["a", "b"],
        "x (2)": ["", ""],
        "column 3": [0.5, None],
    }


def test_a_folders_parts_are_read_in_order_with_all_their_columns(tmp_path):
    parts = {"year=2025/part.10": {"n": [2.5], "text": ["c"]}, "year=2025/part.2": {"text": ["b"], "n": [1]}}
    for name, columns in (parts | {"year=2024/part.0": {"text": ["a"]}, "_log/x": {"text": ["no"]}}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pd.DataFrame(columns).to_parquet(tmp_path / f"{name}.parquet")
    frame = open_table(tmp_path).read().frame
    assert frame.to_dict("list") == {"text": list("abc"), "year": ["2024", "2025", "2025"], "n": ["", "1", "2.5"]}

    pd.DataFrame({"text": [1]}).to_parquet(tmp_path / "numbers.parquet")
    with pytest.raises(SeedtopicsError, match="disagree about a column"):
        open_table(tmp_path)
    (tmp_path / "numbers.parquet").write_text("text")
    with pytest.raises(SeedtopicsError, match=r"“numbers.parquet” is not a readable Parquet"):
        open_table(tmp_path)


@pytest.mark.parametrize(
    ("column", "cause"),
    [(pa.array([b"\xc3("]).view(pa.string()), "not a readable"), (pa.array([2**31 - 1], pa.date32()), "out of range")],
)
def test_a_value_that_is_no_text_or_date_is_refused(column, cause):
    parquet.write_table(pa.table({"x": column}), file := io.BytesIO())
    with pytest.raises(SeedtopicsError, match=cause):
        TableReader(file.getvalue(), "r.parquet").read()
