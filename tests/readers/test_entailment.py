import numpy as np

from seedtopics.cache import Cache
from seedtopics.pretrained.defaults import ENGLISH_READER
from seedtopics.progress import ignore_progress
from seedtopics.readers import open_reader
from seedtopics.readers.protocol import Claim

RUDE, COSTLY = "The staff were rude.", "It was expensive."


def verdicts(pairs, cache, on_progress=ignore_progress):
    return open_reader(ENGLISH_READER).verdicts(pairs, cache, "Reading", on_progress)


def test_a_claims_verdict_is_the_mean_over_its_wordings():
    claims = [Claim((RUDE,)), Claim((COSTLY,)), Claim((RUDE, COSTLY))]
    rude, costly, both = verdicts([("The waiter shouted at us.", claim) for claim in claims], Cache(None))
    assert (rude > 0 > costly, both) == (True, np.float32((rude + costly) / 2))
    assert verdicts([], Cache(None)).shape == (0,)


def test_the_cache_only_grows_by_what_is_new_and_gives_it_back(tmp_path):
    pairs, steps = [(f"We waited {minutes} minutes.", Claim((RUDE,))) for minutes in range(30)], []
    verdicts(pairs[:20], Cache(tmp_path))
    (log,) = tmp_path.glob("*/*")
    before, inode, read = log.read_bytes(), log.stat().st_ino, verdicts(pairs, Cache(tmp_path))
    assert (log.read_bytes()[: len(before)], log.stat().st_ino) == (before, inode)
    assert log.stat().st_size == len(before) * 30 / 20
    np.testing.assert_array_equal(verdicts(pairs[::-1], Cache(tmp_path), steps.append), read[::-1])
    assert steps == []
