"""The model-written examples that a reader is trained on, and the pairs of sentence and statement that they give."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from seedtopics.cache import Cache
from seedtopics.codebook.topics import Topic
from seedtopics.folders import home_folder
from seedtopics.pretrained.defaults import ENGLISH_ENCODER
from seedtopics.pretrained.encoder import load_encoder
from seedtopics.tagging.heads import worded

FOLDER = Path(__file__).with_name("examples")
# Settings are chosen by these, and nothing is trained on them.
HELD_OUT = (
    "bicycle", "call_centre", "cruise", "curtains", "day_spa", "printer", "public_park", "university_course", "wig",
    "work_boots",
)  # fmt: skip
# How often a topic is put in each way. A codebook may have no descriptions, or no seeds either.
_WORDINGS = {"$name: $description": 0.5, "$name ($seeds)": 0.35, "$name": 0.15}
_NEXT_NEAREST, _CHANCE_OF_ANY_OTHER = 3, 0.3


class Sentence(NamedTuple):
    """An example's text, with the places in its codebook of the topics that it has, and of those that it may have."""

    text: str
    has: set[int]
    arguable: set[int]


class Pair(NamedTuple):
    sentence: str
    statement: str
    holds: bool


@dataclass(frozen=True)
class Domain:
    """One file of examples: a codebook, and sentences that are labelled for all of its topics."""

    name: str
    topics: list[Topic]
    sentences: list[Sentence]

    @classmethod
    def read(cls, path: Path) -> "Domain":
        topics, sentences, places = list[Topic](), list[Sentence](), dict[str, int]()
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            heading, *cells = map(str.strip, line.split("|"))
            kind, *numbers = heading.split()
            if kind == "T":
                group, name, description, seeds = cells
                places[numbers[0]] = len(topics)
                topics.append(Topic(name, seeds, group=group, description=description))
            else:
                has = {places[number] for number in numbers if not number.startswith("?")}
                arguable = {places[number[1:]] for number in numbers if number.startswith("?")}
                sentences.append(Sentence(cells[0], has, arguable))
        return cls(path.stem, topics, sentences)

    def pairs(self, random: Random) -> list[Pair]:
        """Return every yes, and the noes that similarity would most likely put before the reader."""
        encoder, cache = load_encoder(ENGLISH_ENCODER), Cache(home_folder() / "cache")
        sentences = encoder.embed([sentence.text for sentence in self.sentences], cache)
        topics = encoder.embed([", ".join(topic.terms) for topic in self.topics], cache)
        nearness = (sentences - sentences.mean(dim=0)) @ (topics - topics.mean(dim=0)).T
        pairs = []
        for sentence, nearest_first in zip(self.sentences, nearness.argsort(descending=True).tolist(), strict=True):
            lacks = [place for place in nearest_first if place not in sentence.has | sentence.arguable]
            asked = sentence.has | {lacks[0], random.choice(lacks[1 : 1 + _NEXT_NEAREST])}
            if random.random() < _CHANCE_OF_ANY_OTHER:
                asked.add(random.choice(lacks))
            for place in sorted(asked):
                (wording,) = random.choices(list(_WORDINGS), list(_WORDINGS.values()))
                pairs.append(Pair(sentence.text, worded(wording, self.topics[place]), place in sentence.has))
        return pairs


def read_domains(folder: Path = FOLDER) -> list[Domain]:
    return [Domain.read(path) for path in sorted(folder.glob("*.txt"))]
