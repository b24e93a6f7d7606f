"""The inputs in `faults/`, which the first release misread. In such small files, the seeds' hits decide the tags."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from seedtopics import Codebook, SeedtopicsError
from seedtopics.checks.file import read_checks
from seedtopics.cli.arguments import build_parser
from seedtopics.cli.files import open_texts, text_columns, texts_in
from seedtopics.codebook.matching import match_terms
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.discovery.vocabulary import subject_words
from seedtopics.naming.phrases import noun_phrases
from seedtopics.tables.numbers import first_numbers
from seedtopics.tables.reader import open_table
from seedtopics.text.sample import TextSample

FAULTS = Path(__file__).parent / "faults"
MISREAD = FAULTS / "misread"


def hits(fault, *arguments):
    """The table as `tag` reads it, and the topics whose seeds each row has."""
    file = next((FAULTS / fault).glob("input.*"))
    options = build_parser().parse_args(["tag", str(file), "--codebook", "c.csv", "--out", "o.csv", *arguments])
    table, codebook = open_texts(file, options).read(), Codebook.read(FAULTS / fault / "codebook.csv")
    index = SeedIndex(texts_in(table, text_columns(table, options.text_column)), options.language or "en")
    found = np.stack([match_terms(index.sentences, topic, codebook).any(axis=1) for topic in codebook], axis=1)
    by_text = index.texts_of(found, np.arange(len(table.frame)))
    return table, ["|".join(np.array(codebook.names)[row]) for row in by_text]


@pytest.mark.parametrize(
    "line",
    [
        "html-entities",
        "translated-by-google",
        "emoji",
        "seeds-with-symbols",
        "wildcard-seeds",
        "korean-particles --language ko",
        "two-text-columns --text-column liked --text-column disliked",
    ],
)
def test_seeds_find_the_expected_rows_and_the_input_is_unchanged(line):
    table, topics = hits(*line.split())
    given = pd.read_csv(FAULTS / line.split()[0] / "input.csv", keep_default_na=False)
    assert topics == list(given["expected"])
    assert table.frame.equals(given)


def test_records_keyed_by_id():
    table, topics = hits("json-keyed-by-id")
    assert topics == ["Crashes", "Price", "", "Crashes", "Price", ""]
    assert table.headers == ["key", "recommendationid", "author.num_reviews", "review", "voted_up"]


def test_a_second_header_row_names_the_columns():
    table, topics = hits("second-header-row", "--text-column", "What is missing?")
    assert topics == ["Logs", "Cost", "", "Logs", ""]
    assert table.headers[2:] == [
        "Time Started",
        "Which tools do you use? - Editor",
        "Which tools do you use? - Terminal",
        "What is missing? - Answer 1",
        "What is missing? - Answer 2",
    ]
    assert table.column("answer 2") == "What is missing? - Answer 2"


def test_a_seed_inside_another_topics_longer_seed():
    assert hits("chinese-substring", "--language", "zh")[1] == [*["印度尼西亚"] * 2, *["印度"] * 2, "", "", ""]


def test_chinese_terms_names_and_suggestions_are_words():
    texts = list(open_table(FAULTS / "chinese-discovery" / "input.csv").read().frame["text"])
    sample = TextSample(texts, "zh")
    for words in (subject_words(sample).words, noun_phrases(sample).texts, SeedIndex(texts, "zh").stem_words):
        assert {"早餐", "地铁"} <= set(words)
        assert not {"早", "铁"} & set(words)
    assert "早餐种类" in noun_phrases(sample).texts


def test_survey_weights(run):
    table, topics = hits("survey-weights")
    scores = {f"score:{name}": [float(name == topic) for topic in topics] for name in ("Price", "Parking")}
    table.frame.assign(topics=topics, **scores).to_csv("tagged.csv", index=False)
    checks = FAULTS / "survey-weights" / "checks.csv"
    assert run("shares", "tagged.csv", "--checks", checks, "--weight-column", "weight", "--out", "s.csv")[0] == 0
    assert pd.read_csv("s.csv")["share"][0] == 0.8571


def test_a_stray_quotation_mark_names_its_rows():
    with pytest.raises(SeedtopicsError, match="lines 2 to 4 run together"):
        open_table(MISREAD / "stray_quote.tsv").read()


def test_a_codebook_with_the_apps_headings():
    codebook = Codebook.read(MISREAD / "codebook_with_app_headers.csv")
    assert (codebook.topics[0].exclude, codebook.notes) == (("audio guide",), [])


def test_a_codebooks_unused_columns_and_skipped_rows_are_named():
    notes = Codebook.parse(b"Our codes\ntopic,seeds,leave out,empty\nStaff,guide,audio guide,\n", "c.csv").notes
    assert notes[0] == "Skipped row 1 as a title: “Our codes”."
    assert "not used: “leave out”. " in notes[1]


def test_a_topic_named_topic():
    assert Codebook.read(MISREAD / "codebook_topic_named_topic.csv").names == ["Topic", "Price"]


def test_two_label_columns_are_both_read():
    codebook = Codebook({name: [] for name in ("Staff", "Price", "Food and drink", "Queues")})
    checks = read_checks(MISREAD / "checks_two_label_columns.csv", codebook).checks
    assert [list(check.answers.values()) for check in checks] == [[1, 1, 0, 0], [0, 0, 1, 1]]


def test_other_repeated_columns_are_read_together_or_refused():
    numbered = Codebook.parse(b"topic,keyword 1,seeds 1,seeds 2\nStaff,x,guide,waiter\nPrice,y,,bill\n", "c.csv")
    assert [topic.seeds for topic in numbered] == [("guide", "waiter"), ("bill",)]
    with pytest.raises(SeedtopicsError, match="two columns called “topic”"):
        Codebook.parse(b"topic,seeds,topic\nStaff,guide,Service\n", "c.csv")


def test_a_repeated_label_column_is_named_when_measuring(run):
    Path("t.csv").write_text("text,label,label,topics,score:Staff\nGood staff.,Staff,Price,Staff,0.9\n")
    assert "The next goes by “label (3)”" in run("evaluate", "t.csv", "--labels-column", "label")[2]


def test_an_error_cell_is_no_rating():
    cells = [*open_table(MISREAD / "rating_error_cell.csv").read().frame["rating"], "#ДЕЛ/0!", "Err:502", "#1"]
    np.testing.assert_array_equal(first_numbers(pd.Series(cells)), [np.nan, 4, 5, np.nan, np.nan, 1])
