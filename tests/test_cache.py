import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import SeedtopicsError
from seedtopics.cache import Cache, content_key

ARRAYS = {"vectors": np.arange(250, dtype=np.float32)}


def test_what_was_used_longest_ago_goes_first_and_other_files_stay(tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_CACHE_GB", "0.000004")
    cache, keys = Cache(tmp_path), [content_key(number) for number in range(4)]
    (tmp_path / "weights.safetensors").write_bytes(bytes(5000))
    for age, key in enumerate(keys[:3]):
        cache.put("stage", key, ARRAYS)
        os.utime(tmp_path / "stage" / f"{key}.safetensors", (age, age))
    cache.get("stage", keys[0])
    cache.put("stage", keys[3], ARRAYS)
    assert set(cache.stored_keys("stage")) == set(keys) - {keys[1]}
    assert (tmp_path / "weights.safetensors").exists()
    monkeypatch.setenv("SEEDTOPICS_CACHE_GB", "lots")
    with pytest.raises(SeedtopicsError, match="a number above 0"):
        Cache(tmp_path)


@given(st.integers(0, 80), st.binary(min_size=1, max_size=3), st.integers(0, 64))
def test_a_damaged_or_torn_log_never_gives_other_numbers_and_takes_more(tmp_path_factory, place, junk, size):
    cache, ids = Cache(folder := tmp_path_factory.mktemp("cache")), np.arange(6) * 7**20
    cache.append("stage", "key", ids[:4], np.arange(4))
    with (folder / "stage" / "key.log").open("rb+") as file:
        file.seek(place)
        file.write(junk)
        file.truncate(size)
    cache.append("stage", "key", ids[4:], np.arange(4, 6))
    found = cache.look_up("stage", "key", ids)
    assert (np.isnan(found) | (found == np.arange(6))).all()
    assert (found[4:].tolist(), np.isfinite(found).sum() >= size // 16) == ([4, 5], True)


@given(st.integers(0, 300), st.binary(min_size=1, max_size=3))
def test_a_damaged_file_never_gives_other_arrays(tmp_path_factory, place, junk):
    cache = Cache(folder := tmp_path_factory.mktemp("cache"))
    cache.put("stage", "key", ARRAYS)
    with (folder / "stage" / "key.safetensors").open("rb+") as file:
        file.seek(place)
        file.write(junk)
    np.testing.assert_equal(cache.remember("stage", "key", lambda: ARRAYS), ARRAYS)
