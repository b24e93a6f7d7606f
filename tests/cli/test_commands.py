import csv
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_tag_then_apply_then_evaluate(run, sample, codebook, tags):
    sample.to_csv(reviews := "reviews.csv", index=False)
    Path("codebook.csv").write_bytes(codebook.to_csv())
    options = ["--codebook", "codebook.csv", "--preset", "fast", "--save-model", "model"]
    status, out, err = run("tag", reviews, *options, "--out", "tagged.csv")
    assert status == 0
    assert "Wrote 330 rows" in out
    assert "the column “review”" in err
    tagged = read("tagged.csv")
    assert list(tagged.columns) == [*sample.columns, "topics", *(f"score:{name}" for name in codebook.names)]
    assert tagged[sample.columns].equals(sample)
    assert list(tagged["topics"]) == list(tags.to_frame()["topics"])
    assert ((tagged["score:Price"].astype(float) >= 0.5) == tagged["topics"].str.contains("Price")).all()

    assert run("apply", "model", reviews, "--out", "applied.csv", "--text-column", "REVIEW")[0] == 0
    assert read("applied.csv").equals(tagged)
    assert "Rows measured: 330" in run("evaluate", "tagged.csv", "--labels-column", "labels")[1]


def test_checks_teach_and_evaluate_leaves_their_rows_out(run, sample_folder, sided_sample):
    checks = sided_sample[:40].rename(columns={"review": "Text"})[["Text", "labels"]]
    pd.concat([checks, pd.DataFrame([{"Text": "From elsewhere.", "labels": ""}])]).to_csv(
        "checks.csv", sep=";", index=False
    )
    options = ["--codebook", sample_folder / "codebook.csv", "--preset", "fast", "--checks", "checks.csv"]
    status, _, err = run("tag", sample_folder / "reviews.csv", *options, "--out", "tagged.csv")
    assert status == 0
    assert "1 of the 41 checked texts is not among those tagged" in err
    tagged = read("tagged.csv")
    assert list(tagged["taught"]) == ["1"] * 40 + ["0"] * 290
    assert all(set(row.topics.split("|")) == set(row.labels.split("|")) for row in tagged[:40].itertuples())
    assert "Rows measured: 290" in run("evaluate", "tagged.csv", "--labels-column", "labels")[1]

    # The taught rows' topics repeat the checks, which would make the tagger look perfect.
    assert run("shares", "tagged.csv", "--checks", "checks.csv", "--out", "shares.csv")[0] == 0
    tagged.assign(topics="").to_csv("scores.csv", index=False)
    _, _, err = run("shares", "scores.csv", "--checks", "checks.csv", "--out", "same.csv")
    assert "330 texts in “review”, corrected by 40 audit checks" in err
    assert read("shares.csv").equals(read("same.csv"))
    assert (pd.read_csv("shares.csv").eval("high - low") > 0.05).all()


def test_shares_use_the_audit_alone_and_leave_blank_texts_out(run, tmp_path):
    rows = "".join(f"{n};{f'text {n}' if n < 400 else ''};;0,1;{int(n < 100)}\n" for n in range(500))
    (tmp_path / "tagged.csv").write_text("id;body;topics;score:Food;score:Noise\n" + rows)
    checks = [f"text  {n},{'FOOD' * (n < 20)},,food\n" for n in range(100)] + ["text 300,Food,Teaching,\n"]
    (tmp_path / "checks.csv").write_text("Text,Labels,Queue,Checked topics\n" + "".join(checks))
    _, out, err = run("shares", "tagged.csv", "--checks", "checks.csv", "--out", "shares.csv")
    lines = (tmp_path / "shares.csv").read_text().splitlines()
    assert lines == ["topic,share,low,high", "Food,0.2,0.1334,0.2888", "Noise,0.25,0.0,1.0"]
    assert "20.0%" in out
    assert "no check looked for them: Noise" in err


def test_a_taught_files_scores_narrow_its_shares_as_an_untaught_ones_do(run):
    # Every score is under the cut-off, so only its level tells the texts with the topic from the others.
    tagged = pd.DataFrame({"text": [f"text {n}" for n in range(1000)], "score:Food": [0.4, *[0.1] * 9] * 100})
    tagged[:100].assign(labels=["Food", *[""] * 9] * 10).to_csv("checks.csv", index=False)
    tagged.to_csv("untaught.csv", index=False)
    tagged.assign(taught=(tagged.index < 100).astype(int)).to_csv("taught.csv", index=False)
    for name in ("untaught", "taught"):
        run("shares", f"{name}.csv", "--checks", "checks.csv", "--out", f"{name} shares.csv")
    assert read("taught shares.csv").equals(read("untaught shares.csv"))
    share, low, high = pd.read_csv("taught shares.csv").iloc[0, 1:]
    # The checks alone give 0.055 to 0.174.
    assert (share, low > 0.07, high < 0.14) == (0.1, True, True)


