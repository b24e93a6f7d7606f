"""Places that cannot be written, before the work and after it, and damaged inputs."""

import errno
import shutil
from pathlib import Path

import pandas as pd
import pytest

from seedtopics import Tagger


@pytest.fixture
def tag(run):
    Path("reviews.csv").write_text("text\nThe staff were rude.\nFar too expensive.\n")
    Path("codebook.csv").write_text("topic,seed_words\nStaff,waiter\nPrice,expensive\n")
    return lambda *options: run("tag", "reviews.csv", "--codebook", "codebook.csv", "--preset", "fast", *options)


def hold_open(monkeypatch, name, *calls):
    """As Excel does on Windows."""
    for call in calls:

        def refuse(path, *arguments, real=getattr(Path, call), **options):  # noqa: B008
            if any(str(each).endswith(name) for each in (path, *arguments)):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return real(path, *arguments, **options)

        monkeypatch.setattr(Path, call, refuse)


@pytest.mark.parametrize(
    "options",
    [
        ["--out", "open.csv"],
        ["--out", "reviews.csv/tagged.csv"],
        ["--out", "tagged.csv", "--save-model", "reviews.csv/model"],
        ["--out", "tagged.csv", "--save-model", "tagged.csv"],
    ],
)
def test_a_place_that_cannot_be_written_is_refused_before_the_work(tag, options, monkeypatch):
    Path("open.csv").write_text("")
    hold_open(monkeypatch, "open.csv", "open")
    status, _, err = tag(*options)
    assert (status, err.count("\n"), f"“{options[-1]}" in err) == (1, 1, True)
    assert sorted(path.name for path in Path().iterdir()) == ["codebook.csv", "open.csv", "reviews.csv"]


def test_work_whose_places_were_locked_meanwhile_is_kept(tag, monkeypatch):
    hold_open(monkeypatch, "tagged.csv", "replace")
    hold_open(monkeypatch, str(Path("model", "weights.safetensors")), "replace")
    status, _, err = tag("--out", "tagged.csv", "--save-model", "model")
    assert (status, "in “model (2)”" in err, "in “tagged (2).csv”" in err, "partial" in err) == (1, True, True, False)
    assert list(pd.read_csv("tagged (2).csv")["topics"]) == ["Staff", "Price"]
    assert Tagger.load("model (2)").codebook_.names == ["Staff", "Price"]


def test_a_truncated_model_zip_is_called_damaged(run, tag, tagger):
    tagger.save("model")
    zipped = Path(shutil.make_archive("model", "zip", "model"))
    zipped.write_bytes(zipped.read_bytes()[:-99])
    assert "“model.zip” is damaged" in run("apply", "model.zip", "reviews.csv", "--out", "tagged.csv")[2]


@pytest.mark.parametrize("start", ['{"gamma": ', "gamma = "])
def test_a_deeply_nested_settings_file_is_one_sentence(tag, start):
    Path("deep").write_text(start + "[" * 50_000)
    status, _, err = tag("--out", "tagged.csv", "--settings", "deep")
    assert (status, err.count("\n"), "“deep” (it is nested too deeply)" in err) == (1, 1, True)
