from collections import Counter

from seedtopics.codebook.library import CORE, distinct_topics, library_packs


def test_every_pack_is_a_whole_codebook_and_a_name_means_one_thing():
    packs = library_packs()
    topics = distinct_topics(packs)
    assert (next(iter(packs)), len(packs)) == (CORE, 31)
    for name, pack in packs.items():
        assert (len(pack) >= 15, len(pack.groups) >= 4, list(pack.notes)) == (True, True, []), name
        assert max(Counter(seed.casefold() for topic in pack for seed in topic.seeds).values()) == 1, name
        for topic in pack:
            assert (len(topic.seeds) >= 3, topic.description[-1]) == (True, "."), topic.name
            assert topic.description == topics[topic.name].description
