import io
import tracemalloc
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from seedtopics import Codebook, SeedtopicsError
from seedtopics.tables import limits
from seedtopics.tables.reader import TableReader, open_table
from seedtopics.text.corpus import Corpus


def far_corner():
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        workbook.add_worksheet().write(0, 0, "text")
        workbook.worksheets()[0].write(1_000_000, 16_000, "stray")
    return file.getvalue()


def declared_huge():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.filelist[0].file_size = limits.MOST_BYTES + 1
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "name", "cause"),
    [
        (lambda: b"id,text\n1,a\n2," + b"a" * 1_000_001, "r.csv", "row 3 has a text of 1,000,001 characters"),
        (lambda: pd.DataFrame({"text": ["a", "a" * 1_000_001]}).to_parquet(), "r.parquet", "row 2 has a text"),
        (lambda: pd.DataFrame({"n": [0] * 2_000_001}).to_parquet(), "r.parquet", "2,000,000 rows"),
        (lambda: b"a" * 9_000_000, "r.txt", "line 1 is longer"),
        (lambda: b"a," * 20_000 + b"\n1", "r.csv", "16,384 columns"),
        (lambda: b"[" * 100_000, "r.json", "too deep"),
        (far_corner, "r.xlsx", "stray cell"),
        (declared_huge, "r.xlsx", "unpacks to more than the limit of 2 GB"),
    ],
)
def test_input_past_a_limit_is_refused_by_name(make, name, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        TableReader(make(), name).read()


@pytest.mark.parametrize(("limit", "cause"), [("MOST_ROWS", "rows"), ("MOST_CELLS", "cells"), ("MOST_BYTES", "GB")])
def test_the_limits_on_size_are_for_reading_whole_and_not_in_chunks(monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 99)
    reader = TableReader(b"id,text\n" + b"1,a\n" * 100, "r.csv")
    with pytest.raises(SeedtopicsError, match=cause):
        reader.read()
    assert sum(len(chunk.frame) for chunk in reader.chunks()) == 100


def test_topics_and_texts_are_limited_from_python_too():
    assert len(Codebook({f"t{n}": () for n in range(500)})) == 500
    with pytest.raises(SeedtopicsError, match="500 topics"):
        Codebook({f"t{n}": () for n in range(501)})
    with pytest.raises(SeedtopicsError, match="limit is 1,000,000"):
        Corpus.from_texts(["a" * 1_000_001], "en")


@pytest.mark.parametrize(("name", "line"), [("r.csv", "1,{}\n"), ("r.txt", "{}\n"), ("r.jsonl", '{{"text": "{}"}}\n')])
def test_a_longer_file_takes_no_more_memory_in_chunks(tmp_path, name, line):
    def peak(rows):
        (tmp_path / name).write_text(line.format("text") + line.format("Some words. " * 250) * rows)
        tracemalloc.start()
        assert sum(len(chunk.frame) for chunk in open_table(tmp_path / name).chunks(100)) >= rows
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(8000) < 1.1 * peak(1000)