def test_questions_lie_around_each_cut_off_and_are_not_asked_twice(run):
    texts, scores = [f"Remark number {n} here" for n in range(1000)], [(n + 0.5) / 1000 for n in range(1000)]
    tagged = pd.DataFrame({"id": range(1000), "body": texts, "topics": "Food", "score:Food": scores})
    tagged = tagged.assign(**{"score:Noise": scores[::-1], "evidence:Food": [text * 3 for text in texts]})
    pd.concat([tagged, tagged, tagged[:1].assign(body="", **{"score:Food": 0.35})]).to_csv("tagged.csv", index=False)
    assert "Wrote 20 questions" in run("questions", "tagged.csv", "--out", "first.csv")[1]
    first = read("first.csv")
    assert list(first.columns) == ["text", "labels", "queue", "checked_topics"]
    assert (set(first["labels"]), set(first["queue"])) == ({""}, {"teaching"})
    assert list(first["checked_topics"]) == ["Food"] * 10 + ["Noise"] * 10
    asked = sorted(scores[texts.index(text)] for text in first["text"][:10])
    assert 0.05 < asked[0] < 0.15 < asked[4] < 0.5 < asked[-2] < asked[-1] < 0.85

    run("questions", "tagged.csv", "--out", "second.csv", "--checks", "first.csv", "--per-topic", "5000")
    both = pd.concat([first, read("second.csv")])
    assert len(both) == len(both.drop_duplicates()) == 2000


def test_a_settings_file_chooses_stages_and_an_option_wins_over_it(run, sample_folder, tmp_path):
    (tmp_path / "ablation.toml").write_text('preset = "fast"\ngamma = 5\nomega = 0.3\ncalibration = "none"\n')
    options = ["--codebook", sample_folder / "codebook.csv", "--settings", "ablation.toml", "--gamma", "2"]
    assert run("tag", sample_folder / "reviews.csv", *options, "--out", "o.csv", "--save-model", "model")[0] == 0
    saved = json.loads((tmp_path / "model" / "model.json").read_text(encoding="utf-8"))["settings"]
    assert (saved["preset"], saved["gamma"], saved["omega"], saved["stages"]["calibration"]) == ("fast", 2, 0.3, "none")


def test_every_input_row_and_column_comes_out(run, tagger, tmp_path):
    tagger.save("model")
    answers = ["None", "N/A", "null", "", "  ", "5", "😀", "Rude staff"]
    (tmp_path / "in.csv").write_text(
        "id;topics;;answer\n" + "".join(f"00{n};mine;x;{a}\n" for n, a in enumerate(answers)), encoding="utf-8"
    )
    _, out, _ = run("apply", "model", "in.csv", "--out", "out.csv", "--evidence")
    assert "8 rows to out.csv: 1 with a topic, 5 with none, 2 blank" in out
    header, *rows = csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines())
    assert header[:5] == ["id", "original topics", "", "answer", "topics"]
    assert [row[:4] for row in rows] == [[f"00{n}", "mine", "x", a] for n, a in enumerate(answers)]
    assert rows[-1][header.index("evidence:Staff")] == "Rude staff"


def test_every_export_gives_its_texts_and_a_misread_file_can_be_put_right(run, tagger, tmp_path):
    tagger.save("model")
    exports = Path(__file__).parents[1] / "tables" / "exports"
    for name, expected in json.loads((exports / "expected.json").read_bytes()).items():
        run("apply", "model", exports / name, "--out", "out.csv")
        guarded = [f"'{text}" if text.startswith("=") else text for text in expected["texts"]]
        assert list(read("out.csv")[expected["text_column"] or "text"]) == guarded
    (tmp_path / "odd.csv").write_bytes("a~b\nn~q\n1~вкусно\n".encode("cp1251"))
    run("apply", "model", "odd.csv", "--out", "out.csv", "--header-row", 2, "--separator", "~", "--encoding", "cp1251")
    assert read("out.csv")[["n", "q"]].to_numpy().tolist() == [["1", "вкусно"]]


TAGGED = """text,labels,split,topics,score:Food,score:Price,score:Noise,taught
a,food,test,Food,1,0,0,0
b,Food|Price,test,Food,1,0,0,0
c,,test,Food|Price,1,1,0,0
d,price|other,train,Price,0,1,0,0
e,Food,test,Price,0,1,0,1
"""


