"""What tagging, sentiment, naming and the pages ask of a reader."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from seedtopics.cache import Cache
from seedtopics.codebook.topics import Topic
from seedtopics.progress import OnProgress

if TYPE_CHECKING:
    from seedtopics.readers.gradients import Spans, VerdictPath


class Claim(NamedTuple):
    """What a text is asked about: one thing in one or more wordings, and the topic that it stands for, if any."""

    statements: tuple[str, ...]
    topic: Topic | None = None


class Sides(NamedTuple):
    """The statements that tell praise from a complaint, and what turns the gap between their verdicts into log-odds."""

    praise: str
    complaint: str
    scale: float


class Reader(Protocol):
    """A model that gives verdicts: the log-odds that a text makes a claim."""

    # Whether it is given each text in one piece, and not sentence by sentence.
    reads_whole_texts: bool = False

    def sides(self, subject: str) -> Sides:
        """Return the statements that ask what a text says of a subject. A general model does best without it."""
        return Sides("This review is positive.", "This review is negative.", 0.5)

    @property
    def identity(self) -> str:
        """A key that changes whenever its verdicts would."""

    def load(self, on_progress: OnProgress) -> str | None:
        """Get ready to read, and return the revision by which a saved model can ask for this very reader again."""

    def verdicts(
        self, pairs: Sequence[tuple[str, Claim]], cache: Cache, step: str, on_progress: OnProgress
    ) -> np.ndarray:
        """Return a verdict for each pair. What is read goes into the cache as it comes, and is not read again."""

    def seconds(self, pairs: int, tokens_a_text: float, operations_a_second: float) -> float:
        """Estimate how long this many pairs of text and statement take, without loading anything."""

    def read_ahead(self, texts: Sequence[str], cache: Cache, on_progress: OnProgress) -> None:
        """Read a whole file before its verdicts are asked for in chunks, if that is better done in one go."""
        return

    def quotes(self, texts: Sequence[str], cache: Cache, on_progress: OnProgress) -> np.ndarray | None:
        """Return where the words that show each topic stand, as `chat.coding`'s spans, if this reader can say."""
        return None

    def explain(self, text: str, words: "Spans", claim: Claim) -> "list[VerdictPath]":
        """Return differentiable paths from a text's words, whose mean is its verdict. Without gradients, none."""
        return []

    def polarities(
        self, remarks: Sequence[tuple[str, str]], cache: Cache, step: str, on_progress: OnProgress
    ) -> np.ndarray:
        """Return the log-odds that each text praises the subject that comes with it, against complaining of it."""
        sides = [(text, self.sides(subject)) for text, subject in remarks]
        pairs = [(text, Claim((side,))) for text, both in sides for side in (both.praise, both.complaint)]
        praise, complaint = self.verdicts(pairs, cache, step, on_progress).reshape(-1, 2).T
        return np.array([both.scale for _, both in sides]) * (praise - complaint)
