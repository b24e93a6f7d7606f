"""The commands, settings and Python names that docs/reference.md shows, which programs may rely on."""

import io
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from random_models import save_small_bart

from seedtopics import Codebook, Progress, SeedtopicsError, Tagger, Tags, Topic
from seedtopics.folders import web_folder

FORMAT_1 = Path(__file__).parent / "workspace" / "formats" / "1"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILMENT = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
MODELS = f"--encoder {ENCODER} --entailment-model {ENTAILMENT}"
READING = "--header-row 1 --separator comma --encoding utf-8"
TEXTS = [
    f"The {subject} {opinion} on day {day}."
    for subject in ("waiter and the staff", "bill and the price", "garden and the pond")
    for day, opinion in enumerate(("were fine", "were a shock", "pleased us", "were awful"))
]
FILES = {
    "codebook.csv": 'topic,seed_words,exclude\nService,"waiter, staff",service charge\nPrice,"expensive, bill",\n',
    "checks.csv": f"text,labels,queue,checked_topics\n{TEXTS[0]},Service,audit,\n{TEXTS[5]},Price,teaching,Price\n",
    "topics.csv": "topic_id,terms,weights\n1,waiter staff,0.6 0.4\n2,garden pond,0.5 0.5\n",
    "candidates.csv": "topic_id,label\n1,service\n1,volcano\n",
    "titles.csv": "title,pagerank\nCustomer service,2\nLandscape,1\n",
    "ranker.json": '{"trigram rank": 1, "pagerank": 0, "words": 0, "shared words": 1}',
    "ratings.csv": "rater,topic_id,label,rating,distractor\na,1,service,3,0\nb,1,service,2,0\n",
    "settings.toml": 'preset = "fast"\ngamma = 2\ncalibration = "none"\nthresholds = { Price = 0.3 }\n',
}
SCORES = ["score:Service", "score:Price"]
EVIDENCE = ["evidence:Service", "evidence:Price"]
STAGES = {
    "split_run_ons": [True, False],
    "fine_tuning_epochs": [0, 5],
    "pooling": ["mean", "tfidf", "cls"],
    "layers": ["last", "all"],
    "calibration": ["whitening", "flow", "none"],
    "zero_shot": ["similarity", "reading", "close_reading", "entailment", "none"],
    "seeded": ["corex", "guided_lda"],
    "seeded_words": ["content", "nouns_and_adjectives"],
    "vae": ["correcting", "paper", "encoder_only"],
    "schedule": [True, False],
}


@pytest.fixture
def command(run):
    """Give a function that runs a line among the files above, and returns what it printed. It must succeed."""
    for name, content in FILES.items():
        Path(name).write_text(content)
    reviews = pd.DataFrame({"text": TEXTS, "labels": np.repeat(["Service", "Price", ""], 4), "split": "test"})
    reviews.to_csv("reviews.csv", index=False)
    reviews.to_excel("reviews.xlsx", sheet_name="May", index=False)

    def command(line):
        status, out, err = run(*shlex.split(line))
        assert status == 0, err
        return out

    return command


def test_tagging_and_measuring(command):
    command(
        "tag reviews.csv --codebook codebook.csv --out tagged.csv --text-column text --preset balanced --gamma 1 "
        f"--omega 0.7 --seed 1 --language en --checks checks.csv --save-model model --evidence {MODELS} {READING} "
        "--settings settings.toml"
    )
    tagged = pd.read_csv("tagged.csv", keep_default_na=False)
    assert list(tagged) == ["text", "labels", "split", "topics", *SCORES, "taught", *EVIDENCE]
    assert list(tagged["topics"]) == list(tagged["labels"])

    command(
        f"apply model reviews.xlsx --sheet May --out again.parquet --text-column text --evidence --encoder {ENCODER}"
    )
    assert list(pd.read_parquet("again.parquet")["topics"]) == list(tagged["topics"])
    printed = command(f"evaluate tagged.csv --labels-column labels --skip-blank --where split=test {READING}")
    assert "Macro F1: 1.000" in printed
    command(f"shares tagged.csv --checks checks.csv --out shares.csv --text-column text {READING}")
    assert list(pd.read_csv("shares.csv")) == ["topic", "share", "low", "high"]
    command("questions tagged.csv --out questions.csv --per-topic 2 --checks checks.csv --text-column text")
    assert {"text", "labels", "queue", "checked_topics"} <= set(pd.read_csv("questions.csv"))
    command("report tagged.csv --out figures.csv --codebook codebook.csv --checks checks.csv --text-column text")
    assert list(pd.read_csv("figures.csv")) == [
        "figure",
        "topic",
        "by",
        "value",
        "base",
        "estimate",
        "low",
        "high",
        "headline",
    ]