@pytest.mark.parametrize(
    ("options", "rows", "f1"),
    [
        ([], 4, "0.650"),
        (["--skip-blank"], 3, "0.833"),
        (["--where", "split=test"], 3, "0.400"),
        (["--where", "split=test", "--where", "split=Train"], 4, "0.650"),
        (["--where", "text=b", "--where", "text=c", "--where", "text=d", "--where", "split=test"], 2, "0.333"),
    ],
)
def test_evaluate_matches_figures_worked_out_on_paper(run, tmp_path, options, rows, f1):
    (tmp_path / "tagged.csv").write_text(TAGGED)
    _, out, err = run("evaluate", "tagged.csv", "--labels-column", "Labels", *options)
    assert f"Rows measured: {rows}" in out
    assert f"Macro F1: {f1}" in out
    assert "no row is labelled with them: Noise" in err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("tag missing.csv --codebook book.csv --out o.csv", "no file “missing.csv”"),
        ("tag tagged.csv --codebook tagged.csv --out o.csv", "no column “seed_words”"),
        ("tag tagged.csv --codebook book.csv --out o.csv --text-column body", "no column “body”"),
        ("tag tagged.csv --codebook book.csv --out o.csv --omega 2", "omega"),
        ("tag tagged.csv --codebook book.csv --out o.csv --gamma high", "invalid float value"),
        ("tag tagged.csv --codebook book.csv --out tagged.csv", "also an input"),
        ("tag tagged.csv --codebook book.csv --out book.csv/o.csv", "Could not use"),
        ("tag tagged.csv --out o.csv", "--codebook"),
        ("apply nowhere tagged.csv --text-column text --out o.csv", "no saved model"),
        ("evaluate tagged.csv --labels-column topics", "own guesses"),
        ("evaluate tagged.csv --labels-column labels --where text=a --where split=train", "No row passes"),
        ("evaluate tagged.csv --labels-column split", "No label in “split”"),
        ("evaluate book.csv --labels-column topic", "no topics and score: columns"),
        ("shares book.csv --checks tagged.csv --out o.csv", "no topics and score: columns"),
        ("shares tagged.csv --checks checks.csv --out checks.csv", "also an input"),
        ("shares tagged.csv --checks checks.csv --out o.csv --text-column split", "No audited text is in"),
        ("questions book.csv --out o.csv", "no topics and score: columns"),
        ("questions tagged.csv --out o.csv --per-topic 0", "1 or more"),
        ("label book.csv --out o.csv", "no column “terms”"),
        ("label checks.csv --out checks.csv", "also an input"),
        ("train-labeller book.csv --out book.csv", "is a file"),
        ("discover book.csv --out o.csv --language xx", "not supported"),
        ("tag tagged.csv --codebook book.csv --out o.csv --sheet 2", "--sheet means nothing"),
        ("tag tagged.csv --codebook book.csv --out o.csv --header-row 99", "it ends at row 6"),
        ("tag . --codebook book.csv --out o.csv", "no .parquet file"),
        ("import-project book.csv", "not a project's archive"),
        ("app --host 0.0.0.0", "seedtopics password"),
    ],
)
def test_an_error_is_one_plain_line(run, tmp_path, command, cause):
    (tmp_path / "tagged.csv").write_text(TAGGED)
    (tmp_path / "book.csv").write_text("topic,seed_words\nFood,cake\n")
    (tmp_path / "checks.csv").write_text("text,labels\na,Food\n")
    status, out, err = run(*command.split())
    assert status != 0
    assert cause in err
    assert (out, err.count("\n")) == ("", 1)
    assert not (tmp_path / "o.csv").exists()


COMMANDS = (
    "app password tag apply evaluate shares questions discover label train-labeller score-labels export-project "
    "import-project"
)


@pytest.mark.parametrize("command", COMMANDS.split())
def test_help_has_an_example(run, command):
    status, out, _ = run(command, "--help")
    assert status == 0
    assert f"example:\n  seedtopics {command}" in out


def test_the_commands_and_pages_import_without_torch():
    script = """
import importlib, pkgutil, sys
import seedtopics.cli.tagging, seedtopics.cli.naming, seedtopics.cli.serving, seedtopics.widgets
for module in pkgutil.walk_packages(seedtopics.widgets.__path__, "seedtopics.widgets."):
    importlib.import_module(module.name)
print({"torch", "transformers", "gensim"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
