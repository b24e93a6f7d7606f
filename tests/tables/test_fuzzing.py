"""Whatever a file holds, it is read or plainly refused; and whatever is written reads back."""

import csv
import io
import json
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedtopics import Codebook, SeedtopicsError
from seedtopics.checks.file import parse_checks
from seedtopics.naming.files import parse_candidates, parse_titles, parse_topics
from seedtopics.study.files import parse_names, parse_ratings, parse_study_topics
from seedtopics.tables.dictionary.column import Column
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.overrides import Overrides
from seedtopics.tables.reader import TableReader, table_of

SAMPLES = {path.name: path.read_bytes() for path in (Path(__file__).parent / "exports").iterdir()}
SAMPLES["r.parquet"] = pd.DataFrame({"id": [1, 2], "text": ["Good food.", None]}).to_parquet()
PIECES = [
    "",
    " ",
    "a",
    "é",
    "1",
    "2.0",
    "-1",
    "0,5",
    "1e999",
    "nan",
    "|",
    ",",
    ";",
    '"',
    "\n",
    "[",
    "'=",
    "Food",
    "★",
    "²",
]
CELLS = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
READERS = {
    "topic,seed_words,exclude": Codebook.parse,
    "text,labels,queue,checked_topics": partial(parse_checks, codebook=Codebook({"Food": "cake", "a": "b"})),
    "topic_id,terms,weights": parse_topics,
    "topic_id,terms,subject,passage1": parse_study_topics,
    "topic_id,label": partial(parse_candidates, topic_ids={"1", "a"}),
    "title,pagerank": parse_titles,
    "topic_id,rank,label,method,new": parse_names,
    "rater,topic_id,label,rating,distractor": parse_ratings,
}
OVERRIDES = st.builds(
    Overrides,
    header_row=st.none() | st.integers(0, 4),
    separator=st.sampled_from([None, None, ",", " ", "none"]),
    encoding=st.sampled_from([None, None, "utf-8", "utf-16", "shift_jis"]),
)


@settings(max_examples=300)
@given(st.sampled_from(sorted(SAMPLES)), st.randoms(use_true_random=False), st.binary(max_size=4), OVERRIDES)
def test_a_damaged_export_is_read_or_refused(name, random, inserted, overrides):
    data = bytearray(SAMPLES[name])
    start = random.randrange(len(data))
    data[start : start + random.choice([0, len(inserted), 30, len(data)])] = inserted
    with suppress(SeedtopicsError):
        table = TableReader(bytes(data), name, overrides=overrides).read()
        assert table.frame.shape[1] == len(table.headers)
        assert all(isinstance(cell, str) for cell in table.frame.to_numpy().flat)


@pytest.mark.parametrize("header", READERS)
@given(rows=st.lists(st.lists(CELLS, min_size=1, max_size=5), min_size=1, max_size=3))
def test_any_cells_are_read_or_refused_with_advice(header, rows):
    width = header.count(",") + 1
    csv.writer(file := io.StringIO()).writerows([header.split(","), *((row * width)[:width] for row in rows)])
    refusal = "; "
    try:
        READERS[header](file.getvalue().encode(), "f.csv")
    except SeedtopicsError as error:
        refusal = str(error)
    assert "; " in refusal


@given(st.lists(st.text("0129/.-:, TMay★+²;", max_size=12), min_size=1, max_size=5))
def test_any_cells_give_dates_and_ratings_or_gaps(cells):
    cells = pd.Series(cells, dtype="str")
    date, rating, weight, group = (Column("q", cells, use=use) for use in ("date", "rating", "weight", "group"))
    assert len(date.dates) == len(rating.numbers) == len(weight.numbers) == group.answers.index.nunique() == len(cells)
    assert Column("q", cells).description.line("It")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@settings(max_examples=30)
@given(
    st.lists(
        CELLS | st.sampled_from(["007", "1.50", "9" * 20, "None", "=A1", "_x000D_", "服务"]), min_size=1, max_size=6
    )
)
def test_every_format_reads_back_as_it_was_written(suffix, texts):
    rows = [[f"{number:03}", text] for number, text in enumerate([*texts, *["Words"] * len(texts)])]
    written = write_table_bytes(table_of(rows, ["id", "text"]), suffix)
    assert TableReader(written, f"t{suffix}").read().frame.to_numpy().tolist() == rows


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("wrap", [lambda records: records, lambda records: {"count": 2, "reviews": records}])
def test_a_json_document_gives_its_records(wrap, indent):
    data = json.dumps(wrap([{"text": "a"}, {"text": "b"}]), indent=indent).encode()
    assert list(TableReader(data, "r.json").read().frame["text"]) == ["a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("shift", range(2))
def test_a_large_files_encoding_is_found_wherever_its_first_accent_is(encoding, shift):
    accented = "Très bon café £9 " * 60 + "😊" * (encoding != "cp1252")
    texts = ["x" * (shift + 1), *["plain words " * 100] * 2000, *[accented] * 2500]
    assert list(TableReader("\n".join(["text", *texts]).encode(encoding), "r.csv").read().frame["text"]) == texts