def test_finding_naming_and_scoring(command, tmp_path):
    shared = f"--text-column text --titles titles.csv --language en {MODELS} {READING}"
    command(f"discover reviews.csv --out found.csv --topics 2 --seed 1 --input neighbourhoods {shared}")
    assert list(pd.read_csv("found.csv")) == ["topic_id", "terms", "weights", "coherence", "label"]

    save_small_bart(tmp_path / "bart", ["waiter", "staff", "garden", "pond"])
    training = "--dataset baseline --model bart --epochs 15 --learning-rate 0.003 --seed 1"
    command(f"train-labeller topics.csv --out labeller --texts reviews.csv {training} {shared}")
    command(f"label topics.csv --out labels.csv --texts reviews.csv --model labeller --ranker ranker.json {shared}")
    labels = pd.read_csv("labels.csv")
    assert list(labels) == ["topic_id", "rank", "label", "method", "new"]
    generated = {f"bart-tl-baseline{ranker}" for ranker in ("", "-default", "-unsupervised", "-supervised")}
    assert set(labels["method"]) == {"default", "netl-unsupervised", "netl-supervised", *generated}

    command("label topics.csv --out ranked.csv --candidates candidates.csv")
    command("score-labels ranked.csv --ratings ratings.csv --out scores.csv")
    assert list(pd.read_csv("scores.csv")) == ["method", "top1", "top3", "top5", "ndcg1", "ndcg3", "ndcg5"]


def test_projects_and_the_password(command, monkeypatch):
    command(f"import-project {shlex.quote(str(FORMAT_1 / 'project.zip'))} --home home")
    command("export-project 'Spring survey' --out spring.zip --home home")
    assert Path("spring.zip").is_file()
    monkeypatch.setattr("sys.stdin", io.StringIO("a long phrase\n"))
    assert "is set" in command("password --home home")
    assert "no password" in command("password --home home --remove")


def test_every_option_in_the_synopsis_is_offered(run):
    synopsis = (web_folder() / "docs" / "reference.md").read_text(encoding="utf-8").split("```")[1]
    lines = synopsis.split("\nseedtopics ")[1:]
    assert len(lines) >= 14
    for line in lines:
        status, out, _ = run(line.split()[0], "--help")
        assert (status, set(re.findall(r"--[\w-]+", line)) - set(re.findall(r"--[\w-]+", out))) == (0, set())


@pytest.mark.parametrize(("key", "value"), [(key, value) for key, values in STAGES.items() for value in values])
def test_every_settings_key_is_taken(run, key, value):
    common = {"preset": "paper", "gamma": 2, "omega": 0.5, "seed": 1, "language": "en", "thresholds": {"Price": 0.3}}
    Path("settings.json").write_text(json.dumps(common | {"encoder": "e", "entailment_model": "m", key: value}))
    # The settings are checked before the codebook is looked for.
    _, _, err = run("tag", "a.csv", "--codebook", "missing.csv", "--out", "b.csv", "--settings", "settings.json")
    assert "no file “missing.csv”" in err


def test_python(command, tmp_path):
    codebook = Codebook(
        [Topic("Service", "waiter, staff", exclude="service charge"), Topic("Price", ["bill"], (), "p")]
    )
    assert Codebook.read("codebook.csv").names == codebook.names == [topic.name for topic in codebook]
    assert (len(codebook), codebook.ids[1], codebook.topics[0].seeds) == (2, "p", ("waiter", "staff"))
    assert (codebook.topics[0].exclude, codebook.topics[1].terms) == (("service charge",), ("bill", "Price"))
    assert Codebook.from_records(codebook.to_records()) == codebook
    assert Codebook({"Price": "cost"}).with_ids_from(codebook).ids == ["p"]

    steps = []
    tagger = Tagger(
        codebook,
        preset="fast",
        gamma=1,
        omega=0.8,
        seed=0,
        language="en",
        encoder=ENCODER,
        entailment_model=None,
        stages={"calibration": "none"},
        thresholds={"Price": 0.4},
        cache=tmp_path / "cache",
        on_progress=steps.append,
    )
    tags = tagger.fit_tag(TEXTS, checks="checks.csv")
    assert (type(tags), type(steps[0]), tags.grouped) == (Tags, Progress, {})
    assert list(tags.to_frame(evidence=True)) == ["topics", *SCORES, "taught", *EVIDENCE]
    assert (tags.codebook, tags.evidence(0, 0), tags.taught.sum()) == (tagger.codebook_, TEXTS[0], 2)
    assert tags.scores.shape == tags.predicted.shape == tags.tagged.shape == (len(TEXTS), 2)

    tagger.set_params(codebook="codebook.csv").fit(TEXTS, None, checks={TEXTS[4]: ["Price"], TEXTS[8]: []})
    tagger.save("model")
    loaded = Tagger.load("model", encoder=ENCODER, on_progress=steps.append)
    np.testing.assert_array_equal(loaded.predict_proba(TEXTS), tagger.tag(TEXTS).scores)
    assert loaded.predict(TEXTS[3:5]).tolist() == [[True, False], [False, True]]
    with pytest.raises(SeedtopicsError):
        Tagger({"Service": ["waiter"]}).predict(TEXTS)
