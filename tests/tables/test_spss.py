import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pspp import read_with_pspp, run_pspp

from seedtopics import SeedtopicsError
from seedtopics.tables.export import write_table_bytes, write_tables
from seedtopics.tables.reader import TableReader, open_table, table_of
from seedtopics.tables.roles import ColumnRoles

SURVEY = """
DATA LIST LIST /id (A4) q1 (A400) nps (F2) region (A1) wt (F8.3) day (ADATE10).
BEGIN DATA
007 "Très bon café" 10 N 1.25 01/31/2025
008 "" 99 S 0.5 02/01/2025
009 "=1+1" 7 X 2 .
END DATA.
VARIABLE LABELS q1 'What did you like?'.
VALUE LABELS nps 0 'Not at all' 10 'Extremely' 99 "Don't know" /region 'N' 'North' 'S' 'South'.
MISSING VALUES nps (99).
SAVE OUTFILE='survey.sav'.
SAVE OUTFILE='survey.zsav' /ZCOMPRESSED.
"""


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    run_pspp(folder := tmp_path_factory.mktemp("spss"), SURVEY)
    return folder / "survey.sav"


@pytest.mark.parametrize("suffix", [".sav", ".zsav"])
def test_a_file_is_read_with_its_labels(survey, suffix):
    table = open_table(survey.with_suffix(suffix)).read()
    assert table.frame.to_numpy().tolist() == [
        ["007", "Très bon café", "Extremely", "North", "1.25", "2025-01-31"],
        ["008", "", "Don't know", "South", "0.5", "2025-02-01"],
        ["009", "=1+1", "7", "X", "2", ""],
    ]
    assert table.column("what did you like?") == table.column("Q1") == "q1"
    line = ColumnRoles("q1").column(table, "nps", "rating").description.line("Rating")
    assert line.startswith("Rating: 0 Not at all to 10 Extremely; a likelihood to recommend")
    assert line.endswith("; 1 Don't know left out")


def test_it_is_written_again_with_its_names_codes_and_labels(survey, tmp_path):
    write_tables([open_table(survey).read()], out := tmp_path / "out.sav")
    values, labels = read_with_pspp(out)
    assert list(values.iloc[0]) == ["007", "Très bon café", "10", "N", "1.25", "01/31/2025"]
    assert (list(values), labels["q1"]) == (["id", "q1", "nps", "region", "wt", "day"], "What did you like?")
    named = read_with_pspp(out, "LABELS")[0]
    assert (list(named["nps"]), list(named["region"])) == (["Extremely", "Don't know", "7"], ["North", "South", "X"])


AWKWARD = """
DATA LIST LIST /filter_$ (F1) Q2#1 (DOLLAR8.2) Q1_ (F2) Q1 (F3.1) spent (TIME8) at (DATETIME20) note (A20) q (QYR8).
BEGIN DATA
1 12.50 1 -9 01:02:03 "31-JAN-2025 10:20:30" "Fine" "1 Q 2025"
0 3 2 1.5 30:00:00 . "NA" .
1 . 3 98 . "01-FEB-2025 00:00:00" "" "3 Q 2025"
END DATA.
VARIABLE LABELS Q1_ 'How did you come?' Q1 'Q1_'.
VALUE LABELS Q1_ 1 'Other' 2 'Other' 4 '3' /Q1 98 'Refused' /note 'NA' 'Not asked'.
MISSING VALUES Q1 (LO THRU -1, 98) /note ('NA').
VARIABLE LEVEL Q1_ (ORDINAL) /Q1 Q2#1 spent at q (SCALE) /filter_$ (NOMINAL).
VARIABLE WIDTH note (33).
SAVE OUTFILE='in.sav'.
"""


def test_variables_come_back_exactly_as_they_came(tmp_path):
    run_pspp(tmp_path, AWKWARD)
    write_tables([open_table(tmp_path / "in.sav").read()], tmp_path / "out.sav")
    before, after = (run_pspp(tmp_path, f"GET FILE='{n}.sav'.\nDISPLAY DICTIONARY.\nLIST.") for n in ("in", "out"))
    assert after == before
    assert open_table(tmp_path / "out.sav").read().headers == open_table(tmp_path / "in.sav").read().headers


HEADERS = ["has:Rude staff", "has:Rude-staff", "2nd", "ALL", "é" * 100, "é" * 99, "😀", "评论", "½ price", "x²", "a."]


def test_any_header_becomes_a_name_and_stays_whole_as_its_label(tmp_path):
    write_tables([table_of([["é" * 3000] * len(HEADERS)], HEADERS)], out := tmp_path / "out.sav")
    values, labels = read_with_pspp(out)
    assert list(labels.values()) == open_table(out).read().headers == HEADERS
    assert (list(values)[:2], set(values.iloc[0])) == (["has_Rude_staff", "has_Rude_staff_2"], {"é" * 3000})


CELLS = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), max_size=12).map(str.strip)


@settings(max_examples=25)
@given(st.lists(st.tuples(CELLS.filter(bool), CELLS), min_size=1, max_size=4, unique_by=lambda column: column[0]))
def test_texts_and_headers_read_back_as_they_were(columns):
    headers, cells = zip(*columns, strict=True)
    table = table_of([cells, ["Some words"] * len(cells), ["More words"] * len(cells)], list(headers))
    read = TableReader(write_table_bytes(table, ".sav"), "t.sav").read()
    assert (read.headers, read.frame.iloc[-1].tolist()) == (list(headers), ["More words"] * len(cells))
    assert read.frame.iloc[0].tolist() == list(cells) or not any(cells)


def test_a_damaged_file_and_too_long_a_text_are_refused(survey):
    for data in (b"", b"id,text\n1,Not SPSS\n", survey.read_bytes()[:300], survey.read_bytes()[:-40]):
        with pytest.raises(SeedtopicsError, match="not a readable SPSS file"):
            TableReader(data, "s.sav").read()
    with pytest.raises(SeedtopicsError, match="use CSV"):
        write_table_bytes(table_of([["é" * 20_000]], ["text"]), ".sav")
