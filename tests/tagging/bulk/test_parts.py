"""Files of many parts, which are made small here."""

import os
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from waiting import wait_until

from seedtopics import SeedtopicsError, Tagger
from seedtopics.cli import tagging
from seedtopics.folders import home_folder
from seedtopics.tables import reader
from seedtopics.tables.formats import parquet
from seedtopics.tagging.bulk import cluster, parts
from seedtopics.tagging.saving import ModelFiles
from seedtopics.workspace.jobs.upkeep import trim_caches
from seedtopics.workspace.store.database import Workspace

PART_ROWS = 30


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(reader, "CHUNK_ROWS", PART_ROWS)
    monkeypatch.setattr(parquet, "_BATCH_ROWS", PART_ROWS)


@pytest.fixture
def whole(run, tagger, sample):
    """The output of an undisturbed run, on a folder of Parquet files."""
    tagger.save("model")
    Path("parts").mkdir()
    for start in range(0, len(sample), 90):
        sample.assign(number=sample.index)[start : start + 90].to_parquet(f"parts/part{start}.parquet", index=False)
    assert run("apply", "model", "parts", "--out", "whole.parquet", "--evidence")[0] == 0
    return pd.read_parquet("whole.parquet")


def test_a_stopped_run_leaves_no_output_and_goes_on_to_the_same_one(run, whole, tags, monkeypatch):
    assert list(whole["number"]) == list(range(330))
    assert whole.filter(like="score:").to_numpy() == pytest.approx(tags.scores, abs=0.02)
    monkeypatch.setenv("SEEDTOPICS_HOME", "home")
    tag_part, calls = parts.tag_part, []

    def stop_at_the_fifth(*arguments):
        calls.append(arguments)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return tag_part(*arguments)

    monkeypatch.setattr(parts, "tag_part", stop_at_the_fifth)
    command = ["apply", "model", "parts", "--out", "out/tagged.parquet", "--evidence"]
    assert (run(*command)[0], list(Path().glob("out/*"))) == (130, [])
    monkeypatch.setenv("SEEDTOPICS_CACHE_GB", "1e-9")
    trim_caches(Workspace(home_folder()))
    damaged, *others = (home_folder() / "unfinished").rglob("*.safetensors")
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"?")
    assert "Resumed: 90 rows" in run(*command)[2]
    assert (len(others), len(calls)) == (3, 5 + 8)
    assert pd.read_parquet("out/tagged.parquet").equals(whole)
    assert list((home_folder() / "unfinished").iterdir()) == []


def test_a_very_large_file_is_fitted_on_a_sample_and_tagged_whole(run, sample, sample_folder, monkeypatch):
    monkeypatch.setattr(tagging, "MOST_HELD_ROWS", 300)
    monkeypatch.setattr(tagging, "SAMPLED_TEXTS", 100)
    options = ["--codebook", sample_folder / "codebook.csv", "--preset", "fast", "--save-model", "model"]
    assert "a sample of 100 of the 330" in run("tag", sample_folder / "reviews.csv", *options, "--out", "o.csv")[2]
    tagged, texts = pd.read_csv("o.csv", keep_default_na=False), list(sample["review"])
    assert list(tagged["review"]) == texts
    assert tagged.filter(like="score:").to_numpy() == pytest.approx(Tagger.load("model").predict_proba(texts), abs=0.02)
    assert parts.sample_texts([texts[:5], texts[5:]], 100) == parts.sample_texts([texts[::-1]], 100)


def test_a_cluster_gives_the_same_tags_in_the_same_order_although_a_worker_is_killed(run, whole):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **loopback) as local,
        Client(local, set_as_default=False) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        processes = {address: psutil.Process(pid) for address, pid in client.run(os.getpid).items()}
        sockets = [
            connection
            for process in [psutil.Process(), *processes.values()]
            for connection in process.net_connections()
        ]
        assert {connection.laddr.ip for connection in sockets if connection.status == "LISTEN"} == {"127.0.0.1"}

        def kill_one_at_work():
            wait_until(lambda: any(client.processing().values()))
            processes[next(address for address, tasks in client.processing().items() if tasks)].kill()

        killing = pool.submit(kill_one_at_work)
        options = ["--out", "far.parquet", "--evidence", "--cluster", local.scheduler_address]
        status, _, err = run("apply", "model", "parts", *options)
        killing.result()
    assert status == 0, err
    far = pd.read_parquet("far.parquet")
    pd.testing.assert_frame_equal(far, whole, atol=0.02)


def test_a_worker_loads_a_model_once(tagger, reviews):
    files, models = ModelFiles.of(tagger.model_, tagger.codebook_), []
    for text in reviews[:2]:
        cluster._tag(cluster._Sealed(version("seedtopics"), deepcopy(files), False, parts.Part("key", [text])))
        models += cluster._loaded.values()
    assert models[0] is models[1]
    with pytest.raises(SeedtopicsError, match=r"install 0\.0 on every one"):
        cluster._tag(cluster._Sealed("0.0", files, False, parts.Part("key", [])))
