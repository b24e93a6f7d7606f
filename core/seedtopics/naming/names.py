"""Ranked names, without near-duplicates or two topics of one name. Pages read this, so it needs no torch."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from seedtopics.text.words import split_words, stem_words

if TYPE_CHECKING:
    import numpy as np

    from seedtopics.tables.reader import Table


TOP = 10
DEFAULT, UNSUPERVISED, SUPERVISED = "default", "unsupervised", "supervised"
RETRIEVAL_METHODS = {DEFAULT: DEFAULT, UNSUPERVISED: "netl-unsupervised", SUPERVISED: "netl-supervised"}
CHAT_METHOD = "chat-model"
DATASETS = ("all", "ng", "baseline")
_LINKS = {"a", "an", "the", "and", "of", "for", "in", "on", "to", "s"}

Scored = Sequence[tuple[str, float]]


@dataclass(frozen=True)
class TopicName:
    """A name that some method gave a topic. In files, as in the BART-TL paper, its text is called a `label`.

    `rank` is within its topic and method. `new` is None if the model's training set is unknown.
    """

    topic_id: str
    rank: int
    label: str
    method: str
    new: bool | None = False


def is_generated(label: TopicName) -> bool:
    return label.method not in RETRIEVAL_METHODS.values()


def name_stems(label: str, language: str = "en") -> frozenset[str]:
    """The same for "wine list", "Wine lists" and "list of wines"."""
    words = split_words(label)
    stems = stem_words([word for word in words if word not in _LINKS] or words, language)
    # The stemmer leaves "menus" as it is.
    return frozenset(stem.removesuffix("s") for stem in stems)


def best_first(labels: Sequence[str], scores: "np.ndarray") -> list[tuple[str, float]]:
    return [(labels[place], float(scores[place])) for place in (-scores).argsort(kind="stable")]


def without_near_duplicates(labels: Sequence[str], language: str) -> list[str]:
    """The first of each kind stays."""
    firsts: dict[frozenset[str], str] = {}
    for label in labels:
        firsts.setdefault(name_stems(label, language), label)
    return [label for key, label in firsts.items() if key]


def rankings(by_topic: Mapping[str, Scored], method: str, language: str, last: Collection[str] = ()) -> list[TopicName]:
    """Each topic's top ten. A name that two topics want goes to the one that scores it higher.

    The topics in `last` choose after all others.
    """
    names: dict[str, str] = {}
    taken: set[frozenset[str]] = set()
    claims = (
        (place, -score, id, label) for id, scored in by_topic.items() for place, (label, score) in enumerate(scored)
    )
    for _, _, id, label in sorted(claims, key=lambda claim: (claim[2] in last, *claim[:2])):
        if id not in names and (key := name_stems(label, language)) not in taken:
            names[id] = label
            taken.add(key)
    labels = []
    for id, scored in by_topic.items():
        # Where every label of a topic is another's name, its id tells them apart.
        first = [names.get(id) or f"{scored[0][0]} ({id})"] if scored else []
        ranked = without_near_duplicates([*first, *(label for label, _ in scored)], language)[:TOP]
        labels += [TopicName(id, rank, label, method) for rank, label in enumerate(ranked, start=1)]
    return labels


def without_topic_id(name: TopicName) -> str:
    """The label as its method wrote it, before `rankings` told it apart from another topic's."""
    return name.label.removesuffix(f" ({name.topic_id})")


def top_names(labels: Sequence[TopicName]) -> dict[str, str]:
    """The default ranker's, by topic id."""
    return {name.topic_id: name.label for name in labels if name.method == DEFAULT and name.rank == 1}


def names_table(labels: Sequence[TopicName]) -> "Table":
    from seedtopics.tables.reader import table_of

    rows = [
        (name.topic_id, name.rank, name.label, name.method, "" if name.new is None else int(name.new))
        for name in labels
    ]
    return table_of(rows, ["topic_id", "rank", "label", "method", "new"])
